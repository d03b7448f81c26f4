import { memo } from "react";
import type { Mark } from "./scene";

const FILLED_BARS = { high: 3, medium: 2, low: 1 };

/** Filled with a tick for a label. Hollow for a suggestion, with a bar for each level of confidence. */
export const Badge = memo(function Badge({ level }: { level: Mark["level"] | undefined }) {
  const name = !level ? "Unlabelled" : level === "label" ? "Labelled" : `Suggested with ${level} confidence`;
  return (
    <svg className="badge" data-level={level} viewBox="0 0 18 18" role="img" aria-label={name}>
      <circle cx={9} cy={9} r={level ? 8 : 2} />
      {level === "label" && <path d="m5.3 9.3 2.5 2.5 4.9-5.3" />}
      {level &&
        level !== "label" &&
        [0, 1, 2].map((bar) => (
          <rect
            key={bar}
            x={4.8 + 3 * bar}
            y={9.5 - 2.2 * bar}
            width={2.1}
            height={3 + 2.2 * bar}
            rx={0.5}
            opacity={bar < FILLED_BARS[level] ? 1 : 0.2}
          />
        ))}
    </svg>
  );
});
