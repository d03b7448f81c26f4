import { expect, test } from "vitest";
import * as reviewTables from "../review/keys";
import { COMMANDS } from "../workspace/keys";
import { type KeyTable, keyOf } from "./keys";

test.each([
  ["a", {}, "a"],
  ["A", {}, "a"],
  ["A", { shiftKey: true }, "A"],
  ["a", { shiftKey: true }, "A"],
  ["1", { shiftKey: true }, "1"],
  ["?", { shiftKey: true }, "?"],
  ["@", { ctrlKey: true, altKey: true }, "@"],
  ["1", { altKey: true }, "alt+1"],
  ["d", { altKey: true }, "alt+d"],
  ["-", { ctrlKey: true }, "mod+-"],
  ["Z", { metaKey: true, shiftKey: true }, "mod+shift+z"],
  ["ArrowDown", { shiftKey: true }, "shift+ArrowDown"],
  [" ", {}, "Space"],
  [" ", { shiftKey: true }, "Space"],
  ["Backspace", { shiftKey: true }, "Backspace"],
])("%s with %o is %s", (key, held, expected) => {
  expect(keyOf({ key, shiftKey: false, ctrlKey: false, metaKey: false, altKey: false, ...held })).toBe(expected);
});

const TABLES = Object.entries<KeyTable>({ COMMANDS, ...reviewTables });

test.each(TABLES)("no key of %s has two meanings, and none could be an AOI's", (_, table) => {
  const keys = Object.values(table).flatMap((command) => command.keys);
  expect(new Set(keys).size).toBe(keys.length);
  expect(keys.filter((key) => /^[0-9a-zA-Z-]$/.test(key))).toEqual([]);
});
