import { CircleAlert, CircleHelp, LoaderCircle } from "lucide-react";
import type { FixationSource } from "../api/types";
import { formatShare } from "../format";
import { useControls } from "../labelling/useControls";
import type { Scene } from "../workspace/scene";
import { isDetectingAgain } from "./offsets";

function Busy({ text, done, total }: { text: string; done?: number; total?: number }) {
  return (
    <p className="row">
      <LoaderCircle className="spin" />
      <span className="clip">{total ? `${text}, ${formatShare((done ?? 0) / total)}` : `${text}…`}</span>
    </p>
  );
}

export function RevisionProgress({ source }: { source: FixationSource }) {
  const { state, extracted_count, fixation_count } = source.pending ?? {};
  if (state === "extracting")
    return <Busy text="Cutting the new crops" done={extracted_count} total={fixation_count} />;
  return <Busy text={isDetectingAgain(source) ? "Detecting fixations" : "Correcting the gaze"} />;
}

/** What is being done to the recording while it is labelled. */
export function RevisionLine({ scene: { recording, source } }: { scene: Scene }) {
  const controls = useControls();
  const { pending } = source;
  if (recording.state === "extracting")
    return <Busy text="Extracting pictures" done={recording.extracted_count} total={recording.fixation_count} />;
  if (!pending) return null;
  if (pending.state === "detecting" || pending.state === "extracting") return <RevisionProgress source={source} />;
  const failed = pending.state === "failed";
  const text = failed ? `The last change failed. ${pending.error}` : "New fixations await your decision";
  return (
    <button type="button" className="row" data-failed={failed} title={text} onClick={() => controls.run("detection")}>
      {failed ? <CircleAlert /> : <CircleHelp />}
      <span className="clip">{text}</span>
    </button>
  );
}
