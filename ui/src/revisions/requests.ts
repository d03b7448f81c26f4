import { queryOptions } from "@tanstack/react-query";
import { refresh } from "../api/cache";
import { answer, api } from "../api/client";
import { refreshingAfter } from "../api/notices";
import { atRevision, RECORDING, topicKey } from "../api/queries";
import type { FixationSettings, RecordingPath } from "../api/types";
import type { Scene } from "../workspace/scene";

export const presetsQuery = queryOptions({
  queryKey: ["detection presets"],
  queryFn: () => answer(api.GET("/api/v1/detection-presets")),
  staleTime: Infinity,
});

export const sourceQuery = (path: RecordingPath, revision: number) =>
  queryOptions({
    queryKey: [...topicKey(path.project_id, "recordings", path.recording_id), "source", revision],
    queryFn: () => answer(api.GET(`${RECORDING}/source`, atRevision(path, revision))),
    gcTime: 0,
  });

/** It reads again after a refusal too, whose usual cause is somebody else's change. */
function changing({ project_id }: RecordingPath, change: Promise<unknown>) {
  change.catch(() => refresh(topicKey(project_id, "recordings")));
  return refreshingAfter("recordings")(project_id, change);
}

export function startRevision({ path, recording, source }: Scene, settings: FixationSettings) {
  const body = { settings, after: source.pending?.number ?? recording.revision };
  return changing(path, answer(api.POST(`${RECORDING}/revisions`, { params: { path }, body })));
}

export function applyRevision(path: RecordingPath, number: number) {
  const params = { path: { ...path, number } };
  return changing(path, answer(api.POST(`${RECORDING}/revisions/{number}/apply`, { params })));
}

export function dropRevision(path: RecordingPath) {
  return changing(path, answer(api.DELETE(`${RECORDING}/revisions/pending`, { params: { path } })));
}
