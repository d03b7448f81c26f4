import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Interval } from "../api/types";
import { Button, Field } from "../components/controls";
import { FormDialog } from "../components/Dialog";
import { countOf, formatTime, parseTime } from "../format";
import { StaleWarning } from "../review/check/StaleWarning";
import { countWithin, type Span } from "../workspace/spans";
import type { WorkspaceState } from "../workspace/useWorkspace";
import { KindField } from "./Kind";
import { removeIntervals, saveInterval } from "./requests";

/** An interval, or the times of a new one. */
export type Sketch = Partial<Interval> & Pick<Interval, "start_ms" | "end_ms">;

export function sketchOf({ fromMs, untilMs }: Span): Sketch {
  return { start_ms: fromMs, end_ms: untilMs };
}

/** A time that is left as it was shown keeps all of its digits. */
function useTime(givenMs: number) {
  const shown = formatTime(givenMs, 3);
  const [text, setText] = useState(shown);
  const input = <input value={text} required autoComplete="off" onChange={({ target }) => setText(target.value)} />;
  return { input, ms: text === shown ? givenMs : parseTime(text) };
}

export function IntervalDialog({ state, sketch, onClose }: { state: WorkspaceState; sketch: Sketch; onClose(): void }) {
  const { scene } = state;
  const { id } = sketch;
  const [kind, setKind] = useState(sketch.kind ?? "trial");
  const [start, end] = [useTime(sketch.start_ms), useTime(sketch.end_ms)];
  const span = start.ms !== null && end.ms !== null ? { fromMs: start.ms, untilMs: end.ms } : null;
  const defaultName = `${kind} ${scene.intervals.filter((other) => other.kind === kind).length + 1}`;
  const removal = useMutation({
    mutationFn: (gone: number) => removeIntervals(scene.project.id, [gone]),
    onSuccess: onClose,
  });

  async function save(form: FormData) {
    if (!span) throw new Error("Write a time as minutes and seconds, such as 1:23.5, or as seconds.");
    if (span.untilMs <= span.fromMs) throw new Error("The end must be after the start.");
    const [name, reason] = [String(form.get("name")).trim() || defaultName, String(form.get("reason") ?? "")];
    await saveInterval(scene.path, id, { ...sketchOf(span), kind, name, reason });
    state.setStartMark(null);
  }

  return (
    <FormDialog
      title={id ? "Change the interval" : "New interval"}
      shape="aside"
      action={id ? "Save" : "Add"}
      otherActions={id && <Button onClick={() => removal.mutate(id)}>Delete</Button>}
      onSubmit={save}
      onClose={onClose}
    >
      <div className="pair">
        <KindField kind={kind} onChange={setKind} />
        <Field label="Name">
          <input name="name" defaultValue={sketch.name} placeholder={defaultName} maxLength={200} autoComplete="off" />
        </Field>
        <Field label="Start">{start.input}</Field>
        <Field label="End">{end.input}</Field>
      </div>
      {kind === "exclusion" && (
        <Field label="Reason (optional)">
          <input name="reason" defaultValue={sketch.reason} maxLength={2000} autoComplete="off" />
        </Field>
      )}
      <small>
        {span && `Holds ${countOf(countWithin(scene.fixations, span), "fixation")}. `}
        {kind === "exclusion" && "They need no label, and are out of training and results. Any labels are kept."}
      </small>
      {[kind, sketch.kind].includes("exclusion") && <StaleWarning projectId={scene.project.id} />}
    </FormDialog>
  );
}
