import { useQuery } from "@tanstack/react-query";
import { useCallback, useMemo, useState } from "react";
import { suggestionsQuery } from "../api/queries";
import type { Suggestions } from "../api/types";
import { usePreferences } from "../preferences";
import { type Level, levelOf, thresholdsFor } from "./levels";
import type { MarkAt, Scene } from "./scene";
import { type Selection, selectedPositions } from "./selection";
import { type Board, EMPTY_BOARD, hasChangedItsMind, receive, release, type Suggestion } from "./suggestions";
import type { Labelling } from "./useLabels";

export type Assistance = ReturnType<typeof useSuggestions>;

/** The suggestions as they are on screen. In manual mode there are none. */
export function useSuggestions(scene: Scene, { aoiAt }: Labelling, selection: Selection) {
  const { aois, project } = scene;
  const { trust, hideUncertain } = usePreferences();
  const thresholds = useMemo(() => thresholdsFor(trust), [trust]);
  const isVisible = useCallback(
    ({ aoiId, confidence }: Suggestion) => aois.has(aoiId) && (!hideUncertain || confidence >= thresholds.high),
    [aois, hideUncertain, thresholds],
  );

  function confirmableOn({ shown }: Board) {
    return selectedPositions(selection).flatMap((position) => {
      const suggestion = shown[position];
      return suggestion && isVisible(suggestion) && !aoiAt(position) ? [{ position, ...suggestion }] : [];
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
  /** Also of hidden suggestions. */
  const levelAt = useCallback(
    (position: number) => {
      const suggestion = shown[position];
      return suggestion && aois.has(suggestion.aoiId) && !aoiAt(position)
        ? levelOf(suggestion.confidence, thresholds)
        : null;
    },
    [shown, aois, aoiAt, thresholds],
  );

  const markAt: MarkAt = useCallback(
    (position) => {
      const labelled = aoiAt(position);
      if (labelled) return { aoi: labelled, level: "label" };
      const suggestion = shown[position];
      const aoi = suggestion && isVisible(suggestion) && aois.get(suggestion.aoiId);
      return aoi ? { aoi, level: levelOf(suggestion.confidence, thresholds), confidence: suggestion.confidence } : null;
    },
    [shown, aois, aoiAt, isVisible, thresholds],
  );

  const counts = useMemo(() => {
    const byLevel: Record<Level, number> = { high: 0, medium: 0, low: 0 };
    for (let position = 0; position < shown.length; position++) {
      const level = levelAt(position);
      if (level) byLevel[level]++;
    }
    return byLevel;
  }, [shown, levelAt]);

  const confirmable = confirmableOn(board);
  return {
    markAt,
    levelAt,
    counts,
    confirmable,
    hasNewer: confirmable.some(({ position }) => hasChangedItsMind(board, position)),
    showNewer: () => keep({ board: release(board, null, { isVisible, nowMs: performance.now() }), arrived }),
  };
}
