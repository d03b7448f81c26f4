import fc from "fast-check";
import { expect, test } from "vitest";
import type { Change, Label } from "../writes/entry";
import { type Direction, makeStep, UndoHistory } from "./undo";

function makeSheet(refused: string[] = []) {
  const labels: (Label | null)[] = [null, null, null, null];
  const history = new UndoHistory((key) => refused.includes(key));
  let keyCount = 0;
  const apply = (changes: Change[]) => {
    for (const { position, label } of changes) labels[position] = label;
  };
  const changesFor = (positions: number[], aoiId: number | null): Change[] =>
    positions.map((position) => ({ position, label: aoiId ? { aoiId, source: "typed" } : null }));
  return {
    history,
    shown: () => labels.map((label) => label?.aoiId ?? null),
    changeBehindItsBack: (positions: number[], aoiId: number | null) => apply(changesFor(positions, aoiId)),
    label(positions: number[], aoiId: number | null) {
      history.record(makeStep(`key ${++keyCount}`, changesFor(positions, aoiId), labels));
      apply(changesFor(positions, aoiId));
    },
    reverse(direction: Direction) {
      const reversal = history.reverse(direction, `key ${++keyCount}`, labels);
      apply(reversal?.changes ?? []);
      return reversal?.undoes;
    },
  };
}

test("a redo undoes the undo, and a new label ends the redos", () => {
  const sheet = makeSheet();
  sheet.label([0], 1);
  expect([sheet.reverse("undo"), sheet.reverse("redo"), sheet.reverse("undo")]).toEqual(["key 1", "key 2", "key 3"]);
  sheet.label([1], 2);
  expect(sheet.history.has("redo")).toBe(false);
});

test("undo leaves a label that someone else has changed", () => {
  const sheet = makeSheet();
  sheet.label([0, 1], 1);
  sheet.changeBehindItsBack([1], 7);
  sheet.reverse("undo");
  expect(sheet.shown()).toEqual([null, 7, null, null]);
});

test("undo passes over a refused write", () => {
  const sheet = makeSheet(["key 2"]);
  sheet.label([0], 1);
  sheet.label([1], 9);
  expect(sheet.reverse("undo")).toBe("key 1");
  expect(sheet.history.has("undo")).toBe(false);
});

test("undo and redo walk through exactly the states that there were", () => {
  const labelling = fc.tuple(fc.uniqueArray(fc.nat(3), { minLength: 1 }), fc.constantFrom(null, 1, 2, 3));
  const actions = fc.array(fc.oneof(labelling, fc.constantFrom<Direction>("undo", "redo")), {
    maxLength: 50,
    size: "max",
  });
  const holds = fc.property(actions, (taken) => {
    const sheet = makeSheet();
    const states = [sheet.shown()];
    let now = 0;
    for (const action of taken) {
      if (typeof action === "string") {
        sheet.reverse(action);
        now = action === "undo" ? Math.max(0, now - 1) : Math.min(states.length - 1, now + 1);
        expect(sheet.shown()).toEqual(states[now]);
      } else {
        sheet.label(...action);
        states.splice(++now, Infinity, sheet.shown());
      }
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});
