import type { Labels } from "../api/types";
import { type Change, type Entry, isMissingFrom, type Label } from "../writes/entry";

/** By position. It ends after the last fixation that ever had a label. */
export type LabelColumn = readonly (Label | null | undefined)[];
export type StoredLabels = { lastEvent: number; askedAt: number; labels: LabelColumn };
export type StoredFlags = { askedAt: number; notes: ReadonlyMap<number, string> };

export const NO_LABELS: StoredLabels = { lastEvent: 0, askedAt: 0, labels: [] };

export function withChanges(labels: LabelColumn, changes: Change[]): LabelColumn {
  if (changes.length === 0) return labels;
  const changed = labels.slice();
  for (const { position, label } of changes) {
    // Engines keep an array with wide gaps as a slow dictionary.
    while (changed.length < position) changed.push(null);
    changed[position] = label;
  }
  return changed;
}

export function mergeLabels(known: StoredLabels, read: Labels, askedAt: number): StoredLabels {
  if (read.last_event < known.lastEvent) return known;
  const changes = read.positions.map((position, row) => {
    const [aoiId, source] = [read.aoi_ids[row], read.sources[row]];
    return { position, label: aoiId && source ? { aoiId, source } : null };
  });
  return { lastEvent: read.last_event, askedAt, labels: withChanges(known.labels, changes) };
}

/** What this browser's writes change on top of the server's labels, write by write. */
export function newerChanges(stored: StoredLabels, entries: Entry[]) {
  return entries.filter((entry) => isMissingFrom(stored, entry)).map((entry) => entry.changes);
}

export function currentFlags(stored: StoredFlags, entries: Entry[]): ReadonlyMap<number, string> {
  const notes = new Map(stored.notes);
  for (const entry of entries) {
    if (!entry.flag || !isMissingFrom(stored, entry)) continue;
    if (entry.flag.note === null) notes.delete(entry.flag.position);
    else notes.set(entry.flag.position, entry.flag.note);
  }
  return notes;
}
