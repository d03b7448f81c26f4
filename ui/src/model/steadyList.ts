/**
 * The list after a new one has come, such that a click meant for one item does not land on another: items keep their
 * order, those that the user has dealt with keep their place too, and new ones go to the end.
 */
export function steadyList<Item>(
  shown: Item[],
  fresh: Item[],
  keyOf: (item: Item) => string,
  isDealtWith: (key: string) => boolean,
) {
  const unplaced = new Map(fresh.map((item) => [keyOf(item), item]));
  const staying = shown.flatMap((item) => {
    const key = keyOf(item);
    const kept = isDealtWith(key) ? item : unplaced.get(key);
    unplaced.delete(key);
    return kept === undefined ? [] : [kept];
  });
  return [...staying, ...unplaced.values()];
}
