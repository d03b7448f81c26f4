/** Lists the wanted files of one zip, within limits. `gazenote_extractor/zips.py` does the same for the command line. */
import { BlobReader, configure, type FileEntry, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { formatCount } from "../format";
import { asText, type Sift, type Source, SourceError, unreadable } from "./sources";

const MAX_ENTRIES = 200_000;
const MAX_DIRECTORY_BYTES = 300 * MAX_ENTRIES;
const MAX_FILE_GB = 200;
const MAX_UNPACKED_TB = 1;
const MAX_GROWTH = 200;
const ALWAYS_ALLOWED_BYTES = 2 ** 28;
const [STORED, DEFLATED] = [0, 8];
const UNPACK_IT = "Unpack it yourself, and import the folder.";

// The content security policy allows no worker from a blob, and the browser inflates by itself.
configure({ useWebWorkers: false });

/** What a zip and the zips in it have used of the limits. */
export type Tally = { zipBytes: number; entries: number; unpackedBytes: number };

export async function openZip(zip: Source, shown: string, folder: string, tally: Tally, sift: Sift) {
  const refusal = (cause: string) => new SourceError(`${shown} ${cause}`);
  const tooMany = refusal(`holds more than the limit of ${formatCount(MAX_ENTRIES)} files. Zip only the recordings.`);
  const listed: { path: string; entry: FileEntry }[] = [];
  let blob: Blob;
  try {
    blob = await zip.blob();
    const reader = new ZipReader(new BoundedReader(blob, tooMany), { checkCrc32: true });
    for await (const entry of reader.getEntriesGenerator({ filenameValidation: "tolerant" })) {
      if (++tally.entries > MAX_ENTRIES) throw tooMany;
      if (entry.directory || entry.filename.endsWith("\\")) continue;
      const path = safePath(entry.filename);
      if (path === null) throw refusal(`is refused: '${entry.filename}' in it points outside its folder.`);
      listed.push({ path, entry });
    }
  } catch (error) {
    throw error instanceof SourceError ? error : unreadable({ path: zip.path, archive: shown });
  }

  const { files, archives } = await sift(listed);
  const seen = new Set<string>();
  for (const { path, entry } of [...files, ...archives]) {
    const problem = seen.has(path) ? "is in it twice" : problemOf(entry);
    if (problem) throw refusal(`cannot be used: '${path}' ${problem}. ${UNPACK_IT}`);
    seen.add(path);
    tally.unpackedBytes += entry.uncompressedSize;
  }
  if (tally.unpackedBytes > MAX_UNPACKED_TB * 2 ** 40)
    throw refusal(`unpacks to more than the limit of ${MAX_UNPACKED_TB} TB. Split it.`);
  if (tally.unpackedBytes > Math.max(ALWAYS_ALLOWED_BYTES, MAX_GROWTH * tally.zipBytes))
    throw refusal(`unpacks to more than ${MAX_GROWTH} times its size, as no recording does.`);

  const toSource = ({ path, entry }: (typeof listed)[number]) => fromEntry(blob, entry, `${folder}/${path}`, shown);
  return { files: files.map(toSource), archives: archives.map(toSource) };
}

/** The whole list of entries is read at once, before anything can be counted. */
class BoundedReader extends BlobReader {
  readonly refusal: Error;

  constructor(blob: Blob, refusal: Error) {
    super(blob);
    this.refusal = refusal;
  }

  override readUint8Array(offset: number, length: number) {
    return length > MAX_DIRECTORY_BYTES ? Promise.reject(this.refusal) : super.readUint8Array(offset, length);
  }
}

/** Some of Windows' tools part folders with backslashes. */
function safePath(name: string) {
  const parts = name.split(/[/\\]/);
  if (/^([/\\]|[a-z]:)/i.test(name) || parts.includes("..")) return null;
  return asText(parts.filter((part) => part !== "" && part !== ".").join("/"));
}

function problemOf(entry: FileEntry) {
  if (entry.symlink) return "is a link, not a file";
  if (entry.encrypted) return "is encrypted";
  if (![STORED, DEFLATED].includes(entry.compressionMethod))
    return "is compressed in a way that gazenote cannot read, such as Windows' Deflate64 for large files";
  if (entry.uncompressedSize > MAX_FILE_GB * 2 ** 30)
    return `is larger than the limit of ${MAX_FILE_GB} GB for one file`;
  return null;
}

function fromEntry(zip: Blob, entry: FileEntry, path: string, archive: string): Source {
  function stream() {
    let fail = (_: unknown) => {};
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
      start: (controller) => {
        fail = (error) => controller.error(error);
      },
    });
    // Closing waits for the verdict on the checksum.
    entry
      .getData(writable, { preventClose: true })
      .then(() => writable.close())
      .catch(fail);
    return readable;
  }

  async function blob() {
    if (entry.compressionMethod !== STORED) return new Response(stream()).blob();
    await entry.getData(new WritableStream(), { checkOverlappingEntryOnly: true }); // reads only its header
    const start = entry.localDirectory?.dataOffset ?? 0;
    return zip.slice(start, start + entry.uncompressedSize);
  }

  return { path, size: entry.uncompressedSize, archive, stream, blob };
}
