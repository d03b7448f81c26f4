import { buf as crc32 } from "crc-32";
import type { Persistently } from "./requests";
import { blocksOf, type Source, unreadable } from "./sources";

// A piece is sized to take about a second, which is all that a break can cost.
const SMALLEST_PIECE = 2 ** 16;
const FIRST_PIECE = 2 ** 20;
const LARGEST_PIECE = 2 ** 23;
const PIECE_MS = 1000;

export type Line = {
  put(piece: Blob, query: { offset: number; crc32: number }): Promise<unknown>;
  persistently: Persistently;
  advance(bytes: number, wasSent: boolean): void;
  signal: AbortSignal;
};

/** What has arrived before is only read for the checksum, by which the server knows that the file is the same. */
export async function sendFile(source: Source, receivedBytes: number, { put, persistently, advance, signal }: Line) {
  let offset = 0;
  let checksum = 0;
  let pieceBytes = FIRST_PIECE;

  async function sendStartOf(bytes: Uint8Array<ArrayBuffer>) {
    const [piece, tried, began] = [bytes.subarray(0, pieceBytes), pieceBytes, performance.now()];
    const next = crc32(piece, checksum);
    pieceBytes = Math.max(SMALLEST_PIECE, tried / 2);
    await put(await bodyOf(source, offset, piece), { offset, crc32: next >>> 0 });
    const tookMs = performance.now() - began;
    if (tookMs < 2 * PIECE_MS) pieceBytes = Math.min(LARGEST_PIECE, tookMs < PIECE_MS ? 2 * tried : tried);
    [offset, checksum] = [offset + piece.length, next];
    advance(piece.length, true);
    return bytes.subarray(piece.length);
  }

  for await (const block of blocksOf(source, LARGEST_PIECE)) {
    signal.throwIfAborted();
    const known = block.subarray(0, Math.max(0, receivedBytes - offset));
    [offset, checksum] = [offset + known.length, crc32(known, checksum)];
    advance(known.length, false);
    let rest = block.subarray(known.length);
    while (rest.length > 0) rest = await persistently(() => sendStartOf(rest));
  }
  if (receivedBytes === source.size) await persistently(() => sendStartOf(new Uint8Array()));
}

async function bodyOf(source: Source, offset: number, piece: Uint8Array<ArrayBuffer>) {
  const body = source.file?.slice(offset, offset + piece.length) ?? new Blob([piece]);
  // A request with a file that has changed fails just as if the server were away.
  await body
    .slice(0, 1)
    .text()
    .catch(() => Promise.reject(unreadable(source)));
  return body;
}
