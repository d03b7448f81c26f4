import type { Suggestions } from "../api/types";
import { REACTION_MS } from "../labelling/seen";
import { isSelected, type Selection } from "./selection";

type Candidate = { aoiId: number; confidence: number };

/** It holds all that decides its look, so that nothing of a frozen one changes. */
export type Suggestion = Candidate & { reliable: boolean; alternative: Candidate | null; shownAtMs: number };

/** The suggestions on screen, and the newer ones that wait for the selection to move on. */
export type Board = {
  shown: readonly (Suggestion | null)[];
  heldBack: ReadonlyMap<number, Suggestion | null>;
};

export const EMPTY_BOARD: Board = { shown: [], heldBack: new Map() };

type Moment = { nowMs: number; isVisible(suggestion: Suggestion): boolean };

function looksAlike(a: Suggestion | null, b: Suggestion | null, { isVisible }: Moment) {
  return (a && isVisible(a) ? a.aoiId : null) === (b && isVisible(b) ? b.aoiId : null);
}

function replace(old: Suggestion | null, fresh: Suggestion | null, moment: Moment) {
  return fresh && { ...fresh, shownAtMs: old && looksAlike(old, fresh, moment) ? old.shownAtMs : moment.nowMs };
}

function candidate(aoiId: number | null | undefined, confidence = 0) {
  return aoiId ? { aoiId, confidence } : null;
}

/** Shows new suggestions everywhere but in the frozen selection. */
export function receive(board: Board, arrived: Suggestions, frozen: Selection | null, moment: Moment): Board {
  const heldBack = new Map<number, Suggestion | null>();
  const reliableIds = new Set(arrived.reliable_aoi_ids);
  const shown = Array.from({ length: Math.max(arrived.aoi_ids.length, board.shown.length) }, (_, position) => {
    const old = board.shown[position] ?? null;
    const first = candidate(arrived.aoi_ids[position], arrived.confidences[position]);
    const fresh = first && {
      aoiId: first.aoiId,
      confidence: first.confidence,
      reliable: reliableIds.has(first.aoiId),
      alternative: candidate(arrived.alternative_aoi_ids[position], arrived.alternative_confidences[position]),
      shownAtMs: moment.nowMs,
    };
    if (!frozen || !isSelected(frozen, position)) return replace(old, fresh, moment);
    heldBack.set(position, fresh);
    return old;
  });
  return { shown, heldBack };
}

/** Shows what was held back, except in the selection that stays frozen. */
export function release(board: Board, frozen: Selection | null, moment: Moment): Board {
  const released = [...board.heldBack].filter(([position]) => !frozen || !isSelected(frozen, position));
  if (released.length === 0) return board;
  const [shown, heldBack] = [board.shown.slice(), new Map(board.heldBack)];
  for (const [position, fresh] of released) {
    shown[position] = replace(shown[position] ?? null, fresh, moment);
    heldBack.delete(position);
  }
  return { shown, heldBack };
}

export function hasChangedItsMind(board: Board, position: number) {
  return board.heldBack.has(position) && board.heldBack.get(position)?.aoiId !== board.shown[position]?.aoiId;
}

export function isTooFresh(suggestion: Suggestion, pressedAtMs: number) {
  return pressedAtMs - suggestion.shownAtMs < REACTION_MS;
}
