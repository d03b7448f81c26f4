import { CircleCheck, Flag, ImageOff, LoaderCircle, Pause, Play, Repeat, SkipBack, SkipForward } from "lucide-react";
import { type CSSProperties, useState } from "react";
import { Link } from "wouter";
import { Button, Switch } from "../components/controls";
import { formatCount, formatTime } from "../format";
import { usePreferences } from "../preferences";
import { projectRoute } from "../shell/routes";
import { CommandButton } from "./CommandButton";
import { GazeCircle } from "./GazeCircle";
import { Picture } from "./Picture";
import { Player } from "./Player";
import { fixationAt } from "./scene";
import type { WorkspaceState } from "./useWorkspace";

const SPEEDS = [1, 2, 0.25, 0.5];

const WITHOUT_STILL = {
  absent: { Icon: ImageOff, text: "The video has no picture for this fixation. You can still label it." },
  failed: { Icon: ImageOff, text: "The picture could not be loaded. Trying again…" },
  loading: { Icon: LoaderCircle, text: "Loading the picture…" },
};

export function Stage({ state }: { state: WorkspaceState }) {
  const { scene, selection, pictures, playback, labelling } = state;
  const { recording } = scene;
  const fixation = fixationAt(scene, selection.focus);
  const note = labelling.flags.get(selection.focus);
  const [speed, setSpeed] = useState(1);
  const missing = pictures.state === "ready" ? null : WITHOUT_STILL[pictures.state];
  return (
    <section className="stage" aria-label="Video">
      <div className="viewer">
        <div
          className="frame"
          data-state={pictures.state}
          style={{ "--ratio": recording.width_px / recording.height_px } as CSSProperties}
        >
          <Picture bitmap={pictures.still} label={`Still of fixation ${fixation.vendorId}`} />
          {missing ? (
            <p className="no-still">
              <missing.Icon className={pictures.state === "loading" ? "spin" : undefined} />
              {missing.text}
            </p>
          ) : (
            <GazeCircle
              recording={recording}
              xPx={fixation.xPx}
              yPx={fixation.yPx}
              mark={state.assistance.markAt(selection.focus)}
              offer={state.assistance.offerAt(selection.focus)}
            />
          )}
          {playback !== "still" && <Player key={playback} state={state} speed={speed} />}
        </div>
        <div className="overlays top">
          {labelling.labelledCount === scene.count && (
            <p>
              <CircleCheck /> Every fixation is labelled.{" "}
              <Link href={projectRoute(scene.project.id)}>Back to the project</Link>
            </p>
          )}
          {note !== undefined && (
            <p>
              <Flag className="flag" /> <span className="two-lines">{note || "Flagged"}</span>
            </p>
          )}
        </div>
        <div className="overlays bottom" role="status">
          {state.hint && <p>{state.hint}</p>}
        </div>
      </div>
      <div className="transport">
        <div className="row tight">
          <CommandButton command="previous" icon={SkipBack} />
          <CommandButton command="play" icon={playback === "play" ? Pause : Play} pressed={playback === "play"} />
          <CommandButton command="next" icon={SkipForward} />
          <CommandButton command="loop" icon={Repeat} pressed={playback === "loop"} />
          <Button
            look="quiet"
            className="button speed"
            title="Playback speed"
            onClick={() => setSpeed(SPEEDS[SPEEDS.indexOf(speed) + 1] ?? 1)}
          >
            {speed}×
          </Button>
        </div>
        <p className="readout clip">
          <b>{formatTime(fixation.startMs, 2)}</b>
          <span>Fixation {fixation.vendorId}</span>
          <span>{formatCount(Math.round(fixation.endMs - fixation.startMs))} ms</span>
          {fixation.frame !== null && <span>Frame {fixation.frame}</span>}
        </p>
        <AutoAdvance />
      </div>
    </section>
  );
}

function AutoAdvance() {
  const checked = usePreferences((preferences) => preferences.autoAdvance);
  return (
    <Switch checked={checked} onChange={(autoAdvance) => usePreferences.setState({ autoAdvance })}>
      Auto-advance
    </Switch>
  );
}
