import type { QueueItem, Step } from "../api/types";

export const STEPS: Record<Step, { title: string; advice: string }> = {
  groups: { title: "Groups", advice: "Name groups of similar crops" },
  teach: { title: "Teach", advice: "Teach the model" },
  sweep: { title: "Sweep", advice: "Sweep the unsure suggestions" },
  protect: { title: "Protect", advice: "Protect the metrics" },
  check: { title: "Check", advice: "Check, then accept the rest" },
  finish: { title: "Finish", advice: "Label what is left" },
};

export const REASONS: Record<QueueItem["reason"], { title: string; detail: string }> = {
  unseen: { title: "No suggestion yet", detail: "Drawn at random, to give the model a start." },
  uncertain: { title: "The model is unsure", detail: "Your answer helps with others like it." },
  spot_check: { title: "A spot check", detail: "Drawn at random, to find unnoticed errors." },
  rare_aoi: { title: "Perhaps a rare AOI", detail: "The model has few examples of it." },
  unseen_participant: { title: "A new participant", detail: "Few of this person’s fixations have a label." },
  first_hit: { title: "A first hit", detail: "An AOI’s time to first fixation hangs on it." },
  lone_visit: { title: "A one-fixation visit", detail: "If it is wrong, it adds a visit that never was." },
  suspected_slip: { title: "A suspected slip", detail: "The model doubts the label that it has." },
};
