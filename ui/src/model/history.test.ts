import { expect, test } from "vitest";
import { describeHistory, scaleFloor } from "./history";

const point = (example_count: number, accuracy: number, macro_f1 = accuracy) => ({
  at: "",
  example_count,
  accuracy,
  macro_f1,
});

test("the history reads as a sentence, however short it is", () => {
  expect(describeHistory([])).toBe("Not tested yet.");
  expect(describeHistory([point(1, 0.5)])).toContain("One test so far: 50% right with 1 example.");
  expect(describeHistory([point(20, 0.6), point(50, 0.2), point(1200, 0.93)])).toBe(
    "From 60% right with 20 examples to 93% right with 1,200 examples.",
  );
});

test("the scale has room for every figure, and some height for a perfect model", () => {
  const histories = [[0.9, 0.45, 0.7], [1], [0]];
  expect(histories.map(scaleFloor)).toEqual([0.4, 0.8, 0]);
});
