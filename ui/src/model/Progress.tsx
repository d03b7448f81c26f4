import type { FitPoint } from "../api/types";
import { Card } from "../components/controls";
import { countOf, formatCount, formatShare } from "../format";
import { describeHistory } from "./history";
import { PLOT_LEFT, ShareAxis, shareScale } from "./ShareAxis";

const PLOT = { left: PLOT_LEFT, right: 350, top: 8, bottom: 100 };

export function Progress({ history }: { history: FitPoint[] }) {
  return (
    <Card title="How it improved">
      <div className="card-body">
        <p>{describeHistory(history)}</p>
        {history.length > 1 && (
          <>
            <Chart history={history} />
            <Figures history={history} />
          </>
        )}
      </div>
    </Card>
  );
}

/** One step for each test, since the number of examples can also fall. */
function Chart({ history }: { history: FitPoint[] }) {
  const { left, right, top, bottom } = PLOT;
  const scale = shareScale(
    history.flatMap((point) => [point.accuracy, point.macro_f1]),
    top,
    bottom,
  );
  const xOf = (index: number) => left + ((right - left) * index) / (history.length - 1);
  const { yOf } = scale;
  const line = (figure: "accuracy" | "macro_f1") =>
    history.map((point, index) => `${xOf(index)},${yOf(point[figure])}`).join(" ");
  return (
    <svg className="chart" viewBox="0 0 356 120" role="img" aria-label="Accuracy and macro F1 in each test">
      <ShareAxis scale={scale} right={right} />
      <polyline points={line("macro_f1")} data-figure="macro_f1" />
      <polyline points={line("accuracy")} />
      {history.map((point, index) => (
        <circle key={point.at} cx={xOf(index)} cy={yOf(point.accuracy)} r={2.5} />
      ))}
      <text x={left} y={bottom + 16}>
        {countOf(history[0]?.example_count ?? 0, "example")}
      </text>
      <text x={right} y={bottom + 16} textAnchor="end">
        {formatCount(history.at(-1)?.example_count ?? 0)}
      </text>
    </svg>
  );
}

function Figures({ history }: { history: FitPoint[] }) {
  return (
    <details className="chart-figures">
      <summary>
        Every test
        <span className="legend">Right</span>
        <span className="legend" data-figure="macro_f1">
          Macro F1
        </span>
      </summary>
      <table className="table">
        <thead>
          <tr>
            <th>When</th>
            <th>Examples</th>
            <th>Right</th>
            <th>Macro F1</th>
          </tr>
        </thead>
        <tbody>
          {history.toReversed().map(({ at, example_count, accuracy, macro_f1 }) => (
            <tr key={at}>
              <td>{new Date(at).toLocaleString(undefined, { dateStyle: "short", timeStyle: "short" })}</td>
              <td>{formatCount(example_count)}</td>
              <td>{formatShare(accuracy)}</td>
              <td>{macro_f1.toFixed(2)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}
