import { useLayoutEffect, useRef } from "react";

/** A key pressed sooner than this after something changed on screen was meant for what was there before. */
export const REACTION_MS = 600;

/** Nobody names a new picture sooner than this, so such a key is a double press or a stray finger. */
export const GLANCE_MS = 200;

export const NOT_SEEN = "Not labelled: the picture was not on screen yet.";

const MAX_DECISION_MS = 2 ** 31 - 1;

/** When what `shown` stands for was first painted. Null until then, which is a frame later than it is rendered. */
export function useSeenSince(shown: number | string | null) {
  const seen = useRef<number | null>(null);
  useLayoutEffect(() => {
    seen.current = null;
    if (shown === null) return;
    const frame = requestAnimationFrame(() => {
      seen.current = performance.now();
    });
    return () => cancelAnimationFrame(frame);
  }, [shown]);
  return seen;
}

export function decisionMs(seenSinceMs: number) {
  return Math.min(Math.round(performance.now() - seenSinceMs), MAX_DECISION_MS);
}
