import createClient from "openapi-fetch";
import { create } from "zustand";
import { ApiError, NO_ANSWER } from "./errors";
import type { paths } from "./schema";
import type { RecordingPath } from "./types";

export const REQUEST_HEADERS = { "X-Requested-With": "gazenote" };
const DEADLINE_MS = 60_000;
const GATEWAY_STATUSES = [502, 504];

export const useConnection = create(() => ({ reachable: true, signedOut: false }));

export const api = createClient<paths>({
  headers: REQUEST_HEADERS,
  fetch: (request) => fetch(request, { signal: AbortSignal.any([request.signal, AbortSignal.timeout(DEADLINE_MS)]) }),
});

/** A request's data, or an ApiError with the server's message. */
export async function answer<Data>(request: Promise<{ data?: Data; error?: unknown; response: Response }>) {
  const result = await request.catch((error) => {
    // A request that we gave up ourselves says nothing about the server.
    if (error.name === "AbortError") throw error;
    return null;
  });
  const status = result?.response.status ?? NO_ANSWER;
  useConnection.setState({ reachable: status !== NO_ANSWER && !GATEWAY_STATUSES.includes(status) });
  if (status === 401) useConnection.setState({ signedOut: true });
  if (!result?.response.ok) throw new ApiError(status, (result?.error as { message?: string } | undefined)?.message);
  return result.data as Data;
}

/** Request options that send a file as it is. */
export function fileBody(file: File) {
  return { body: "", bodySerializer: () => file, headers: { "Content-Type": "application/octet-stream" } };
}

export function projectUrl(projectId: string) {
  return `/api/v1/projects/${projectId}`;
}

export function exampleUrl(projectId: string, exampleId: string) {
  return `${projectUrl(projectId)}/examples/${exampleId}`;
}

export function pictureUrl(path: RecordingPath, kind: "stills" | "crops", position: number, revision: number) {
  return `${recordingUrl(path)}/${kind}/${position}?revision=${revision}`;
}

export function recordingUrl(path: RecordingPath) {
  return `${projectUrl(path.project_id)}/recordings/${path.recording_id}`;
}
