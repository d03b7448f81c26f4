import fc from "fast-check";
import { expect, test } from "vitest";
import { findNext, indexAtTime, moveTo, selectedPositions, single } from "./selection";

test("a run grows either way from its anchor and stops at the ends", () => {
  expect(selectedPositions(moveTo(single(2), 99, 5, true))).toEqual([2, 3, 4]);
  expect(selectedPositions(moveTo({ anchor: 2, focus: 4 }, -Infinity, 5, true))).toEqual([0, 1, 2]);
  expect(moveTo({ anchor: 2, focus: 4 }, 3, 5)).toEqual(single(3));
});

test("a jump goes on from the start, and finds nothing where nothing matches", () => {
  const isOdd = (position: number) => position % 2 === 1;
  expect([-1, 1, 3].map((after) => findNext(after, 5, isOdd))).toEqual([1, 3, 1]);
  expect(findNext(2, 5, () => false)).toBeNull();
});

test("the search by time agrees with a scan", () => {
  const holds = fc.property(fc.array(fc.nat(50)), fc.integer({ min: -5, max: 55 }), (times, ms) => {
    times.sort((a, b) => a - b);
    expect(indexAtTime(times, ms)).toBe(
      Math.max(
        0,
        times.findLastIndex((time) => time <= ms),
      ),
    );
  });
  fc.assert(holds, { seed: 1 });
});
