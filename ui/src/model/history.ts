import type { FitPoint } from "../api/types";
import { countOf, formatShare } from "../format";

/** The chart in words. */
export function describeHistory(history: FitPoint[]) {
  const describe = (point: FitPoint) =>
    `${formatShare(point.accuracy)} right with ${countOf(point.example_count, "example")}`;
  const [first, last] = [history[0], history.at(-1)];
  if (!first || !last) return "Not tested yet.";
  if (first === last) return `One test so far: ${describe(first)}. Label more to see it change.`;
  return `From ${describe(first)} to ${describe(last)}.`;
}

/** The foot of the chart's scale: a fifth under which no figure lies. The top is 1. */
export function scaleFloor(shares: number[]) {
  const lowest = Math.min(0.8, ...shares);
  return Math.floor(lowest * 5) / 5;
}
