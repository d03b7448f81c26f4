import { expect, test } from "vitest";
import type { Detection, GazeOffset, PendingRevision } from "../api/types";
import { describeOffset, offsetOf, previewAt } from "./offsets";

const WHOLE = { x_px: 10, y_px: 0, start_ms: null, end_ms: null, name: null };
const TRIAL = { x_px: 0, y_px: -4, start_ms: 100, end_ms: 200, name: "trial" };
const DRAFT = { xPx: 1, yPx: 2, scope: { fromMs: 150, untilMs: Infinity, name: null } };
const settings = (offsets: GazeOffset[], detection: Detection | null = null) => ({ offsets, detection, shift_ms: 0 });

function source(state: PendingRevision["state"], offsets: GazeOffset[], detection?: Detection) {
  return { settings: settings([WHOLE]), pending: { state, settings: settings(offsets, detection) } as PendingRevision };
}

test("the preview adds the draft and the offsets on their way, and not those that the fixations have", () => {
  const adding = source("extracting", [WHOLE, TRIAL]);
  expect([99, 100, 150, 200].map((ms) => Object.values(previewAt(adding, DRAFT, ms)))).toEqual([
    [0, 0],
    [0, -4],
    [1, -2],
    [1, 2],
  ]);
  expect(previewAt(source("detecting", []), null, 0)).toEqual({ xPx: -10, yPx: 0 });
});

test("the offsets of a failed change, or of other fixations, are not shown", () => {
  for (const unsure of [source("failed", []), source("proposed", [], { method: "flow" } as Detection)])
    expect(previewAt(unsure, null, 0)).toEqual({ xPx: 0, yPx: 0 });
});

test("an open end is sent as null, and an offset is told in directions", () => {
  expect(offsetOf(DRAFT)).toEqual({ x_px: 1, y_px: 2, start_ms: 150, end_ms: null, name: null });
  expect([TRIAL, { x_px: -2.54, y_px: 3 }].map(describeOffset)).toEqual(["4 px up", "2.5 px left, 3 px down"]);
});
