/** A run of fixations. The focus is the end that moves, and the one on screen. */
export type Selection = { anchor: number; focus: number };

export function single(position: number): Selection {
  return { anchor: position, focus: position };
}

export function moveTo(selection: Selection, position: number, count: number, extend = false): Selection {
  const focus = Math.max(0, Math.min(count - 1, position));
  return { anchor: extend ? selection.anchor : focus, focus };
}

export function bounds({ anchor, focus }: Selection) {
  return { first: Math.min(anchor, focus), last: Math.max(anchor, focus) };
}

export function isSelected(selection: Selection, position: number) {
  const { first, last } = bounds(selection);
  return first <= position && position <= last;
}

export function selectedPositions(selection: Selection) {
  const { first, last } = bounds(selection);
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
}

/** The first match after a position, going on from the start when the end is reached. */
export function findNext(after: number, count: number, matches: (position: number) => boolean) {
  for (let step = 1; step <= count; step++) {
    const position = (after + step) % count;
    if (matches(position)) return position;
  }
  return null;
}

/** The index of the last time that is not after `ms`, or 0. */
export function indexAtTime(timesMs: readonly number[], ms: number) {
  let [low, high] = [0, timesMs.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((timesMs[middle] ?? Infinity) <= ms) low = middle;
    else high = middle - 1;
  }
  return low;
}
