import { NOT_SEEN, REACTION_MS, useSeenSince } from "../labelling/seen";
import { useReview } from "./context";

/** Lets one key label a whole grid only once the person can have seen it. `shown` is null until it is drawn. */
export function useBulkGuard(shown: string | null) {
  const { showHint } = useReview();
  const seen = useSeenSince(shown);
  return function requireSeen() {
    const sinceMs = seen.current;
    if (sinceMs !== null && performance.now() - sinceMs >= REACTION_MS) return sinceMs;
    showHint(sinceMs === null ? NOT_SEEN : "These crops have only just come. Look them over, then press again.");
    return null;
  };
}
