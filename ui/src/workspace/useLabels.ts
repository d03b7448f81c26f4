import { useCallback, useEffect, useMemo, useState } from "react";
import { v7 as timeOrderedKey } from "uuid";
import { useStore } from "zustand";
import { useShallow } from "zustand/react/shallow";
import type { Write } from "../api/types";
import { type Change, type Entry, isMissingFrom, isUnsaved, positionsOf } from "../writes/entry";
import { useQueue } from "../writes/Saving";
import { currentFlags, newerChanges, type StoredFlags, type StoredLabels, withChanges } from "./labels";
import { fixationAt, type Scene } from "./scene";
import { type Direction, makeStep, UndoHistory } from "./undo";

export type Decision = { source: "typed" | "confirmed" | "bulk"; decision_ms: number; assisted: boolean };
export type Labelling = ReturnType<typeof useLabels>;

/** The recording's labels and flags as the user has left them, saved or not, and the ways to change them. */
export function useLabels(scene: Scene, storedLabels: StoredLabels, storedFlags: StoredFlags) {
  const { aois, excluded } = scene;
  const { id: recordingId, revision } = scene.recording;
  const queue = useQueue();
  const [history] = useState(() => new UndoHistory((key) => queue.wasRefused(key)));

  // The revisions that follow while this is mounted have the same fixations.
  const [firstRevision] = useState(revision);
  const allEntries = useStore(queue.store, (state) => state.entries);
  const entries = useMemo(
    () =>
      allEntries.filter(
        ({ recordingId: id, revision: of = 0 }) => id === recordingId && firstRevision <= of && of <= revision,
      ),
    [allEntries, recordingId, firstRevision, revision],
  );
  useEffect(() => {
    const isRead = (entry: Entry) => !isMissingFrom(entry.flag ? storedFlags : storedLabels, entry);
    queue.forget((entry) => entry.recordingId === recordingId && isRead(entry));
  }, [queue, recordingId, storedLabels, storedFlags]);

  // An answer from the server changes the entries but not their changes, and should not redraw everything.
  const newer = useShallow((own: Entry[]) => newerChanges(storedLabels, own))(entries);
  const labels = useMemo(() => withChanges(storedLabels.labels, newer.flat()), [storedLabels.labels, newer]);
  const flags = useMemo(() => currentFlags(storedFlags, entries), [storedFlags, entries]);
  const unsaved = useMemo(() => new Set(entries.filter(isUnsaved).flatMap(positionsOf)), [entries]);
  const aoiAt = useCallback((position: number) => aois.get(labels[position]?.aoiId ?? 0), [aois, labels]);
  const { labelledCount, automaticCount } = useMemo(() => {
    const live = labels.filter((label, position) => label && aois.has(label.aoiId) && !excluded.has(position));
    return { labelledCount: live.length, automaticCount: live.filter((label) => label?.source === "automatic").length };
  }, [aois, labels, excluded]);

  function enqueue(write: Write, changes: Change[], flag?: Entry["flag"]) {
    queue.add({ userId: queue.userId, projectId: scene.project.id, recordingId, revision, write, changes, flag });
  }

  function give(choices: { position: number; aoiId: number | null }[], decision: Decision) {
    const key = timeOrderedKey();
    const { source } = decision;
    const changes = choices.map(({ position, aoiId }) => ({ position, label: aoiId ? { aoiId, source } : null }));
    const sent = choices.map(({ position, aoiId }) => ({ fixation_id: fixationAt(scene, position).id, aoi_id: aoiId }));
    history.record(makeStep(key, changes, labels));
    enqueue({ kind: "label", key, changes: sent, ...decision }, changes);
  }

  /** The changes made, or null when there is no step to take back. */
  function reverse(direction: Direction) {
    const key = timeOrderedKey();
    const reversal = history.reverse(direction, key, labels);
    if (reversal?.changes.length) enqueue({ kind: "undo", key, undoes: reversal.undoes }, reversal.changes);
    return reversal?.changes ?? null;
  }

  function setFlag(position: number, note: string | null) {
    const fixation_id = fixationAt(scene, position).id;
    enqueue({ kind: "flag", key: timeOrderedKey(), fixation_id, note }, [], { position, note });
  }

  return { labels, flags, unsaved, aoiAt, labelledCount, automaticCount, history, give, reverse, setFlag };
}
