import { expect, test } from "vitest";
import { withoutOutdated } from "./estimates";

test("the curve never runs backwards, and ends at the newest estimate", () => {
  const curve = [10, 20, 30, 20, 40, 40].map((label_count, index) => ({ label_count, accuracy: index / 10 }));
  expect(withoutOutdated(curve)).toEqual([curve[0], curve[3], curve[5]]);
});
