import { ChevronDown, CircleAlert, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { Project, Recording } from "../api/types";
import { AutomaticCount, Card, Meter, Name } from "../components/controls";
import { Warnings } from "../components/Warnings";
import { countOf, formatCount, formatShare, formatTime } from "../format";
import { workspaceRoute } from "../shell/routes";
import { DropZone } from "../upload/DropZone";
import { canBeOpened, includedCount } from "./progress";
import { RecordingActions } from "./RecordingActions";

const SUGGESTION_STATES = {
  none: "Ready",
  waiting: "Suggestions waiting",
  running: "Suggesting…",
  done: "Suggestions ready",
  failed: "Suggestions failed",
};

const REVISION_STATES = {
  detecting: "Revising fixations…",
  proposed: "New fixations to decide",
  extracting: "Cutting new crops…",
  failed: "Last change failed",
};

const NO_VIDEO = "The video cannot be played. Labelling from the stills works.";

function describeState(recording: Recording, assisted: boolean) {
  const { state, fixation_count: total } = recording;
  if (state === "failed") return "Failed";
  if (state === "extracting") return `Extracting, ${formatShare(recording.extracted_count / (total || 1))}`;
  if (recording.revising) return REVISION_STATES[recording.revising];
  if (recording.labelled_count === includedCount(recording)) return "Done";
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
              <th>Name, participant and format</th>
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
  const { name, state, error, labelled_count: labelled } = recording;
  const total = includedCount(recording);
  const warnings = [...recording.warnings, ...(recording.playback === "failed" && state === "ready" ? [NO_VIDEO] : [])];
  const [showsWarnings, showWarnings] = useState(false);
  const rowSpan = state === "failed" ? 1 : 2;
  return (
    <tbody data-state={state}>
      <tr>
        <th scope="row">
          {canBeOpened(recording) ? (
            <Link href={workspaceRoute(project.id, recording.id)}>
              <Name text={name} />
            </Link>
          ) : (
            <Name text={name} />
          )}
        </th>
        <td rowSpan={rowSpan}>{state !== "failed" && formatTime(recording.duration_ms)}</td>
        <td rowSpan={rowSpan}>
          {state !== "failed" && (
            <div className="row">
              <Meter label="Labelled" value={labelled} automatic={recording.automatic_count} total={total} />
              <span className="stacked">
                {formatCount(labelled)} of {formatCount(total)}
                <AutomaticCount count={recording.automatic_count} />
                {recording.excluded_count > 0 && <small>{formatCount(recording.excluded_count)} excluded</small>}
              </span>
            </div>
          )}
        </td>
        <td rowSpan={rowSpan} className="state" data-revising={recording.revising}>
          <div className="stacked">
            {describeState(recording, project.assisted)}
            {warnings.length > 0 && (
              <button type="button" aria-expanded={showsWarnings} onClick={() => showWarnings(!showsWarnings)}>
                <TriangleAlert /> {countOf(warnings.length, "warning")} <ChevronDown />
              </button>
            )}
          </div>
        </td>
        <td rowSpan={rowSpan}>
          <RecordingActions projectId={project.id} recording={recording} />
        </td>
      </tr>
      {state !== "failed" && (
        <tr className="about">
          <td className="clip" title={`Participant ${recording.participant}, ${recording.format}`}>
            {recording.participant} · {recording.format}
          </td>
        </tr>
      )}
      {(error || showsWarnings) && (
        <tr className="remark">
          <td colSpan={5}>
            {error && (
              <p className="warning" data-error>
                <CircleAlert />
                {error}
              </p>
            )}
            {showsWarnings && <Warnings texts={warnings} />}
          </td>
        </tr>
      )}
    </tbody>
  );
}
