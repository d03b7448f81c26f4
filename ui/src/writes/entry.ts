import type { LabelSource, Write } from "../api/types";

export type Label = { aoiId: number; source: LabelSource };
export type Change = { position: number; label: Label | null };

/** A write, with what it takes to draw it before the server has it. */
export type Entry = {
  userId: string;
  projectId: string;
  /** Left out for a write of the review, which names its `places` instead and is not drawn. */
  recordingId?: string;
  revision?: number;
  places?: string[];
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

export function placeOf(recordingId: string | undefined, position: number) {
  return `${recordingId}/${position}`;
}

/** Takes the latest step off an undo stack, passing over those whose write was refused. */
export function popStanding<Step extends { key: string }>(steps: Step[], wasRefused: (key: string) => boolean) {
  let last = steps.pop();
  while (last && wasRefused(last.key)) last = steps.pop();
  return last;
}
