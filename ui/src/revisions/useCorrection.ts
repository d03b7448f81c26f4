import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { GazeOffset } from "../api/types";
import { fixationAt, type Scene } from "../workspace/scene";
import type { Selection } from "../workspace/selection";
import { ALL_TIME, holds, midpointMs, spanOfSelection } from "../workspace/spans";
import {
  type Draft,
  isDetectingAgain,
  isZero,
  latestSettings,
  offsetOf,
  type Point,
  plus,
  previewAt,
  ZERO,
} from "./offsets";
import { startRevision } from "./requests";

const NUDGES_ACROSS = 400;

export const WHOLE_RECORDING = { ...ALL_TIME, name: null };

function obstacleIn({ recording, source }: Scene) {
  if (recording.state === "extracting") return "An offset can be applied once all pictures are extracted.";
  return isDetectingAgain(source) ? "An offset can be applied once the new fixations are in, or discarded." : null;
}

/** A gaze offset that is being tried out. Nothing is stored before `apply`. */
export function useCorrection(scene: Scene, selection: Selection) {
  const [draft, setDraft] = useState<Draft | null>(null);
  const settings = latestSettings(scene.source);
  const save = (offsets: GazeOffset[]) => startRevision(scene, { ...settings, offsets });
  const adding = useMutation({ mutationFn: save, onSuccess: () => setDraft(null) });
  const removing = useMutation({ mutationFn: save });
  const obstacle = obstacleIn(scene);
  const isFree = !obstacle && !adding.isPending && !removing.isPending;
  const canApply = isFree && draft !== null && !isZero(draft);

  // Once the server has the draft among its offsets, it must not be added a second time.
  const isTakenOver = adding.isPending && settings.offsets.length === adding.variables.length;
  const shiftAt = (ms: number) => previewAt(scene.source, isTakenOver ? null : draft, ms);
  const focusMs = midpointMs(scene.fixations, selection.focus);
  const shift = shiftAt(focusMs);
  const gaze = plus(fixationAt(scene, selection.focus), shift);
  const isMovable = !draft || holds(draft.scope, focusMs);

  function change(edit: (current: Draft) => Partial<Draft>) {
    setDraft((known) => {
      const run = { ...spanOfSelection(scene.fixations, selection), name: null };
      const current = known ?? { ...ZERO, scope: selection.anchor === selection.focus ? WHOLE_RECORDING : run };
      return { ...current, ...edit(current) };
    });
  }

  function moveTo(target: Point) {
    const { xPx, yPx } = plus(draft ?? ZERO, plus(target, gaze, -1));
    change(() => ({ xPx: Math.round(xPx), yPx: Math.round(yPx) }));
  }

  function nudge(right: number, down: number) {
    const stepPx = Math.max(1, Math.round(scene.recording.width_px / NUDGES_ACROSS));
    change((current) => plus(current, { xPx: right, yPx: down }, stepPx));
  }

  return {
    draft,
    offsets: settings.offsets,
    obstacle,
    isFree,
    canApply,
    gaze,
    isMoved: !isZero(shift),
    isMovable,
    shiftAt,
    change,
    moveTo,
    nudge,
    apply: () => canApply && adding.mutate([...settings.offsets, offsetOf(draft)]),
    remove: (index: number) => removing.mutate(settings.offsets.toSpliced(index, 1)),
    close: () => setDraft(null),
  };
}
