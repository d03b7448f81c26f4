import { memo } from "react";
import type { Mark } from "./scene";

const FILLED_BARS = { high: 3, medium: 2, low: 1 };

/** A tick for a label, and a square with an A for an automatic one. Hollow for a suggestion, with a bar for each level of confidence. */
export const Badge = memo(function Badge({ level }: { level: Mark["level"] | undefined }) {
  if (level === "automatic") {
    return (
      <svg className="badge" data-level={level} viewBox="0 0 18 18" role="img" aria-label="Labelled automatically">
        <rect x={1.5} y={1.5} width={15} height={15} rx={3.5} />
        <path d="M5.8 13 9 5l3.2 8M7 10.6h4" style={{ strokeWidth: 1.6 }} />
      </svg>
    );
  }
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
