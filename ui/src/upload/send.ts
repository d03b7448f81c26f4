import pMap from "p-map";
import { answer, api } from "../api/client";
import { ApiError } from "../api/errors";
import { inProject } from "../api/queries";
import { sendFile } from "./pieces";
import { FILE, type Persistently, UPLOAD, UPLOADS, type UploadPath } from "./requests";
import { type Source, SourceError } from "./sources";

// All tabs share six connections, and labelling needs some.
const FILES_AT_ONCE = 3;
const OF_OTHER_CONTENT = [404, 409];

export type Sending = {
  projectId: string;
  signal: AbortSignal;
  persistently: Persistently;
  onStart(uploadId: string, totalBytes: number): void;
  advance(bytes: number, wasSent: boolean): void;
  onProblem(message: string): void;
};

/** Goes on from an earlier upload of the same files. Null if no file could be read. */
export function sendAll(sources: Source[], sending: Sending) {
  return attempt(sources, sending, true).catch((error) => {
    if (error instanceof ApiError && OF_OTHER_CONTENT.includes(error.status)) return attempt(sources, sending, false);
    throw error;
  });
}

async function attempt(sources: Source[], sending: Sending, resume: boolean) {
  const { projectId, persistently } = sending;
  const body = { files: sources.map(({ path, size }) => ({ path, size })), resume };
  const upload = await persistently(() => answer(api.POST(UPLOADS, { ...inProject(projectId), body })));
  const path = { project_id: projectId, upload_id: upload.id };
  const files = sources.flatMap((source, index) => {
    const receivedBytes = upload.received[index];
    return receivedBytes === undefined ? [] : [{ source, index, receivedBytes }];
  });
  const totalBytes = files.reduce((sum, { source }) => sum + source.size, 0);
  sending.onStart(upload.id, totalBytes);

  const damagedZips = await sendFiles(files, path, sending);
  const leftOut = files.filter(({ source }) => damagedZips.has(source.archive));
  if (leftOut.length > 0 && leftOut.length === files.length) return null;
  for (const { index } of leftOut)
    await persistently(() => answer(api.DELETE(FILE, { params: { path: { ...path, index } } })));
  return persistently(() => answer(api.POST(`${UPLOAD}/finish`, { params: { path } })));
}

type WantedFile = { source: Source; index: number; receivedBytes: number };

/** Returns the zips that turned out to be damaged. */
async function sendFiles(files: WantedFile[], path: UploadPath, sending: Sending) {
  const damagedZips = new Set<string | undefined>();
  const stop = new AbortController();
  const signal = AbortSignal.any([sending.signal, stop.signal]);

  async function send({ source, index, receivedBytes }: WantedFile) {
    if (damagedZips.has(source.archive)) return;
    try {
      await sendFile(source, receivedBytes, {
        ...sending,
        signal,
        put: (piece, query) =>
          answer(
            api.PATCH(FILE, {
              params: { path: { ...path, index }, query },
              body: "",
              bodySerializer: () => piece,
              headers: { "Content-Type": "application/octet-stream" },
              signal,
            }),
          ),
      });
    } catch (error) {
      if (!(error instanceof SourceError && source.archive)) throw error;
      damagedZips.add(source.archive);
      sending.onProblem(error.message);
    }
  }

  await pMap(files, send, { concurrency: FILES_AT_ONCE, signal: sending.signal }).finally(() => stop.abort());
  return damagedZips;
}
