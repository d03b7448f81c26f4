import { CircleAlert, Pencil, Trash2, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { Project, Recording } from "../api/types";
import { AutomaticCount, Card, IconButton, Meter, Name } from "../components/controls";
import { FormDialog, NameDialog } from "../components/Dialog";
import { formatCount, formatShare, formatTime } from "../format";
import { workspaceRoute } from "../shell/routes";
import { DropZone } from "./DropZone";
import { deleteRecording, renameRecording } from "./requests";

const SUGGESTION_STATES = {
  none: "Ready",
  waiting: "Suggestions waiting",
  running: "Suggesting…",
  done: "Suggestions ready",
  failed: "Suggestions failed",
};

function describeState(recording: Recording, assisted: boolean) {
  const { state, fixation_count: total } = recording;
  if (state === "failed") return "Failed";
  if (state === "extracting") return `Extracting, ${formatShare(recording.extracted_count / (total || 1))}`;
  if (recording.labelled_count === total) return "Done";
  if (!assisted) return "Ready";
  if (recording.embedded_count < total && recording.suggestions !== "failed") {
    return `Ready · analysing ${formatShare(recording.embedded_count / total)}`;
  }
  return SUGGESTION_STATES[recording.suggestions];
}

export function RecordingsCard({ project, recordings }: { project: Project; recordings: Recording[] }) {
  return (
    <Card title="Recordings">
      <DropZone projectId={project.id} />
      {recordings.length > 0 && (
        <table className="table recordings">
          <thead>
            <tr>
              <th>Name</th>
              <th>Length</th>
              <th>Labelled</th>
              <th>State</th>
              <td />
            </tr>
          </thead>
          {recordings.map((recording) => (
            <RecordingRows key={recording.id} project={project} recording={recording} />
          ))}
        </table>
      )}
    </Card>
  );
}

function RecordingRows({ project, recording }: { project: Project; recording: Recording }) {
  const { name, state, error, warnings, labelled_count: labelled, fixation_count: total } = recording;
  const videoWarnings =
    recording.playback === "failed" && state === "ready"
      ? ["The video cannot be played. Labelling from the stills works."]
      : [];
  return (
    <tbody data-state={state}>
      <tr>
        <th scope="row">
          {state === "ready" ? (
            <Link href={workspaceRoute(project.id, recording.id)}>
              <Name text={name} />
            </Link>
          ) : (
            <Name text={name} />
          )}
        </th>
        <td>{state !== "failed" && formatTime(recording.duration_ms)}</td>
        <td>
          {state !== "failed" && (
            <div className="row">
              <Meter label="Labelled" value={labelled} automatic={recording.automatic_count} total={total} />
              <span className="stacked">
                {formatCount(labelled)} of {formatCount(total)}
                <AutomaticCount count={recording.automatic_count} />
              </span>
            </div>
          )}
        </td>
        <td className="state">{describeState(recording, project.assisted)}</td>
        <td>
          <RecordingActions projectId={project.id} recording={recording} />
        </td>
      </tr>
      {[...(error ? [error] : []), ...warnings, ...videoWarnings].map((remark) => (
        <tr key={remark} className="remark" data-error={remark === error}>
          <td colSpan={5}>
            <p>
              {remark === error ? <CircleAlert /> : <TriangleAlert />}
              {remark}
            </p>
          </td>
        </tr>
      ))}
    </tbody>
  );
}

function RecordingActions({ projectId, recording }: { projectId: string; recording: Recording }) {
  const [dialog, open] = useState<"rename" | "delete" | null>(null);
  const { name } = recording;
  const path = { project_id: projectId, recording_id: recording.id };
  const onClose = () => open(null);
  return (
    <div className="row tight">
      <IconButton icon={Pencil} label={`Rename ${name}`} onClick={() => open("rename")} />
      {recording.labelled_count === 0 && (
        <IconButton icon={Trash2} label={`Delete ${name}`} onClick={() => open("delete")} />
      )}
      {dialog === "rename" && (
        <NameDialog
          title="Rename the recording"
          action="Rename"
          name={name}
          onName={(renamed) => renameRecording(path, renamed)}
          onClose={onClose}
        />
      )}
      {dialog === "delete" && (
        <FormDialog
          title={`Delete ${name}?`}
          action="Delete"
          dangerous
          onSubmit={() => deleteRecording(path)}
          onClose={onClose}
        >
          <p>This takes the recording out of the project. The files that you uploaded it from stay as they are.</p>
        </FormDialog>
      )}
    </div>
  );
}
