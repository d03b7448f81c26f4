import type { RecordingEvent } from "../api/types";
import { holds, type Span } from "../workspace/spans";

/** Each lasts to the next, which is the room for its name. */
export type Tick = Span & { events: RecordingEvent[] };

/** The events in view. Those too close to tell apart share a tick, as a sync signal can send thousands. */
export function ticksIn(view: Span, events: RecordingEvent[], mostTicks: number) {
  const apartMs = (view.untilMs - view.fromMs) / mostTicks;
  const ticks: Tick[] = [];
  for (const event of events) {
    if (!holds(view, event.time_ms)) continue;
    const last = ticks.at(-1);
    if (last && event.time_ms - last.fromMs < apartMs) last.events.push(event);
    else {
      if (last) last.untilMs = event.time_ms;
      ticks.push({ fromMs: event.time_ms, untilMs: view.untilMs, events: [event] });
    }
  }
  return ticks;
}

/** The time of the nearest tick within reach, or else the time itself. */
export function snapped(ms: number, ticks: Tick[], reachMs: number) {
  const near = ticks.map(({ fromMs }) => fromMs).filter((tickMs) => Math.abs(tickMs - ms) <= reachMs);
  return near.sort((a, b) => Math.abs(a - ms) - Math.abs(b - ms))[0] ?? ms;
}
