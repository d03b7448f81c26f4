import fc from "fast-check";
import { expect, test } from "vitest";
import { countWithin, firstWithin, nearestPosition, spanOfSelection } from "./spans";

const TIMES = { start_ms: [0, 300, 1000], end_ms: [200, 500, 1200] };

test("a selection's span holds its fixations and no others, also those without length", () => {
  const steps = fc.array(fc.tuple(fc.integer({ min: 2, max: 50 }), fc.nat(300)), { minLength: 1 });
  const holds = fc.property(steps, fc.nat(), fc.nat(), (gapsAndLengths, a, b) => {
    const times = { start_ms: [] as number[], end_ms: [] as number[] };
    for (const [gapMs, lengthMs] of gapsAndLengths) {
      const startMs = (times.end_ms.at(-1) ?? 0) + gapMs;
      times.start_ms.push(startMs);
      times.end_ms.push(startMs + lengthMs);
    }
    const [anchor, focus] = [a % gapsAndLengths.length, b % gapsAndLengths.length];
    const span = spanOfSelection(times, { anchor, focus });
    expect(countWithin(times, span)).toBe(Math.abs(anchor - focus) + 1);
    expect(firstWithin(times, span)).toBe(Math.min(anchor, focus));
  });
  fc.assert(holds, { seed: 1 });
});

test("a span holds a midpoint at its start, and none at its end", () => {
  expect(countWithin(TIMES, { fromMs: 100, untilMs: 400 })).toBe(1);
  expect(firstWithin(TIMES, { fromMs: 101, untilMs: 2000 })).toBe(1);
});

test("a time leads to the fixation that is nearest", () => {
  expect([-50, 400, 700, 800, 9000].map((ms) => nearestPosition(TIMES, ms))).toEqual([0, 1, 1, 2, 2]);
});
