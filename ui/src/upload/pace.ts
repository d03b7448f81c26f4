const WINDOW_MS = 10_000;

/** Is told of each piece that is sent, and gives the bytes a second of the last few seconds. */
export function speedometer() {
  const marks = [{ at: performance.now(), bytes: 0 }];
  let bytes = 0;
  return (sentBytes: number) => {
    const at = performance.now();
    bytes += sentBytes;
    marks.push({ at, bytes });
    while (marks.length > 2 && (marks[0]?.at ?? at) < at - WINDOW_MS) marks.shift();
    const [first = { at, bytes }] = marks;
    return (1000 * (bytes - first.bytes)) / Math.max(at - first.at, 1);
  };
}

export function formatBytes(bytes: number) {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(2)} GB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function formatPace(leftBytes: number, bytesPerS: number) {
  const leftS = leftBytes / bytesPerS;
  return `${formatBytes(bytesPerS)}/s, ${leftS < 90 ? `${Math.ceil(leftS)} s` : `${Math.round(leftS / 60)} min`} left`;
}
