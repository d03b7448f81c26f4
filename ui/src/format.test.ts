import fc from "fast-check";
import { expect, test } from "vitest";
import { formatTime, parseTime } from "./format";

test("a time is read as people type it", () => {
  expect(["83.5", " 1:23,5 ", "0:01:23.500", "1:23."].map(parseTime)).toEqual([83_500, 83_500, 83_500, 83_000]);
  for (const text of ["", "1:75", "1.5:00", "-3", "1e3", "1,234.5", "1:2:3:4"]) expect(parseTime(text)).toBeNull();
});

test("a shown time reads back as it was", () => {
  const holds = fc.property(fc.nat(36_000_000), (ms) => parseTime(formatTime(ms, 3)) === ms);
  fc.assert(holds, { seed: 1 });
});
