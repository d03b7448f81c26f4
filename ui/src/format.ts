const numbers = new Intl.NumberFormat("en");
const lists = new Intl.ListFormat("en-GB");

export function formatCount(count: number) {
  return numbers.format(count);
}

export function countOf(count: number, noun: string) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** The first few names, and how many more there are. */
export function listSome(names: string[], most: number) {
  const more = names.length - most;
  return lists.format(more > 1 ? [...names.slice(0, most), `${formatCount(more)} more`] : names);
}

/** Rounds down, so that 100% always means all. */
export function formatShare(share: number) {
  return `${Math.floor(share * 100 + 1e-9)}%`;
}

/** To a tenth, for targets and bounds. It rounds down too, so that nothing seems to reach a target that it misses. */
export function formatFineShare(share: number) {
  return `${Math.floor(share * 1000 + 1e-6) / 10}%`;
}

/** To the nearest tenth, as the server's sentences give it. */
export function formatNearestShare(share: number) {
  return `${Number((share * 100).toFixed(1))}%`;
}

/** Follows a count of labels. */
export function automaticNote(automaticCount: number) {
  return automaticCount > 0 ? ` (${formatCount(automaticCount)} automatic)` : "";
}

export function excludedNote(excludedCount: number) {
  return excludedCount > 0 ? ` · ${formatCount(excludedCount)} excluded` : "";
}

/** For a confidence or an expected accuracy, which is never a certainty. */
export function formatChance(chance: number) {
  return `${Math.min(99, Math.floor(chance * 100 + 1e-4))}%`;
}

/** Minutes and seconds, such as 12:03.25. */
export function formatTime(ms: number, decimals = 0) {
  const seconds = Number((Math.max(ms, 0) / 1000).toFixed(decimals));
  return `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0")}`;
}

/** Milliseconds from a time as it is typed: 83.5, 1:23,5 or 0:01:23.5. Null for anything else. */
export function parseTime(text: string) {
  const typed = text.trim().replace(",", ".");
  if (!/^\d+(:[0-5]?\d){0,2}(\.\d*)?$/.test(typed)) return null;
  return Math.round(1e6 * typed.split(":").reduce((seconds, part) => 60 * seconds + Number(part), 0)) / 1000;
}
