export function projectRoute(projectId: string) {
  return `/projects/${projectId}`;
}

export function workspaceRoute(projectId: string, recordingId: string) {
  return `${projectRoute(projectId)}/recordings/${recordingId}`;
}
