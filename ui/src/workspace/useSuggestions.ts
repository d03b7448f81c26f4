import { useQuery } from "@tanstack/react-query";
import { useCallback, useMemo, useState } from "react";
import { suggestionsQuery } from "../api/queries";
import type { Suggestions } from "../api/types";
import { useGreenFrom, usePreferences } from "../preferences";
import { doubtAbout, levelOf, tally } from "./levels";
import type { MarkAt, Offer, Scene } from "./scene";
import { type Selection, selectedPositions } from "./selection";
import { type Board, EMPTY_BOARD, hasChangedItsMind, receive, release, type Suggestion } from "./suggestions";
import type { Labelling } from "./useLabels";

export type Assistance = ReturnType<typeof useSuggestions>;

/** The suggestions as they are on screen. In manual mode there are none. */
export function useSuggestions(scene: Scene, { aoiAt, labels }: Labelling, selection: Selection) {
  const { aois, project, excluded } = scene;
  const hideUncertain = usePreferences((preferences) => preferences.hideUncertain);
  const greenFrom = useGreenFrom(project);
  const rate = useCallback(
    (suggestion: Suggestion | null) => {
      const aoi = suggestion && aois.get(suggestion.aoiId);
      return aoi ? levelOf(suggestion, aoi, greenFrom) : null;
    },
    [aois, greenFrom],
  );
  const isVisible = useCallback(
    (suggestion: Suggestion) => (hideUncertain ? rate(suggestion) === "high" : aois.has(suggestion.aoiId)),
    [aois, hideUncertain, rate],
  );

  function confirmableOn({ shown }: Board) {
    return selectedPositions(selection).flatMap((position) => {
      const suggestion = shown[position];
      const isOpen = !aoiAt(position) && !excluded.has(position);
      return suggestion && isVisible(suggestion) && isOpen ? [{ position, ...suggestion }] : [];
    });
  }

  const query = useQuery({ ...suggestionsQuery(scene.path, scene.recording.revision), enabled: project.assisted });
  const arrived = project.assisted ? query.data : undefined;
  const [kept, keep] = useState<{ board: Board; arrived?: Suggestions }>({ board: EMPTY_BOARD });
  const moment = { nowMs: performance.now(), isVisible };
  // A selection with nothing to confirm has nothing to protect, so its first suggestion shows at once.
  const frozen = confirmableOn(kept.board).length > 0 ? selection : null;
  let board = EMPTY_BOARD;
  if (arrived) {
    board =
      arrived === kept.arrived ? release(kept.board, frozen, moment) : receive(kept.board, arrived, frozen, moment);
  }
  if (board !== kept.board) keep({ board, arrived });

  const { shown } = board;
  const levels = useMemo(() => shown.map(rate), [shown, rate]);
  /** Also of hidden suggestions. */
  const levelAt = useCallback(
    (position: number) => (aoiAt(position) || excluded.has(position) ? null : (levels[position] ?? null)),
    [levels, aoiAt, excluded],
  );

  const markAt: MarkAt = useCallback(
    (position) => {
      if (excluded.has(position)) return null;
      const labelled = aoiAt(position);
      if (labelled) return { aoi: labelled, level: labels[position]?.source === "automatic" ? "automatic" : "label" };
      const [suggestion, level] = [shown[position], levels[position]];
      const aoi = suggestion && isVisible(suggestion) && aois.get(suggestion.aoiId);
      return aoi && level ? { aoi, level, confidence: suggestion.confidence } : null;
    },
    [shown, levels, aois, aoiAt, labels, isVisible, excluded],
  );

  function offerAt(position: number): Offer | null {
    const [suggestion, mark] = [shown[position], markAt(position)];
    if (!suggestion || !mark || aoiAt(position)) return null;
    const { confidence, alternative } = suggestion;
    const other = alternative && aois.get(alternative.aoiId);
    return {
      first: { aoi: mark.aoi, confidence },
      second: other ? { aoi: other, confidence: alternative.confidence } : null,
      doubt: doubtAbout(suggestion, mark.aoi, greenFrom),
    };
  }

  const confirmable = confirmableOn(board);
  const automatic = selectedPositions(selection).flatMap((position) => {
    const mark = markAt(position);
    return mark?.level === "automatic" ? [{ position, aoiId: mark.aoi.id }] : [];
  });
  return {
    markAt,
    levelAt,
    offerAt,
    tally: useMemo(() => tally(shown, levelAt), [shown, levelAt]),
    confirmable,
    automatic,
    hasNewer: confirmable.some(({ position }) => hasChangedItsMind(board, position)),
    showNewer: () => keep({ board: release(board, null, { isVisible, nowMs: performance.now() }), arrived }),
  };
}
