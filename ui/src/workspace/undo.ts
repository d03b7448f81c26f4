import { type Change, popStanding } from "../writes/entry";
import type { LabelColumn } from "./labels";

/** A write that can be taken back: the labels that it gave and, in the same order, those that it replaced. */
export type Step = { key: string; changes: Change[]; replaced: Change[] };
export type Direction = "undo" | "redo";

export function makeStep(key: string, changes: Change[], labels: LabelColumn): Step {
  return { key, changes, replaced: changes.map(({ position }) => ({ position, label: labels[position] ?? null })) };
}

/** To redo is to undo an undo, so both directions are stacks of steps. */
export class UndoHistory {
  readonly #steps: Record<Direction, Step[]> = { undo: [], redo: [] };
  readonly #wasRefused: (key: string) => boolean;

  constructor(wasRefused: (key: string) => boolean) {
    this.#wasRefused = wasRefused;
  }

  record(step: Step) {
    this.#steps.undo.push(step);
    this.#steps.redo = [];
  }

  has(direction: Direction) {
    return this.#steps[direction].some((step) => !this.#wasRefused(step.key));
  }

  /** The write that takes back the latest step. Like the server, it leaves labels that have changed since. */
  reverse(direction: Direction, key: string, labels: LabelColumn) {
    const last = popStanding(this.#steps[direction], this.#wasRefused);
    if (!last) return null;
    const given = last.changes;
    const changes = last.replaced.filter(
      ({ position }, index) => labels[position]?.aoiId === given[index]?.label?.aoiId,
    );
    if (changes.length > 0) this.#steps[direction === "undo" ? "redo" : "undo"].push(makeStep(key, changes, labels));
    return { undoes: last.key, changes };
  }
}
