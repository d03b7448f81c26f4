export const LEVELS = ["high", "medium", "low"] as const;
export type Level = (typeof LEVELS)[number];
export type Thresholds = { high: number; medium: number };

export const DEFAULT_TRUST = 50;
export const TRUST_STEP = 5;

/** High confidence starts at 95% with no trust, at 85% by default and at 50% with full trust. */
export function thresholdsFor(trust: number): Thresholds {
  const highPercent = Math.round(100 - 4.6 * 10.8 ** (trust / 100));
  return { high: highPercent / 100, medium: (highPercent - 25) / 100 };
}

export function levelOf(confidence: number, thresholds: Thresholds): Level {
  if (confidence >= thresholds.high) return "high";
  return confidence >= thresholds.medium ? "medium" : "low";
}
