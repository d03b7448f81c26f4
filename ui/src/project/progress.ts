import type { Recording } from "../api/types";

/** The fixations that are to be labelled, of a recording or a project. */
export function includedCount(counts: Pick<Recording, "fixation_count" | "excluded_count">) {
  return counts.fixation_count - counts.excluded_count;
}

export function canBeOpened({ state, extracted_count }: Recording) {
  return state === "ready" || (state === "extracting" && extracted_count > 0);
}
