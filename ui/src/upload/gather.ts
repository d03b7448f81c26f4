import { type Sift, type Source, SourceError } from "./sources";
import type { Tally } from "./zips";

/** The wanted files among those chosen and in their zips. A zip counts as a folder of its name. */
export async function gather(chosen: Source[], sift: Sift) {
  const sources: Source[] = [];
  const problems: string[] = [];

  async function take(found: Awaited<ReturnType<typeof sift<Source>>>, nameOf: Namer, depth: number, outer?: Tally) {
    for (const file of found.files) sources.push(file);
    const taken = withFolders(found.files);
    for (const zip of found.archives) {
      const shown = nameOf(zip);
      if (depth === 2) {
        problems.push(`${shown} is a zip in a zip in a zip. Unpack the outer one first.`);
        continue;
      }
      // It keeps its suffix where something has the name, as it does once the user has unpacked it too.
      const stem = zip.path.slice(0, -".zip".length);
      const folder = taken.has(stem) ? zip.path : stem;
      taken.add(folder);
      const tally = outer ?? { zipBytes: zip.size, entries: 0, unpackedBytes: 0 };
      try {
        const { openZip } = await import("./zips");
        const inside = await openZip(zip, shown, folder, tally, sift);
        await take(inside, (inner) => shown + inner.path.slice(folder.length), depth + 1, tally);
      } catch (error) {
        if (!(error instanceof SourceError)) throw error;
        problems.push(error.message);
      }
    }
  }

  await take(await sift(chosen), (zip) => zip.path, 0);
  // The same files must give the same listing, for an upload to be resumed.
  return { sources: sources.sort((a, b) => (a.path < b.path ? -1 : 1)), problems };
}

type Namer = (zip: Source) => string;

function withFolders(files: Source[]) {
  const prefixes = (parts: string[]) => parts.map((_, index) => parts.slice(0, index + 1).join("/"));
  return new Set(files.flatMap(({ path }) => prefixes(path.split("/"))));
}
