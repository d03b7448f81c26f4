import type { LabelSource, Write } from "../api/types";

export type Label = { aoiId: number; source: LabelSource };
export type Change = { position: number; label: Label | null };

/** A write, with what it takes to draw it before the server has it. */
export type Entry = {
  userId: string;
  projectId: string;
  recordingId: string;
  revision: number;
  write: Write;
  changes: Change[];
  flag?: { position: number; note: string | null };
  /** The moment at which the server's answer came. Reads asked for after it include the write. */
  storedAt?: number;
};

export function isUnsaved(entry: Entry) {
  return entry.storedAt === undefined;
}

export function isMissingFrom(read: { askedAt: number }, entry: Entry) {
  return entry.storedAt === undefined || entry.storedAt > read.askedAt;
}

export function positionsOf(entry: Entry) {
  return entry.flag ? [entry.flag.position] : entry.changes.map((change) => change.position);
}
