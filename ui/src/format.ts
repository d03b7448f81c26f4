const numbers = new Intl.NumberFormat("en");

export function formatCount(count: number) {
  return numbers.format(count);
}

export function countOf(count: number, noun: string) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Rounds down, so that 100% always means all. */
export function formatShare(share: number) {
  return `${Math.floor(share * 100 + 1e-9)}%`;
}

/** Minutes and seconds, such as 12:03.25. */
export function formatTime(ms: number, decimals = 0) {
  const seconds = Number((Math.max(ms, 0) / 1000).toFixed(decimals));
  return `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0")}`;
}
