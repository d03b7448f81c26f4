/** Items whose name holds every typed word. An exact name comes first, then names that start with the text. */
export function matchNames<Item>(items: Item[], nameOf: (item: Item) => string, text: string) {
  const typed = text.toLowerCase();
  const lowered = (item: Item) => nameOf(item).toLowerCase();
  const rank = (item: Item) => (lowered(item) === typed ? 0 : lowered(item).startsWith(typed) ? 1 : 2);
  return items
    .filter((item) => typed.split(" ").every((word) => lowered(item).includes(word)))
    .sort((a, b) => rank(a) - rank(b));
}
