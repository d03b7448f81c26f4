import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { refresh } from "../api/cache";
import type { Detection, PendingRevision } from "../api/types";
import { Button, ErrorText } from "../components/controls";
import { Dialog } from "../components/Dialog";
import { NumberField } from "../components/NumberField";
import { Warnings } from "../components/Warnings";
import { countOf, formatCount } from "../format";
import { StaleWarning } from "../review/check/StaleWarning";
import type { Scene } from "../workspace/scene";
import type { WorkspaceState } from "../workspace/useWorkspace";
import { DetectionForm } from "./DetectionForm";
import { describeDetection, describeParameters, isSameDetection, withLabels } from "./methods";
import { isDetectingAgain, latestSettings } from "./offsets";
import { Proposal } from "./Proposal";
import { RevisionProgress } from "./RevisionLine";
import { applyRevision, dropRevision, presetsQuery, sourceQuery, startRevision } from "./requests";
import { SourceFacts } from "./SourceFacts";

/** Only what the user has touched, so that the rest follows somebody else's change. */
type Wanted = { detection?: Detection | null; shift_ms?: number };
type Props = { scene: Scene; presets: Record<string, Detection>; onClose(): void };

function useStep() {
  return useMutation({ mutationFn: (step: () => Promise<unknown>) => step(), meta: { showsOwnError: true } });
}

export function DetectionDialog({ state, onClose }: { state: WorkspaceState; onClose(): void }) {
  const { scene, labelling } = state;
  const { path, source, recording } = scene;
  const { data: presets, failureReason } = useQuery(presetsQuery);
  // It outlasts a discarded proposal, so that the next try starts from the last.
  const [wanted, setWanted] = useState<Wanted>(
    isDetectingAgain(source) ? { detection: source.pending?.settings.detection } : {},
  );
  const { labels, unsaved } = labelling;
  const isSaved = unsaved.size === 0;
  // A proposal's effect is that on the labels as they are stored now.
  useEffect(
    () => void refresh(sourceQuery(path, recording.revision).queryKey),
    [path, recording.revision, labels, isSaved],
  );
  // The key has the dialog focus its first field once that is there.
  return (
    <Dialog key={String(!presets)} title="Fixation detection" shape="medium" onClose={onClose}>
      <ErrorText error={failureReason} />
      {presets && <SourceFacts scene={scene} presets={presets} />}
      {presets &&
        (source.pending && isDetectingAgain(source) ? (
          <Underway {...{ scene, presets, isSaved, onClose }} pending={source.pending} />
        ) : (
          <Settings {...{ scene, presets, wanted, setWanted, onClose }} />
        ))}
    </Dialog>
  );
}

function Settings(props: Props & { wanted: Wanted; setWanted(wanted: Wanted): void }) {
  const { scene, presets, wanted, setWanted, onClose } = props;
  const { source, path, recording } = scene;
  const settings = latestSettings(source);
  const { detection, shift_ms } = { ...settings, ...wanted };
  const step = useStep();
  const detects = !isSameDetection(detection, settings.detection);
  const isExtracting = recording.state === "extracting";

  async function submit() {
    await startRevision(scene, { ...settings, detection, shift_ms });
    if (!detects) onClose();
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        step.mutate(submit);
      }}
    >
      {source.gaze && (
        <DetectionForm
          {...{ source, presets, detection }}
          onChange={(chosen) => setWanted({ ...wanted, detection: chosen })}
        />
      )}
      <div className="pair">
        <NumberField
          label="Shift gaze in time by"
          unit="ms"
          value={shift_ms}
          onChange={(ms) => setWanted({ ...wanted, shift_ms: ms ?? 0 })}
        />
        <small>If the gaze runs ahead of the video, give a positive shift. Events move with it, and labels stay.</small>
      </div>
      {!detects && shift_ms !== settings.shift_ms && <StaleWarning projectId={scene.project.id} />}
      {isExtracting && <Warnings texts={["These can be changed once all pictures are extracted."]} />}
      {source.pending?.state === "failed" && <Warnings texts={[`The last change failed. ${source.pending.error}`]} />}
      <ErrorText error={step.error && new Error(withLabels(step.error.message, detection))} />
      <footer>
        {source.pending && (
          <Button onClick={() => step.mutate(() => dropRevision(path))}>
            {source.pending.state === "failed" ? "Dismiss the failure" : "Stop the last change"}
          </Button>
        )}
        <small className="spacer">{detects && "You see what it would do to the labels before anything changes."}</small>
        <Button onClick={onClose}>Close</Button>
        <Button
          type="submit"
          look="primary"
          disabled={step.isPending || isExtracting || (!detects && shift_ms === settings.shift_ms)}
        >
          {detects || shift_ms === settings.shift_ms ? "Preview" : "Apply the shift"}
        </Button>
      </footer>
    </form>
  );
}

function Underway(props: Props & { pending: PendingRevision; isSaved: boolean }) {
  const { scene, presets, pending, isSaved, onClose } = props;
  const { effect, settings } = pending;
  const step = useStep();
  return (
    <>
      <div className="proposed" aria-live="polite">
        {effect ? (
          <h3>
            {countOf(effect.fixation_count, "fixation")} in place of {formatCount(scene.count)}
          </h3>
        ) : (
          <RevisionProgress source={scene.source} />
        )}
        <p>{describeDetection(settings.detection, presets)}</p>
        {settings.detection && <small>{describeParameters(settings.detection)}</small>}
      </div>
      {effect && <Proposal scene={scene} effect={effect} />}
      {effect && <StaleWarning projectId={scene.project.id} />}
      <ErrorText error={step.error} />
      <footer>
        <small className="spacer">
          {effect ? "Applying it ends the undo history." : "You can close this and label meanwhile."}
        </small>
        <Button autoFocus disabled={step.isPending} onClick={() => step.mutate(() => dropRevision(scene.path))}>
          Discard
        </Button>
        {pending.state !== "extracting" && (
          <Button
            look={effect?.lost_count ? "danger" : "primary"}
            disabled={!effect || !isSaved || step.isPending}
            onClick={() => step.mutate(() => applyRevision(scene.path, pending.number), { onSuccess: onClose })}
          >
            Apply
          </Button>
        )}
      </footer>
    </>
  );
}
