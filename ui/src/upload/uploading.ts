import { create } from "zustand";
import { refresh } from "../api/cache";
import { answer, api } from "../api/client";
import { topicKey } from "../api/queries";
import type { Upload } from "../api/types";
import { toast } from "../components/Toasts";
import { countOf } from "../format";
import { sleep } from "../time";
import { gather } from "./gather";
import { speedometer } from "./pace";
import { discardUpload, type Persistently, persisting, sifting, UPLOAD } from "./requests";
import { sendAll } from "./send";
import type { Source } from "./sources";

const POLL_MS = 500;
const REDRAW_MS = 200;

export type Transfer = {
  id: number;
  projectId: string;
  uploadId?: string;
  title: string;
  stage: "opening" | "comparing" | "sending" | "reading";
  isServerAway: boolean;
  doneBytes: number;
  totalBytes: number;
  bytesPerS: number;
  readCount: number;
  cancel(): void;
};

/** Kept outside the page, so that an upload goes on while the user labels. Problems stay until they are dismissed. */
export const useTransfers = create(() => ({
  transfers: [] as Transfer[],
  problems: [] as { projectId: string; message: string }[],
}));

addEventListener("beforeunload", (event) => {
  if (useTransfers.getState().transfers.some(({ stage }) => stage !== "reading")) event.preventDefault();
});

export function dismissProblem(message: string) {
  useTransfers.setState(({ problems }) => ({ problems: problems.filter((other) => other.message !== message) }));
}

function noteProblem(projectId: string, message: string) {
  dismissProblem(message);
  useTransfers.setState(({ problems }) => ({ problems: [...problems, { projectId, message }] }));
}

const running = new Set<Transfer>();
let transferCount = 0;

function redraw() {
  useTransfers.setState({ transfers: [...running].map((transfer) => ({ ...transfer })) });
}

export async function uploadRecordings(projectId: string, chosen: Source[]) {
  if (chosen.length === 0) return toast("There are no files in what you chose.", "error");
  const stop = new AbortController();
  const roots = new Set(chosen.map(({ path }) => path.split("/")[0]));
  const transfer: Transfer = {
    id: ++transferCount,
    projectId,
    title: roots.size === 1 ? [...roots].join() : countOf(chosen.length, "file"),
    stage: "opening",
    isServerAway: false,
    doneBytes: 0,
    totalBytes: 0,
    bytesPerS: 0,
    readCount: 0,
    cancel: () => stop.abort(),
  };
  running.add(transfer);
  redraw();
  const redrawing = setInterval(redraw, REDRAW_MS);
  try {
    await run(transfer, chosen, stop.signal);
  } catch (error) {
    if (!stop.signal.aborted) toast(`${transfer.title} was not uploaded. ${(error as Error).message}`, "error");
    else if (transfer.readCount > 0) toast("Cancelled. Recordings that had been read already stay in the project.");
    if (stop.signal.aborted) await discard(transfer);
  }
  clearInterval(redrawing);
  // While the server is away, a refresh does not end.
  await Promise.race([refresh(topicKey(projectId, "everything")), sleep(POLL_MS)]);
  running.delete(transfer);
  redraw();
}

async function run(transfer: Transfer, chosen: Source[], signal: AbortSignal) {
  const { projectId } = transfer;
  const onProblem = (message: string) => noteProblem(projectId, message);
  const persistently = persisting(signal, (isServerAway) => Object.assign(transfer, { isServerAway }));
  const { sources, problems } = await gather(chosen, sifting(projectId, persistently));
  problems.forEach(onProblem);
  if (sources.length === 0) {
    if (problems.length === 0)
      onProblem(`No recording was found in ${transfer.title}: it has no video, and no file of a tracker.`);
    return;
  }
  const measure = speedometer();
  const upload = await sendAll(sources, {
    projectId,
    signal,
    persistently,
    onProblem,
    onStart: (uploadId, totalBytes) =>
      Object.assign(transfer, { uploadId, totalBytes, doneBytes: 0, stage: "sending" }),
    advance: (bytes, wasSent) => {
      if (bytes === 0) return;
      transfer.doneBytes += bytes;
      transfer.stage = wasSent ? "sending" : "comparing";
      if (wasSent) transfer.bytesPerS = measure(bytes);
    },
  });
  await (upload ? followReading(transfer, upload, persistently) : discard(transfer));
}

async function followReading(transfer: Transfer, upload: Upload, persistently: Persistently) {
  const path = { project_id: transfer.projectId, upload_id: upload.id };
  transfer.stage = "reading";
  while (upload.state !== "done") {
    await sleep(POLL_MS);
    upload = await persistently(() => answer(api.GET(UPLOAD, { params: { path } })));
    transfer.readCount = upload.outcomes.length;
  }
  const duplicateCount = upload.outcomes.filter((outcome) => outcome.duplicate).length;
  if (duplicateCount > 0) toast(`The project already had ${countOf(duplicateCount, "recording")} of this upload.`);
}

/** If this fails, the upload is done by now, or the page lists it as unfinished. */
async function discard({ projectId, uploadId }: Transfer) {
  if (uploadId) await discardUpload({ project_id: projectId, upload_id: uploadId }).catch(() => {});
}
