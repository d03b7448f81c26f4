import type { Aoi } from "../api/types";

export const LEVELS = ["high", "medium", "low"] as const;
export type Level = (typeof LEVELS)[number];

/** The ends of the trust slider, as the confidence from which a suggestion is green. */
export const GREEN_RANGE = { min: 0.5, max: 0.99 };
export const NEVER_GREEN = 1;
const YELLOW_WIDTH = 0.25;

/** Confidences travel as 32-bit floats, in which 0.9 is a little under 0.9. */
const reaches = (confidence: number, threshold: number) => confidence >= threshold - 1e-6;

type Rated = { confidence: number; reliable: boolean };
type Thresholded = Pick<Aoi, "green_from">;

/** What keeps a confident suggestion from being green. */
export type Doubt = "unreliable" | "never" | "ownThreshold";

export function withinGreenRange(greenFrom: number) {
  return Math.max(GREEN_RANGE.min, Math.min(GREEN_RANGE.max, Math.round(greenFrom * 100) / 100));
}

/** `greenFrom` is the trust slider's threshold, which an AOI's own replaces. */
export function levelOf({ confidence, reliable }: Rated, aoi: Thresholded, greenFrom: number): Level {
  const threshold = aoi.green_from ?? greenFrom;
  if (reliable && threshold < NEVER_GREEN && reaches(confidence, threshold)) return "high";
  return reaches(confidence, greenFrom - YELLOW_WIDTH) ? "medium" : "low";
}

export function doubtAbout(suggestion: Rated, aoi: Thresholded, greenFrom: number): Doubt | null {
  const isConfident = reaches(suggestion.confidence, Math.min(greenFrom, aoi.green_from ?? greenFrom));
  if (!isConfident || levelOf(suggestion, aoi, greenFrom) === "high") return null;
  if (aoi.green_from === NEVER_GREEN) return "never";
  return suggestion.reliable ? "ownThreshold" : "unreliable";
}

/**
 * As a confidence is a probability, the sum of some is how many of those suggestions to expect right.
 * That takes a model that has passed a test, which one with only example images or a few labels has not.
 */
export type Tally = Record<Level, { count: number; expectedRight: number }> & { isProven: boolean };

export function tally(suggestions: readonly (Rated | null)[], levelAt: (position: number) => Level | null) {
  const isProven = suggestions.some((suggestion) => suggestion?.reliable);
  const none = { count: 0, expectedRight: 0 };
  const byLevel: Tally = { high: { ...none }, medium: { ...none }, low: { ...none }, isProven };
  for (let position = 0; position < suggestions.length; position++) {
    const level = levelAt(position);
    if (!level) continue;
    const sums = byLevel[level];
    sums.count++;
    sums.expectedRight += suggestions[position]?.confidence ?? 0;
  }
  return byLevel;
}
