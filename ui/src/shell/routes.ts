export function projectRoute(projectId: string) {
  return `/projects/${projectId}`;
}

export function workspaceRoute(projectId: string, recordingId: string, vendorId?: string) {
  const query = vendorId === undefined ? "" : `?${new URLSearchParams({ fixation: vendorId })}`;
  return `${projectRoute(projectId)}/recordings/${recordingId}${query}`;
}

export function modelRoute(projectId: string) {
  return `${projectRoute(projectId)}/model`;
}
