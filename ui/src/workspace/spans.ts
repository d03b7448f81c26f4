import type { Fixations, Interval } from "../api/types";
import { formatTime } from "../format";
import { bounds, indexAtTime, type Selection } from "./selection";

/** It holds the fixations whose midpoint is from `fromMs` to before `untilMs`. */
export type Span = { fromMs: number; untilMs: number };
type Times = Pick<Fixations, "start_ms" | "end_ms">;

export const ALL_TIME: Span = { fromMs: -Infinity, untilMs: Infinity };
const SHORTEST_MS = 1;

export function holds({ fromMs, untilMs }: Span, ms: number) {
  return fromMs <= ms && ms < untilMs;
}

export function midpointMs(times: Times, position: number) {
  return ((times.start_ms[position] ?? 0) + (times.end_ms[position] ?? 0)) / 2;
}

export function countWithin(times: Times, span: Span) {
  return times.start_ms.reduce((count, _, position) => count + Number(holds(span, midpointMs(times, position))), 0);
}

/** Of an interval, or of an offset, which can be open at either end. */
export function spanOf({ start_ms, end_ms }: { start_ms?: number | null; end_ms?: number | null }): Span {
  return { fromMs: start_ms ?? -Infinity, untilMs: end_ms ?? Infinity };
}

export function spanOfSelection(times: Times, selection: Selection): Span {
  const { first, last } = bounds(selection);
  const untilMs = Math.max(times.end_ms[last] ?? 0, midpointMs(times, last) + SHORTEST_MS);
  return { fromMs: times.start_ms[first] ?? 0, untilMs };
}

export function joined(a: Span, b: Span): Span {
  return { fromMs: Math.min(a.fromMs, b.fromMs), untilMs: Math.max(a.untilMs, b.untilMs) };
}

export function intervalsAt(intervals: Interval[], ms: number) {
  return intervals.filter((interval) => holds(spanOf(interval), ms));
}

export function nearestPosition(times: Times, ms: number) {
  const before = indexAtTime(times.start_ms, ms);
  return (times.start_ms[before + 1] ?? Infinity) - ms < ms - (times.end_ms[before] ?? 0) ? before + 1 : before;
}

/** Or the one after it, if it holds none. */
export function firstWithin(times: Times, { fromMs }: Span) {
  const before = indexAtTime(times.start_ms, fromMs);
  return midpointMs(times, before) < fromMs ? Math.min(before + 1, times.start_ms.length - 1) : before;
}

export function describeSpan({ fromMs, untilMs }: Span) {
  return `${formatTime(fromMs, 1)} to ${untilMs === Infinity ? "the end" : formatTime(untilMs, 1)}`;
}

/** As CSS, for the part of `span` that is in view. */
export function placeIn(view: Span, span: Span) {
  const percent = (ms: number) => `${(100 * ms) / (view.untilMs - view.fromMs)}%`;
  const [fromMs, untilMs] = [Math.max(span.fromMs, view.fromMs), Math.min(span.untilMs, view.untilMs)];
  const display = untilMs < fromMs ? "none" : undefined;
  return { left: percent(fromMs - view.fromMs), width: percent(untilMs - fromMs), display };
}

export function timeUnder({ clientX, currentTarget }: { clientX: number; currentTarget: Element }, view: Span) {
  const box = currentTarget.getBoundingClientRect();
  return view.fromMs + ((clientX - box.left) / box.width) * (view.untilMs - view.fromMs);
}
