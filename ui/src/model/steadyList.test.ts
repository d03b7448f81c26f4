import fc from "fast-check";
import { expect, test } from "vitest";
import { steadyList } from "./steadyList";

test("what stays keeps its order, what is new follows, and only what was dealt with outlasts its listing", () => {
  const keys = fc.shuffledSubarray([..."abcdefgh"]);
  const property = fc.property(keys, keys, keys, (shown, fresh, dealtWith) => {
    expect(steadyList(shown, fresh, String, (key) => dealtWith.includes(key))).toEqual([
      ...shown.filter((key) => fresh.includes(key) || dealtWith.includes(key)),
      ...fresh.filter((key) => !shown.includes(key)),
    ]);
  });
  fc.assert(property, { seed: 1 });
});

test("an item is brought up to date until it is dealt with", () => {
  const keyOf = (item: string) => item.toLowerCase();
  expect(steadyList(["a", "b"], ["B", "A"], keyOf, (key) => key === "a")).toEqual(["a", "B"]);
});
