import type { Review } from "../api/types";

/** An undo, or a full fit that ends late, takes the count of labels back. The points from there on are outdated. */
export function withoutOutdated(curve: Review["curve"]) {
  return curve.filter((point, index) => curve.slice(index + 1).every((later) => later.label_count > point.label_count));
}
