import type { Aoi, FixationSource, Fixations, Interval, Project, Recording, RecordingPath } from "../api/types";
import type { Doubt, Level } from "./levels";
import { intervalsAt, midpointMs } from "./spans";

/** What the workspace has open. Removed AOIs are left out, so their labels and suggestions count as none. */
export type Scene = {
  project: Project;
  recording: Recording;
  path: RecordingPath;
  fixations: Fixations;
  count: number;
  aois: ReadonlyMap<number, Aoi>;
  source: FixationSource;
  intervals: Interval[];
  /** By position. They show no label and no suggestion, and take none. */
  excluded: ReadonlySet<number>;
};

/** What is drawn for a fixation: its label, or else its suggestion. */
export type Mark = { aoi: Aoi; level: Level | "label" | "automatic"; confidence?: number };
export type MarkAt = (position: number) => Mark | null;

export type Choice = { aoi: Aoi; confidence: number };
/** A visible suggestion in full. It has a second choice where the model is torn. */
export type Offer = { first: Choice; second: Choice | null; doubt: Doubt | null };

/** Whether the extraction has yet to reach this fixation. */
export function awaitsPicture({ recording, fixations }: Scene, position: number) {
  const isAhead = recording.state === "extracting" && position >= recording.extracted_count;
  return isAhead && typeof fixations.frames[position] === "number";
}

export function exclusionAt({ excluded, intervals, fixations }: Scene, position: number) {
  if (!excluded.has(position)) return undefined;
  return intervalsAt(intervals, midpointMs(fixations, position)).find(({ kind }) => kind === "exclusion");
}

export function fixationAt({ fixations }: Scene, position: number) {
  return {
    id: fixations.ids[position] ?? 0,
    vendorId: fixations.vendor_ids[position] ?? "",
    startMs: fixations.start_ms[position] ?? 0,
    endMs: fixations.end_ms[position] ?? 0,
    xPx: fixations.x_px[position] ?? 0,
    yPx: fixations.y_px[position] ?? 0,
    frame: fixations.frames[position] ?? null,
  };
}
