export function sleep(ms: number) {
  return new Promise<void>((resolve) => setTimeout(resolve, ms));
}

let moments = 0;

/** A number that grows with each call. Unlike the clock, it never gives two events the same place. */
export function nextMoment() {
  return ++moments;
}
