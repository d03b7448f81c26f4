import type { Review } from "../api/types";
import { countOf, formatCount, formatFineShare, formatNearestShare } from "../format";
import { PLOT_LEFT, ShareAxis, shareScale } from "../model/ShareAxis";

const PLOT = { right: 250, top: 6, bottom: 70 };

/** The estimated accuracy of the rest, label by label, against the target. */
export function Curve({ curve, target }: Pick<Review, "curve" | "target">) {
  const [first, last] = [curve[0], curve.at(-1)];
  const scale = shareScale([target, ...curve.map((point) => point.accuracy)], PLOT.top, PLOT.bottom);
  const [fewest, most] = [first?.label_count ?? 0, last?.label_count ?? 0];
  const xOf = (count: number) => PLOT.right - ((PLOT.right - PLOT_LEFT) * (most - count)) / (most - fewest || 1);
  return (
    <section className="curve" aria-label="Estimated accuracy">
      <p className="row">
        <b>{last ? formatNearestShare(last.accuracy) : "–"}</b>
        <small>{last ? "of the rest right, by the model’s estimate" : "An estimate comes with the first model."}</small>
      </p>
      <svg
        className="chart"
        viewBox="0 0 256 88"
        role="img"
        aria-label={`The estimate against the target of ${formatFineShare(target)}`}
      >
        <ShareAxis scale={scale} right={PLOT.right} />
        <polyline
          data-figure="target"
          points={`${PLOT_LEFT},${scale.yOf(target)} ${PLOT.right},${scale.yOf(target)}`}
        />
        <polyline points={curve.map((point) => `${xOf(point.label_count)},${scale.yOf(point.accuracy)}`).join(" ")} />
        {last && <circle cx={xOf(last.label_count)} cy={scale.yOf(last.accuracy)} r={3} />}
        <text x={PLOT_LEFT} y={PLOT.bottom + 15}>
          {first && most > fewest && formatCount(fewest)}
        </text>
        <text x={(PLOT_LEFT + PLOT.right) / 2 - 14} y={PLOT.bottom + 15} textAnchor="middle">
          - - target {formatFineShare(target)}
        </text>
        <text x={PLOT.right} y={PLOT.bottom + 15} textAnchor="end">
          {last && countOf(most, "label")}
        </text>
      </svg>
    </section>
  );
}
