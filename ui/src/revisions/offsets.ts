import type { FixationSource, GazeOffset } from "../api/types";
import { holds, type Span, spanOf } from "../workspace/spans";
import { isSameDetection } from "./methods";

export type Point = { xPx: number; yPx: number };
/** `name` is that of an interval. */
export type Scope = Span & { name: string | null };
export type Draft = Point & { scope: Scope };
type Revised = Pick<FixationSource, "settings" | "pending">;

export const ZERO: Point = { xPx: 0, yPx: 0 };

export function isZero({ xPx, yPx }: Point) {
  return xPx === 0 && yPx === 0;
}

export function plus(a: Point, b: Point, times = 1): Point {
  return { xPx: a.xPx + times * b.xPx, yPx: a.yPx + times * b.yPx };
}

export function offsetOf({ xPx, yPx, scope }: Draft): GazeOffset {
  const finite = (ms: number) => (Number.isFinite(ms) ? ms : null);
  return { x_px: xPx, y_px: yPx, start_ms: finite(scope.fromMs), end_ms: finite(scope.untilMs), name: scope.name };
}

export function totalAt(offsets: GazeOffset[], ms: number) {
  return offsets
    .filter((offset) => holds(spanOf(offset), ms))
    .reduce((sum, { x_px, y_px }) => plus(sum, { xPx: x_px, yPx: y_px }), ZERO);
}

/** Whether other fixations are on their way, or wait for a decision. */
export function isDetectingAgain({ settings, pending }: Revised) {
  return !!pending && pending.state !== "failed" && !isSameDetection(pending.settings.detection, settings.detection);
}

/** What a further change starts from. A correction whose crops are still being cut counts as made. */
export function latestSettings(source: Revised) {
  const { settings, pending } = source;
  return pending && pending.state !== "failed" && !isDetectingAgain(source) ? pending.settings : settings;
}

/** How far to move the stored gaze at this time, so that it shows the latest offsets and the draft. */
export function previewAt(source: Revised, draft: Draft | null, ms: number) {
  const wanted = [...latestSettings(source).offsets, ...(draft ? [offsetOf(draft)] : [])];
  return plus(totalAt(wanted, ms), totalAt(source.settings.offsets, ms), -1);
}

export function describeOffset({ x_px, y_px }: Pick<GazeOffset, "x_px" | "y_px">) {
  const part = (px: number, less: string, more: string) =>
    px === 0 ? [] : [`${Number(Math.abs(px).toFixed(1))} px ${px < 0 ? less : more}`];
  return [...part(x_px, "left", "right"), ...part(y_px, "up", "down")].join(", ") || "0 px";
}
