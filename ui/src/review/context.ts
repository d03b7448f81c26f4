import { createContext, use } from "react";
import type { Aoi, Check, Project, Recording, Review, Step } from "../api/types";

/** What every step has at hand. Removed AOIs are left out. */
export type ReviewScene = {
  project: Project;
  aois: ReadonlyMap<number, Aoi>;
  recordings: Recording[];
  review: Review;
  /** Newest first. */
  checks: Check[];
  /** Changes when a recording gets another revision, which outdates the fixations and pictures that a step holds. */
  revisions: string;
  step: Step;
  hint: string | undefined;
  showHint(text: string | null): void;
};

export const ReviewContext = createContext<ReviewScene | null>(null);

export function useReview() {
  const scene = use(ReviewContext);
  if (!scene) throw new Error("useReview needs a ReviewPage above it");
  return scene;
}
