import { useCallback, useEffect, useState } from "react";
import type { LabelledExample } from "../api/types";
import { useSeenSince } from "../labelling/seen";
import { useHint } from "../labelling/useHint";
import type { StoredFlags, StoredLabels } from "./labels";
import { fixationAt, type Scene } from "./scene";
import { findNext, type Selection, single } from "./selection";
import { useLabels } from "./useLabels";
import { usePictures } from "./usePictures";
import { useSuggestions } from "./useSuggestions";

/** A selection that has stood this long is being looked at, not passed through. */
export const REST_MS = 300;

export type Playback = "still" | "play" | "loop";
export type WorkspaceDialog =
  | "findAoi"
  | "findRecording"
  | "addAoi"
  | "flag"
  | "history"
  | "thresholds"
  | "keySheet"
  | { example: LabelledExample };
export type WorkspaceState = ReturnType<typeof useWorkspace>;

export function useWorkspace(scene: Scene, storedLabels: StoredLabels, storedFlags: StoredFlags) {
  const labelling = useLabels(scene, storedLabels, storedFlags);
  const isUnlabelled = (position: number) => !labelling.aoiAt(position);
  const [selection, setSelection] = useState(() =>
    single(linkedPosition(scene) ?? findNext(-1, scene.count, isUnlabelled) ?? 0),
  );
  const [playback, setPlayback] = useState<Playback>("still");
  const [dialog, setDialog] = useState<WorkspaceDialog | null>(null);
  const [hint, showHint] = useHint();
  const assistance = useSuggestions(scene, labelling, selection);

  const { focus } = selection;
  const jumps = {
    unlabelled: findNext(focus, scene.count, isUnlabelled),
    uncertain: findNext(focus, scene.count, (position) => (assistance.levelAt(position) ?? "high") !== "high"),
    flagged: findNext(focus, scene.count, (position) => labelling.flags.has(position)),
  };
  const pictures = usePictures(scene, focus, Object.values(jumps));
  const isDrawn = (pictures.state === "ready" || pictures.state === "absent") && playback !== "play";
  const seenSinceMs = useSeenSince(isDrawn ? focus : null);
  useFixationInAddress(fixationAt(scene, focus).vendorId);

  const select = useCallback((chosen: Selection | ((current: Selection) => Selection)) => {
    setSelection(chosen);
    setPlayback("still");
  }, []);
  useSelectionFromHistory(scene, select);
  const follow = useCallback(
    (position: number) => setSelection((current) => (current.focus === position ? current : single(position))),
    [],
  );

  function openDialog(opened: WorkspaceDialog | null) {
    setDialog(opened);
    setPlayback("still");
  }

  return {
    scene,
    labelling,
    assistance,
    selection,
    select,
    follow,
    jumps,
    pictures,
    seenSinceMs,
    playback,
    setPlayback,
    dialog,
    openDialog,
    hint,
    showHint,
  };
}

function linkedPosition({ fixations }: Scene) {
  const position = fixations.vendor_ids.indexOf(new URLSearchParams(location.search).get("fixation") ?? "");
  return position < 0 ? null : position;
}

function useFixationInAddress(vendorId: string) {
  useEffect(() => {
    // Browsers limit how often the address may change.
    const timer = setTimeout(
      () => history.replaceState(null, "", `?${new URLSearchParams({ fixation: vendorId })}`),
      REST_MS,
    );
    return () => clearTimeout(timer);
  }, [vendorId]);
}

/** The browser's Back button returns from a similar example in this same recording. */
function useSelectionFromHistory(scene: Scene, select: (selection: Selection) => void) {
  useEffect(() => {
    function selectLinked() {
      const position = linkedPosition(scene);
      if (position !== null) select(single(position));
    }
    addEventListener("popstate", selectLinked);
    return () => removeEventListener("popstate", selectLinked);
  }, [scene, select]);
}
