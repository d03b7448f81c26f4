import { RotateCcw } from "lucide-react";
import { type CSSProperties, memo } from "react";
import type { Project } from "../api/types";
import { IconButton, Switch } from "../components/controls";
import { formatChance, formatCount, formatShare } from "../format";
import { setGreenFrom, useGreenFrom, usePreferences } from "../preferences";
import { Badge } from "./Badge";
import { CommandButton } from "./CommandButton";
import { GREEN_RANGE, LEVELS, type Tally } from "./levels";

const COLOURS = { high: "green", medium: "yellow", low: "red" };

export const TrustPanel = memo(function TrustPanel({ project, tally }: { project: Project; tally: Tally }) {
  const hideUncertain = usePreferences((preferences) => preferences.hideUncertain);
  return (
    <section className="trust" aria-label="Suggestions">
      <Slider project={project} />
      <ul>
        {LEVELS.map((level) => {
          const { count, expectedRight } = tally[level];
          const outlook = tally.isProven
            ? `expect ${formatChance(expectedRight / count)} to be right`
            : "not proven yet";
          return (
            <li key={level} className="row">
              <Badge level={level} />
              <span className="spacer">
                <b>{formatCount(count)}</b> {COLOURS[level]}
              </span>
              {count > 0 && <small>{outlook}</small>}
            </li>
          );
        })}
      </ul>
      <Switch checked={hideUncertain} onChange={(checked) => usePreferences.setState({ hideUncertain: checked })}>
        Hide uncertain suggestions
      </Switch>
    </section>
  );
});

/** More trust is a lower threshold, so the slider's value is the chance of an error that the user accepts. */
const Slider = memo(function Slider({ project }: { project: Project }) {
  const greenFrom = useGreenFrom(project);
  const riskPercent = (threshold: number) => Math.round(100 - 100 * threshold);
  const [min, value, max] = [riskPercent(GREEN_RANGE.max), riskPercent(greenFrom), riskPercent(GREEN_RANGE.min)];
  const meaning = `Green if at least ${formatShare(greenFrom)} likely`;
  return (
    <div>
      <div className="row">
        <label className="row spacer">
          Trust
          <input
            type="range"
            min={min}
            max={max}
            value={value}
            style={{ "--filled": `${(100 * (value - min)) / (max - min)}%` } as CSSProperties}
            aria-valuetext={meaning}
            onChange={(event) => setGreenFrom(project, 1 - event.target.valueAsNumber / 100)}
          />
        </label>
        <IconButton
          icon={RotateCcw}
          label="Back to the default trust"
          disabled={greenFrom === project.default_green_from}
          onClick={() => setGreenFrom(project, project.default_green_from)}
        />
      </div>
      <div className="row tight">
        <small className="spacer">{meaning}</small>
        <CommandButton command="thresholds" text="Per AOI" />
      </div>
    </div>
  );
});
