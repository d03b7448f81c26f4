import { Ban, CircleCheck, CircleX, Eye, TriangleAlert, Undo2 } from "lucide-react";
import type { Check } from "../../api/types";

const STATES = {
  first_look: { Icon: Eye, text: "First look", tone: "plain" },
  second_look: { Icon: Eye, text: "Second look", tone: "plain" },
  passed: { Icon: CircleCheck, text: "Passed", tone: "good" },
  failed: { Icon: CircleX, text: "Not passed", tone: "bad" },
  cancelled: { Icon: Ban, text: "Cancelled", tone: "plain" },
  withdrawn: { Icon: Undo2, text: "Withdrawn", tone: "plain" },
};

/** A stale check never looks like one that holds. */
export function standingOf({ state, stale }: Check) {
  return stale ? { Icon: TriangleAlert, text: `${STATES[state].text}, now stale`, tone: "weak" } : STATES[state];
}

export function lookOf({ state }: Check) {
  return state === "first_look" ? 1 : state === "second_look" ? 2 : null;
}
