import { create } from "zustand";
import { refresh } from "../api/cache";
import { answer, api, projectUrl, REQUEST_HEADERS } from "../api/client";
import { ApiError, isRefusal, NO_ANSWER } from "../api/errors";
import { topicKey } from "../api/queries";
import type { Upload } from "../api/types";
import { toast } from "../components/Toasts";
import { countOf } from "../format";
import { sleep } from "../time";

const UPLOADS = "/api/v1/projects/{project_id}/uploads";
const POLL_MS = 500;
const RETRY_MS = 2000;
const MAX_ATTEMPTS = 15;

export type ChosenFile = { file: File; path: string };
export type Transfer = {
  id: number;
  projectId: string;
  title: string;
  sentBytes: number;
  totalBytes: number;
  scanning: boolean;
  cancel(): void;
};

/** Kept outside the page, so that an upload goes on while the user labels. */
export const useTransfers = create<{ transfers: Transfer[] }>(() => ({ transfers: [] }));

addEventListener("beforeunload", (event) => {
  if (useTransfers.getState().transfers.some((transfer) => !transfer.scanning)) event.preventDefault();
});

let transferCount = 0;

export async function uploadRecordings(projectId: string, chosen: ChosenFile[]) {
  if (chosen.length === 0) return toast("There are no files in what you chose.", "error");
  const id = ++transferCount;
  const stop = new AbortController();
  const roots = new Set(chosen.map(({ path }) => path.split("/")[0]));
  const title = roots.size === 1 ? [...roots].join() : countOf(chosen.length, "file");
  const transfer = { id, projectId, title, sentBytes: 0, totalBytes: 0, scanning: false, cancel: () => stop.abort() };
  const report = (progress: Partial<Transfer>) =>
    useTransfers.setState(({ transfers }) => ({
      transfers: transfers.map((other) => (other.id === id ? { ...other, ...progress } : other)),
    }));

  useTransfers.setState(({ transfers }) => ({ transfers: [...transfers, transfer] }));
  try {
    const { outcomes } = await send(projectId, chosen, stop.signal, report);
    const duplicateCount = outcomes.filter((outcome) => outcome.duplicate).length;
    if (duplicateCount > 0) toast(`The project already had ${countOf(duplicateCount, "recording")} of this upload.`);
    await refresh(topicKey(projectId, "everything"));
  } catch (error) {
    if (!stop.signal.aborted) toast(`${title} was not uploaded. ${(error as Error).message}`, "error");
  }
  useTransfers.setState(({ transfers }) => ({ transfers: transfers.filter((other) => other.id !== id) }));
}

async function send(
  project_id: string,
  chosen: ChosenFile[],
  signal: AbortSignal,
  report: (progress: Partial<Transfer>) => void,
) {
  const files = chosen.map(({ file, path }) => ({ path, size: file.size }));
  let upload: Upload = await answer(api.POST(UPLOADS, { params: { path: { project_id } }, body: { files } }));
  const at = { params: { path: { project_id, upload_id: upload.id } } };
  try {
    const wanted = upload.wanted.flatMap((index) => (chosen[index] ? [{ index, file: chosen[index].file }] : []));
    report({ totalBytes: wanted.reduce((sum, { file }) => sum + file.size, 0) });
    let doneBytes = 0;
    for (const { index, file } of wanted) {
      const url = `${projectUrl(project_id)}/uploads/${upload.id}/files/${index}`;
      await persistently(() => putFile(url, file, signal, (bytes) => report({ sentBytes: doneBytes + bytes })), signal);
      doneBytes += file.size;
    }
    upload = await persistently(() => answer(api.POST(`${UPLOADS}/{upload_id}/finish`, at)), signal);
  } catch (error) {
    // The first error is the one worth telling.
    await api.DELETE(`${UPLOADS}/{upload_id}`, at).catch(() => {});
    throw error;
  }
  report({ scanning: true });
  while (upload.state !== "done") {
    await sleep(POLL_MS);
    upload = await persistently(() => answer(api.GET(`${UPLOADS}/{upload_id}`, at)), signal);
  }
  return upload;
}

/** Outlasts a restart of the server. */
async function persistently<Data>(request: () => Promise<Data>, signal: AbortSignal) {
  for (let attempt = 1; ; attempt++) {
    signal.throwIfAborted();
    try {
      return await request();
    } catch (error) {
      if (signal.aborted || isRefusal(error) || attempt === MAX_ATTEMPTS) throw error;
      await sleep(RETRY_MS);
    }
  }
}

/** fetch cannot tell how much it has sent. */
function putFile(url: string, file: File, signal: AbortSignal, onProgress: (bytes: number) => void) {
  return new Promise<void>((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("PUT", url);
    request.responseType = "json";
    for (const [name, value] of Object.entries(REQUEST_HEADERS)) request.setRequestHeader(name, value);
    request.upload.onprogress = (event) => onProgress(event.loaded);
    request.onloadend = () => {
      if (request.status !== NO_ANSWER && request.status < 300) resolve();
      else reject(new ApiError(request.status, request.response?.message));
    };
    signal.onabort = () => request.abort();
    request.send(file);
  });
}
