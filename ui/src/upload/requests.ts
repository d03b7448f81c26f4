import { queryOptions } from "@tanstack/react-query";
import { answer, api } from "../api/client";
import { ApiError, isRefusal, NO_ANSWER } from "../api/errors";
import { inProject, topicKey } from "../api/queries";
import { sleep } from "../time";
import type { Sift } from "./sources";

export const UPLOADS = "/api/v1/projects/{project_id}/uploads";
export const UPLOAD = `${UPLOADS}/{upload_id}` as const;
export const FILE = `${UPLOAD}/files/{index}` as const;

const PATHS_PER_REQUEST = 10_000;
const RETRY_MS = 1000;
const MAX_ERRORS = 5;
const OUTAGES = [NO_ANSWER, 502, 503, 504];

export type UploadPath = { project_id: string; upload_id: string };
export type Persistently = <Data>(request: () => Promise<Data>) => Promise<Data>;

export const unfinishedQuery = (projectId: string) =>
  queryOptions({
    queryKey: [...topicKey(projectId, "everything"), "uploads"],
    queryFn: () => answer(api.GET(UPLOADS, inProject(projectId))),
  });

export function discardUpload(path: UploadPath) {
  return answer(api.DELETE(UPLOAD, { params: { path } }));
}

/** Asks again for as long as the server is away, since the user can see that and cancel. */
export function persisting(signal: AbortSignal, onOutage: (isAway: boolean) => void): Persistently {
  return async (request) => {
    for (let errors = 0; ; ) {
      signal.throwIfAborted();
      try {
        const data = await request();
        onOutage(false);
        return data;
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        if (!OUTAGES.includes(error.status) && (++errors === MAX_ERRORS || isRefusal(error))) throw error;
        onOutage(true);
        await sleep(RETRY_MS);
      }
    }
  };
}

/** The server knows which files are of use, so that the others count against no limit. */
export function sifting(projectId: string, persistently: Persistently): Sift {
  return async (items) => {
    const files: typeof items = [];
    const archives: typeof items = [];
    for (let start = 0; start < items.length; start += PATHS_PER_REQUEST) {
      const batch = items.slice(start, start + PATHS_PER_REQUEST);
      const body = { paths: batch.map((item) => item.path) };
      const wanted = await persistently(() => answer(api.POST(`${UPLOADS}/wanted`, { ...inProject(projectId), body })));
      files.push(...wanted.files.flatMap((index) => batch[index] ?? []));
      archives.push(...wanted.archives.flatMap((index) => batch[index] ?? []));
    }
    return { files, archives };
  };
}
