import { type CSSProperties, memo } from "react";
import { Switch } from "../components/controls";
import { formatCount, formatShare } from "../format";
import { usePreferences } from "../preferences";
import { Badge } from "./Badge";
import { LEVELS, type Level, TRUST_STEP, thresholdsFor } from "./levels";

export const TrustPanel = memo(function TrustPanel({ counts }: { counts: Record<Level, number> }) {
  const { trust, hideUncertain } = usePreferences();
  const { high, medium } = thresholdsFor(trust);
  const ranges = {
    high: `≥ ${formatShare(high)}`,
    medium: `≥ ${formatShare(medium)}`,
    low: `< ${formatShare(medium)}`,
  };
  return (
    <section className="trust" aria-label="Suggestions">
      <label className="row">
        Trust
        <input
          type="range"
          step={TRUST_STEP}
          value={trust}
          style={{ "--filled": `${trust}%` } as CSSProperties}
          aria-valuetext={`High confidence from ${formatShare(high)}`}
          onChange={(event) => usePreferences.setState({ trust: event.target.valueAsNumber })}
        />
      </label>
      <ul>
        {LEVELS.map((level) => (
          <li key={level} data-level={level}>
            <Badge level={level} />
            <b>{formatCount(counts[level])}</b>
            <small>
              {level} {ranges[level]}
            </small>
          </li>
        ))}
      </ul>
      <Switch checked={hideUncertain} onChange={(checked) => usePreferences.setState({ hideUncertain: checked })}>
        Hide uncertain suggestions
      </Switch>
    </section>
  );
});
