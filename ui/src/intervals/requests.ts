import { queryOptions } from "@tanstack/react-query";
import { answer, api, fileBody } from "../api/client";
import { refreshingAfter } from "../api/notices";
import { atRevision, inProject, RECORDING, topicKey } from "../api/queries";
import type { EventPairs, Interval, NewInterval, RecordingPath } from "../api/types";

const PROJECT = "/api/v1/projects/{project_id}";
const INTERVAL = `${RECORDING}/intervals/{interval_id}` as const;

export const intervalsQuery = (path: RecordingPath, revision: number) =>
  queryOptions({
    queryKey: [...topicKey(path.project_id, "intervals", path.recording_id), revision],
    queryFn: () => answer(api.GET(`${RECORDING}/intervals`, atRevision(path, revision))),
    gcTime: 0,
  });

/** A revision can shift them in time. */
export const eventsQuery = (path: RecordingPath, revision: number) =>
  queryOptions({
    queryKey: ["events", path.recording_id, revision],
    queryFn: () => answer(api.GET(`${RECORDING}/events`, atRevision(path, revision))),
    staleTime: Infinity,
  });

export const projectIntervalsQuery = (projectId: string) =>
  queryOptions({
    queryKey: [...topicKey(projectId, "intervals"), "all"],
    queryFn: () => answer(api.GET(`${PROJECT}/intervals`, inProject(projectId))),
  });

export const eventNamesQuery = (projectId: string) =>
  queryOptions({
    queryKey: ["event names", projectId],
    queryFn: () => answer(api.GET(`${PROJECT}/event-names`, inProject(projectId))),
    gcTime: 0,
  });

export const changingIntervals = refreshingAfter("everything");

export function saveInterval(path: RecordingPath, interval_id: number | undefined, body: NewInterval) {
  const saving = interval_id
    ? api.PATCH(INTERVAL, { params: { path: { ...path, interval_id } }, body })
    : api.POST(`${RECORDING}/intervals`, { params: { path }, body });
  return changingIntervals(path.project_id, answer(saving));
}

export function removeIntervals(projectId: string, ids: number[]) {
  const removal = api.POST(`${PROJECT}/intervals/remove`, { ...inProject(projectId), body: { ids } });
  return changingIntervals(projectId, answer(removal));
}

export function pairEvents(projectId: string, body: EventPairs) {
  return answer(api.POST(`${PROJECT}/intervals/from-events`, { ...inProject(projectId), body }));
}

export function excludeOutside(projectId: string, preview: boolean) {
  return answer(api.POST(`${PROJECT}/intervals/exclude-outside`, { ...inProject(projectId), body: { preview } }));
}

export function importIntervals(project_id: string, file: File, kind: Interval["kind"], preview: boolean) {
  const params = { path: { project_id }, query: { filename: file.name, kind, preview } };
  return answer(api.POST(`${PROJECT}/interval-imports`, { params, ...fileBody(file) }));
}
