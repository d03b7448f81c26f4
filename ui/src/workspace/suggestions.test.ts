import { expect, test } from "vitest";
import { single } from "./selection";
import {
  type Board,
  EMPTY_BOARD,
  hasChangedItsMind,
  isTooFresh,
  receive,
  release,
  type Suggestion,
} from "./suggestions";

const at = (nowMs: number) => ({ nowMs, isVisible: (suggestion: Suggestion) => suggestion.confidence >= 0.5 });
const version = (aoi_ids: (number | null)[], confidence = 0.9) => ({
  model_version: 1,
  aoi_ids,
  confidences: aoi_ids.map(() => confidence),
  alternative_aoi_ids: [],
  alternative_confidences: [],
  reliable_aoi_ids: [1, 2],
});
const aoisOn = (board: Board) => board.shown.map((suggestion) => suggestion?.aoiId ?? null);
const freshOn = (board: Board, nowMs: number) =>
  board.shown.map((suggestion) => suggestion && isTooFresh(suggestion, nowMs));

test("the selection keeps its suggestions, and its gaps, until it moves on", () => {
  const first = receive(EMPTY_BOARD, version([1, 1, null, 1]), null, at(0));
  const second = receive(first, version([2, 2, 2, 2]), { anchor: 1, focus: 2 }, at(5000));
  expect(aoisOn(second)).toEqual([2, 1, null, 2]);
  expect([0, 1].map((position) => hasChangedItsMind(second, position))).toEqual([false, true]);
  expect(aoisOn(release(second, single(1), at(6000)))).toEqual([2, 1, 2, 2]);
  expect(aoisOn(release(second, single(3), at(6000)))).toEqual([2, 2, 2, 2]);
});

test("only a suggestion that has just changed or appeared is too fresh to confirm", () => {
  const first = receive(EMPTY_BOARD, version([1, 1, null]), null, at(0));
  const second = receive(first, version([1, 2, 2], 0.8), null, at(5000));
  expect(freshOn(second, 5100)).toEqual([false, true, true]);
  expect(freshOn(second, 5700)).toEqual([false, false, false]);
});

test("a suggestion that comes out of hiding counts as new", () => {
  const hidden = receive(EMPTY_BOARD, version([1], 0.2), null, at(0));
  expect(freshOn(receive(hidden, version([1]), null, at(5000)), 5100)).toEqual([true]);
});

test("the selection also keeps its second choice and its reliability", () => {
  const torn = { ...version([1, 1], 0.5), alternative_aoi_ids: [2, 2], alternative_confidences: [0.4, 0.4] };
  const first = receive(EMPTY_BOARD, torn, null, at(0));
  const second = receive(first, { ...version([1, 1]), reliable_aoi_ids: [] }, single(0), at(5000));
  expect(second.shown).toMatchObject([
    { reliable: true, alternative: { aoiId: 2, confidence: 0.4 } },
    { reliable: false, alternative: null },
  ]);
});

test("suggestions go when the model has none", () => {
  const first = receive(EMPTY_BOARD, version([1, 1]), null, at(0));
  expect(aoisOn(receive(first, version([]), single(0), at(5000)))).toEqual([1, null]);
});
