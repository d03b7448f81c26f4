import { useQuery } from "@tanstack/react-query";
import { Hourglass, TriangleAlert } from "lucide-react";
import { useMemo } from "react";
import { Link } from "wouter";
import { inUseById } from "../aois/aoi";
import { useNotices } from "../api/notices";
import { aoisQuery, fixationsQuery, flagsQuery, labelsQuery, projectQuery, recordingsQuery } from "../api/queries";
import type { Aoi, Project, Recording } from "../api/types";
import { Empty, Meter } from "../components/controls";
import { Page, Pending } from "../shell/Page";
import { projectRoute } from "../shell/routes";
import { Workspace } from "./Workspace";

export function WorkspacePage({ projectId, recordingId }: { projectId: string; recordingId: string }) {
  useNotices(projectId, recordingId);
  const project = useQuery(projectQuery(projectId));
  const aois = useQuery(aoisQuery(projectId));
  const recordings = useQuery(recordingsQuery(projectId));
  if (!project.data || !aois.data || !recordings.data)
    return <Pending error={project.error ?? aois.error ?? recordings.error} />;
  const recording = recordings.data.find(({ id }) => id === recordingId);
  if (!recording) return <Pending error={new Error("This project has no such recording.")} />;
  if (recording.state !== "ready") return <NotReady project={project.data} recording={recording} />;
  return (
    <Opened
      key={`${recording.id}/${recording.revision}`}
      project={project.data}
      recording={recording}
      aois={aois.data}
    />
  );
}

function Opened({ project, recording, aois }: { project: Project; recording: Recording; aois: Aoi[] }) {
  const path = useMemo(() => ({ project_id: project.id, recording_id: recording.id }), [project.id, recording.id]);
  const { data: fixations, error } = useQuery(fixationsQuery(path, recording.revision));
  const labels = useQuery(labelsQuery(path, recording.revision));
  const flags = useQuery(flagsQuery(path, recording.revision));
  const aoisById = useMemo(() => inUseById(aois), [aois]);
  const scene = useMemo(
    () => fixations && { project, recording, path, fixations, count: fixations.ids.length, aois: aoisById },
    [project, recording, path, fixations, aoisById],
  );
  if (!scene || !labels.data || !flags.data) return <Pending error={error ?? labels.error ?? flags.error} />;
  return <Workspace scene={scene} labels={labels.data} flags={flags.data} />;
}

function NotReady({ project, recording }: { project: Project; recording: Recording }) {
  const failed = recording.state === "failed";
  return (
    <Page title={recording.name}>
      <Empty
        icon={failed ? TriangleAlert : Hourglass}
        title={`${recording.name} ${failed ? "could not be imported" : "is being prepared"}`}
      >
        <p>{recording.error ?? "It opens here as soon as its stills are extracted."}</p>
        {!failed && <Meter label="Extracted" value={recording.extracted_count} total={recording.fixation_count} />}
        <Link href={projectRoute(project.id)} className="button">
          Back to the project
        </Link>
      </Empty>
    </Page>
  );
}
