/** A file to upload, from the disk or from a zip. */
export type Source = {
  path: string;
  size: number;
  /** The zip that it is in, as the user knows it. */
  archive?: string;
  /** A browser sends a part of a file on the disk without copying it. */
  file?: File;
  stream(): ReadableStream<Uint8Array>;
  /** The same bytes, for reading them in any order. */
  blob(): Promise<Blob>;
};

/** Picks the files that are worth sending, and the zips that are worth opening. */
export type Sift = <Item extends { path: string }>(items: Item[]) => Promise<{ files: Item[]; archives: Item[] }>;

/** Something on the user's side that cannot be used. The message names it. */
export class SourceError extends Error {}

export function fromFile(file: File, path: string): Source {
  return { path: asText(path), size: file.size, file, stream: () => file.stream(), blob: async () => file };
}

/** The server takes no control characters in a path. */
export function asText(path: string) {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
  return path.replace(/[\x00-\x1f]|\p{Surrogate}/gu, "\uFFFD");
}

export function unreadable({ path, archive }: Pick<Source, "path" | "archive">) {
  return new SourceError(
    archive
      ? `${archive} is damaged, incomplete or not a zip. Copy or download it again.`
      : `${path} cannot be read. It may have been changed or moved since you chose it.`,
  );
}

/** The content in blocks that all share one buffer, so that a large file needs no more memory than a small one. */
export async function* blocksOf(source: Source, blockBytes: number) {
  const buffer = new Uint8Array(Math.min(blockBytes, source.size));
  const reader = source.stream().getReader();
  let filled = 0;
  let readBytes = 0;
  try {
    for (;;) {
      const { value, done } = await reader.read().catch(() => Promise.reject(unreadable(source)));
      if (done) break;
      readBytes += value.length;
      if (readBytes > source.size) throw unreadable(source);
      for (let rest = value; rest.length > 0; ) {
        if (filled === buffer.length) {
          yield buffer;
          filled = 0;
        }
        const taken = rest.subarray(0, buffer.length - filled);
        buffer.set(taken, filled);
        filled += taken.length;
        rest = rest.subarray(taken.length);
      }
    }
    if (readBytes < source.size) throw unreadable(source);
    yield buffer.subarray(0, filled);
  } finally {
    reader.cancel().catch(() => {});
  }
}
