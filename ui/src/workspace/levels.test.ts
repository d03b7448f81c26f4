import fc from "fast-check";
import { expect, test } from "vitest";
import { formatChance } from "../format";
import { doubtAbout, LEVELS, levelOf, NEVER_GREEN, tally } from "./levels";

const SEEDED = { seed: 1 };
const percent = (min: number, max: number) => fc.integer({ min, max }).map((whole) => whole / 100);
const anySuggestion = fc.record({ confidence: percent(0, 100), reliable: fc.boolean() });
const anyAoi = fc.record({ green_from: fc.option(percent(50, 100)) });

test.each([
  [0.85, true, null, "high", null],
  [0.84, true, null, "medium", null],
  [0.6, true, null, "medium", null],
  [0.59, true, null, "low", null],
  [Math.fround(0.9), true, 0.9, "high", null],
  [0.55, true, 0.5, "high", null],
  [0.9, true, 0.95, "medium", "ownThreshold"],
  [1, true, NEVER_GREEN, "medium", "never"],
  [1, false, null, "medium", "unreliable"],
  [0.7, false, 0.6, "medium", "unreliable"],
  [0.7, false, null, "medium", null],
])("with the slider at 0.85, %f (reliable: %s, own threshold: %s) is %s", (confidence, reliable, own, level, doubt) => {
  const rated = [{ confidence, reliable }, { green_from: own }, 0.85] as const;
  expect([levelOf(...rated), doubtAbout(...rated)]).toEqual([level, doubt]);
});

test("more trust never lowers a level, and none makes an unreliable AOI green", () => {
  const property = fc.property(anySuggestion, anyAoi, percent(50, 99), percent(50, 99), (suggestion, aoi, a, b) => {
    const [trusting, wary] = [levelOf(suggestion, aoi, Math.min(a, b)), levelOf(suggestion, aoi, Math.max(a, b))];
    expect(LEVELS.indexOf(trusting)).toBeLessThanOrEqual(LEVELS.indexOf(wary));
    if (!suggestion.reliable || aoi.green_from === NEVER_GREEN) expect(trusting).not.toBe("high");
  });
  fc.assert(property, SEEDED);
});

test("a level's expected accuracy is its mean confidence, and never shows as certain", () => {
  const levels = ["high", null, "high", "low", "low"] as const;
  const suggestions = [1, 0.7, 1, 0.5, 0.25].map((confidence) => ({ confidence, reliable: true }));
  const { high, medium, low } = tally(suggestions, (position) => levels[position] ?? null);
  expect([high.count, medium.count, low.count]).toEqual([2, 0, 2]);
  expect([high, low].map(({ count, expectedRight }) => formatChance(expectedRight / count))).toEqual(["99%", "37%"]);
});

test("no accuracy is promised until the model is reliable for some AOI", () => {
  const isProven = (...reliable: boolean[]) =>
    tally([null, ...reliable.map((reliable) => ({ confidence: 0.9, reliable }))], () => "medium").isProven;
  expect([isProven(false, false), isProven(false, true)]).toEqual([false, true]);
});
