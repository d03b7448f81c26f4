import { expect, test } from "vitest";
import { snapped, ticksIn } from "./ticks";

const VIEW = { fromMs: 1000, untilMs: 2000 };
const eventsAt = (timesMs: number[]) => timesMs.map((time_ms) => ({ name: "sync", time_ms, vendor_time: "" }));

test("however many events there are, the ticks are few and hold all that are in view", () => {
  const ticks = ticksIn(VIEW, eventsAt(Array.from({ length: 30_000 }, (_, index) => index / 10)), 50);
  expect(ticks).toHaveLength(50);
  expect(ticks.flatMap(({ events }) => events)).toHaveLength(10_000);
});

test("a name has room up to the next tick, and a mark snaps to the nearest within reach", () => {
  const ticks = ticksIn(VIEW, eventsAt([900, 1100, 1130]), 100);
  expect(ticks.map(({ untilMs }) => untilMs)).toEqual([1130, 2000]);
  expect([1110, 1120, 1200].map((ms) => snapped(ms, ticks, 25))).toEqual([1100, 1130, 1200]);
});
