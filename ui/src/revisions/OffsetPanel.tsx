import { Check, Trash2 } from "lucide-react";
import { type KeyboardEvent, useMemo } from "react";
import type { GazeOffset } from "../api/types";
import { IconButton, Name } from "../components/controls";
import { keyText } from "../components/Keycap";
import { NumberField } from "../components/NumberField";
import { Warnings } from "../components/Warnings";
import { countOf } from "../format";
import { StaleWarning } from "../review/check/StaleWarning";
import { CommandButton } from "../workspace/CommandButton";
import { countWithin, describeSpan, intervalsAt, midpointMs, spanOf, spanOfSelection } from "../workspace/spans";
import type { WorkspaceState } from "../workspace/useWorkspace";
import { Loupe } from "./Loupe";
import { type Draft, describeOffset, type Scope } from "./offsets";
import { WHOLE_RECORDING } from "./useCorrection";

const MAX_OFFSET_PX = 10_000;

type Props = { state: WorkspaceState; draft: Draft };

const keyOfScope = ({ name, fromMs, untilMs }: Scope) => `${name}/${fromMs}/${untilMs}`;
const isWhole = (scope: Scope) => keyOfScope(scope) === keyOfScope(WHOLE_RECORDING);

/** Takes the inspector's place while an offset is tried out. */
export function OffsetPanel({ state, draft }: Props) {
  const { scene, correction } = state;
  const movedCount = useMemo(() => countWithin(scene.fixations, draft.scope), [scene.fixations, draft.scope]);
  const limits = { unit: "px", min: -MAX_OFFSET_PX, max: MAX_OFFSET_PX };

  // The workspace leaves a field's keys alone.
  function onKeyDown({ key, target }: KeyboardEvent) {
    if (!(target instanceof HTMLInputElement)) return;
    if (key === "Escape") correction.close();
    if (key === "Enter" && target.reportValidity()) correction.apply();
  }

  return (
    <aside className="inspector" aria-label="Gaze offset" onKeyDown={onKeyDown}>
      <div className="crop">
        <Loupe state={state} />
      </div>
      <div className="offset">
        <h2>Gaze offset</h2>
        <small>
          Drag the circle to where the person looked, or nudge it with {keyText("mod").trim()} and the arrows. Step
          through other fixations to check it.
        </small>
        <div className="pair">
          <NumberField
            label="Right"
            {...limits}
            value={draft.xPx}
            onChange={(px) => correction.change(() => ({ xPx: px ?? 0 }))}
          />
          <NumberField
            label="Down"
            {...limits}
            value={draft.yPx}
            onChange={(px) => correction.change(() => ({ yPx: px ?? 0 }))}
          />
        </div>
        <Scopes state={state} draft={draft} />
        <small>Moves {countOf(movedCount, "fixation")}. Their labels stay.</small>
        {!correction.isMovable && <Warnings texts={["The fixation on screen is not one of them."]} />}
        <StaleWarning projectId={scene.project.id} />
        {correction.obstacle && <Warnings texts={[correction.obstacle]} />}
        {correction.offsets.length > 0 && <h3>Applied so far. They add up.</h3>}
        <ul aria-label="Applied offsets">
          {correction.offsets.map((offset, index) => (
            <li key={index} className="row">
              <Applied offset={offset} disabled={!correction.isFree} onRemove={() => correction.remove(index)} />
            </li>
          ))}
        </ul>
      </div>
      <footer className="panel-bar tall">
        <CommandButton command="cancel" text="Close" />
        <span className="spacer" />
        <CommandButton command="applyOffset" text="Apply" primary disabled={!correction.canApply} />
      </footer>
    </aside>
  );
}

/** The intervals on offer are those of the fixation on screen, as a recording can have thousands. */
function Scopes({ state: { scene, selection, correction }, draft }: Props) {
  const around = intervalsAt(scene.intervals, midpointMs(scene.fixations, selection.focus));
  const selected = { ...spanOfSelection(scene.fixations, selection), name: null };
  const scopes = [
    WHOLE_RECORDING,
    ...around.map((interval) => ({ ...spanOf(interval), name: interval.name })),
    draft.scope,
    selected,
  ];
  const titleOf = (scope: Scope) =>
    isWhole(scope) ? "Whole recording" : (scope.name ?? (scope === selected ? "Selection" : "Chosen range"));
  return (
    <fieldset className="options" aria-label="Apply to">
      {[...new Map(scopes.map((scope) => [keyOfScope(scope), scope]))].map(([key, scope]) => (
        <button
          key={key}
          type="button"
          aria-pressed={key === keyOfScope(draft.scope)}
          onClick={() => correction.change(() => ({ scope }))}
        >
          <Check />
          <Name text={titleOf(scope)} />
          <span className="spacer" />
          {!isWhole(scope) && <small>{describeSpan(scope)}</small>}
        </button>
      ))}
    </fieldset>
  );
}

function Applied({ offset, disabled, onRemove }: { offset: GazeOffset; disabled: boolean; onRemove(): void }) {
  const scope = { ...spanOf(offset), name: offset.name };
  return (
    <>
      <p className="stacked spacer">
        {describeOffset(offset)}
        <small className="clip">
          {isWhole(scope) ? "Whole recording" : [scope.name, describeSpan(scope)].filter(Boolean).join(", ")}
        </small>
      </p>
      <IconButton icon={Trash2} label={`Remove ${describeOffset(offset)}`} disabled={disabled} onClick={onRemove} />
    </>
  );
}
