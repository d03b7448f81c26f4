import { expect, test } from "vitest";
import { DEFAULT_TRUST, levelOf, TRUST_STEP, thresholdsFor } from "./levels";

test("at the default trust, high starts at 85% and medium at 60%", () => {
  const levels = [0.85, 0.84, 0.6, 0.59].map((confidence) => levelOf(confidence, thresholdsFor(DEFAULT_TRUST)));
  expect(levels).toEqual(["high", "medium", "medium", "low"]);
});

test("more trust never raises a threshold", () => {
  const highs = Array.from({ length: 100 / TRUST_STEP + 1 }, (_, step) => thresholdsFor(step * TRUST_STEP).high);
  expect(highs).toEqual(highs.toSorted((a, b) => b - a));
  expect([highs[0], highs.at(-1)]).toEqual([0.95, 0.5]);
});
