import { queryOptions } from "@tanstack/react-query";
import { v4 as randomName } from "uuid";
import { answer, api, pictureUrl } from "../api/client";
import { refreshingAfter } from "../api/notices";
import { COSTLY, inProject, reviewKey, topicKey } from "../api/queries";
import type { NamedFixation, NewCheck } from "../api/types";
import { sleep } from "../time";

const PROJECT = "/api/v1/projects/{project_id}";
const CHECK = `${PROJECT}/checks/{number}` as const;
const FIT_POLL_MS = 500;
const EMPTY_POLL_MS = 4000;

const atCheck = (project_id: string, number: number) => ({ params: { path: { project_id, number } } });

export function urlOf(project_id: string, kind: "stills" | "crops", fixation: NamedFixation) {
  return pictureUrl({ project_id, recording_id: fixation.recording_id }, kind, fixation.position, fixation.revision);
}

/** No notice outdates them, so they hold still. */
export const groupsQuery = (project_id: string, revisions: string, seed: number) =>
  queryOptions({
    queryKey: ["groups", project_id, revisions, seed],
    queryFn: () => answer(api.GET(`${PROJECT}/review/groups`, { params: { path: { project_id }, query: { seed } } })),
    refetchInterval: ({ state }) => state.data?.length === 0 && EMPTY_POLL_MS,
    staleTime: Infinity,
    gcTime: 0,
  });

const seat = randomName();
let lastOfSeat: Promise<unknown> = Promise.resolve();

/** Each request replaces what the seat holds, so none may overtake another. */
function inTurn<Data>(send: () => Promise<Data>) {
  const sent = lastOfSeat.then(send);
  lastOfSeat = sent.catch(() => {});
  return sent;
}

export function takeItems(projectId: string, step: "teach" | "protect", count: number, keep: number[]) {
  const body = { seat, step, count, keep };
  return inTurn(() => answer(api.POST(`${PROJECT}/next`, { ...inProject(projectId), body })));
}

export function takePage(projectId: string, aoi_id: number | undefined, keep: number[]) {
  const body = { seat, aoi_id, keep };
  return inTurn(() => answer(api.POST(`${PROJECT}/review/pages`, { ...inProject(projectId), body })));
}

/** Gives back all else that the seat holds. A closing tab has no time to wait for its turn. */
export function holdOnly(projectId: string, keep: number[], closing = false) {
  const options = { ...inProject(projectId), body: { seat, count: 0, keep }, keepalive: closing };
  const send = () => answer(api.POST(`${PROJECT}/next`, options));
  return closing ? send() : inTurn(send);
}

export const checksQuery = (projectId: string) =>
  queryOptions({
    queryKey: [...topicKey(projectId, "checks"), "list"],
    queryFn: () => answer(api.GET(`${PROJECT}/checks`, inProject(projectId))),
    meta: COSTLY,
    gcTime: 0,
  });

export const previewQuery = (projectId: string, body: NewCheck) =>
  queryOptions({
    queryKey: [...reviewKey(projectId), "preview", body],
    queryFn: () => answer(api.POST(`${PROJECT}/checks/preview`, { ...inProject(projectId), body })),
    meta: COSTLY,
    gcTime: 0,
  });

export const methodsQuery = (projectId: string) =>
  queryOptions({
    queryKey: [...reviewKey(projectId), "methods"],
    queryFn: () => answer(api.GET(`${PROJECT}/review/methods`, inProject(projectId))),
    meta: COSTLY,
    gcTime: 0,
  });

export function readItems(projectId: string, number: number) {
  return answer(api.GET(`${CHECK}/items`, atCheck(projectId, number)));
}

/** Returns once all suggestions come from a full fit on the labels stored by now. */
export async function waitForFit(projectId: string, signal: AbortSignal) {
  let mark: number | undefined;
  while (true) {
    const options = { ...inProject(projectId), body: { mark }, signal };
    const progress = await answer(api.POST(`${PROJECT}/model/fit`, options));
    if (progress.done) return;
    if (["failed", "unavailable"].includes(progress.model.state)) throw new Error(progress.model.message);
    mark = progress.mark;
    await sleep(FIT_POLL_MS);
  }
}

const changing = refreshingAfter("everything");

export function startCheck(projectId: string, body: NewCheck) {
  return changing(projectId, answer(api.POST(`${PROJECT}/checks`, { ...inProject(projectId), body })));
}

export function finishLook(projectId: string, number: number, look: 1 | 2) {
  return changing(
    projectId,
    answer(api.POST(`${CHECK}/finish-look`, { ...atCheck(projectId, number), body: { look } })),
  );
}

export function cancelCheck(projectId: string, number: number) {
  return changing(projectId, answer(api.POST(`${CHECK}/cancel`, atCheck(projectId, number))));
}

export function withdraw(projectId: string, aoi_id?: number) {
  const options = { ...inProject(projectId), body: { aoi_id } };
  return changing(projectId, answer(api.POST(`${PROJECT}/automatic-labels/withdraw`, options)));
}
