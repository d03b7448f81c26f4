import { History, RefreshCw } from "lucide-react";
import { memo, useState } from "react";
import { AoiTag } from "../aois/AoiTag";
import { aoiName } from "../aois/aoi";
import type { Aoi } from "../api/types";
import { Name } from "../components/controls";
import { keepInSight } from "../components/Picker";
import { countOf, formatChance, formatCount } from "../format";
import { Badge } from "./Badge";
import { CommandButton } from "./CommandButton";
import { Picture } from "./Picture";
import { Reasons } from "./Reasons";
import { fixationAt } from "./scene";
import { bounds } from "./selection";
import { useControls } from "./useControls";
import type { WorkspaceState } from "./useWorkspace";

const MAX_AOIS_IN_ONE_COLUMN = 8;

export const SOURCE_TEXTS = {
  typed: "Labelled",
  confirmed: "Confirmed suggestion",
  bulk: "Labelled in bulk",
  imported: "Imported label",
  automatic: "Automatic label",
};

export function Inspector({ state }: { state: WorkspaceState }) {
  const { scene, selection, pictures, assistance } = state;
  const mark = assistance.markAt(selection.focus);
  return (
    <aside className="inspector" aria-label="Labels">
      <div className="crop" data-state={pictures.state}>
        <Picture bitmap={pictures.crop} label={`Crop of fixation ${fixationAt(scene, selection.focus).vendorId}`} />
        {pictures.crop && <div className="gaze" data-level={mark?.level} />}
        {assistance.hasNewer && <CommandButton command="showNewer" icon={RefreshCw} text="Newer suggestion" />}
      </div>
      <Verdict state={state} />
      {scene.project.assisted && <Reasons state={state} />}
      <Palette aois={scene.aois} current={mark?.aoi} suggested={mark?.level !== "label"} />
      <footer className="panel-bar">
        <CommandButton command="clear" text="Clear" />
        <CommandButton command="flag" text="Flag" />
        <span className="spacer" />
        <CommandButton command="history" icon={History} />
      </footer>
    </aside>
  );
}

function describeSelection({ scene, selection, assistance, labelling }: WorkspaceState) {
  const { first, last } = bounds(selection);
  const mark = assistance.markAt(first);
  if (last > first) {
    const suggested = assistance.confirmable.length;
    const detail = suggested ? countOf(suggested, "suggestion") : "One key labels them all";
    return { title: `${formatCount(last - first + 1)} selected`, detail };
  }
  if (mark?.confidence !== undefined) {
    return {
      title: aoiName(mark.aoi),
      detail: `${formatChance(mark.confidence)} confidence`,
      level: mark.level,
    };
  }
  if (mark)
    return {
      title: aoiName(mark.aoi),
      detail: SOURCE_TEXTS[labelling.labels[first]?.source ?? "typed"],
      level: mark.level,
    };
  if (assistance.levelAt(first)) return { title: "Unlabelled", detail: "An uncertain suggestion is hidden" };
  const hasOwnAoi = [...scene.aois.values()].some((aoi) => aoi.kind === "custom");
  return { title: "Unlabelled", detail: hasOwnAoi ? "Press an AOI’s key" : "Press + to add your first AOI" };
}

function Verdict({ state }: { state: WorkspaceState }) {
  const { title, detail, level } = describeSelection(state);
  return (
    <div className="verdict">
      {level && <Badge level={level} />}
      <p aria-live="polite">
        <b>
          <Name text={title} />
        </b>
        <small className="clip">{detail}</small>
      </p>
      {state.assistance.confirmable.length > 0 && <CommandButton command="confirm" text="Confirm" primary />}
    </div>
  );
}

/** Scrolling under the pointer would give the next click to another AOI. */
function showUnlessPointing(button: HTMLElement | null) {
  if (!button?.closest(".palette:hover")) keepInSight(button);
}

type PaletteProps = { aois: ReadonlyMap<number, Aoi>; current: Aoi | undefined; suggested: boolean };

const Palette = memo(function Palette({ aois, current, suggested }: PaletteProps) {
  const controls = useControls();
  const [pointedId, point] = useState(0);
  const dense = aois.size > MAX_AOIS_IN_ONE_COLUMN;
  const explained = aois.get(pointedId) ?? current;
  return (
    <>
      <header className="panel-bar">
        <h2>AOIs</h2>
        <CommandButton command="findAoi" text="Find" />
        <CommandButton command="addAoi" text="Add" />
      </header>
      <ul className="palette" data-dense={dense} onPointerLeave={() => point(0)} onBlur={() => point(0)}>
        {[...aois.values()].map((aoi) => (
          <li key={aoi.id}>
            <button
              type="button"
              ref={aoi === current && dense ? showUnlessPointing : undefined}
              aria-current={aoi === current}
              data-suggested={suggested}
              onClick={() => controls.label(aoi.id)}
              onPointerEnter={() => point(aoi.id)}
              onFocus={() => point(aoi.id)}
            >
              <AoiTag aoi={aoi} />
            </button>
          </li>
        ))}
      </ul>
      <div className="definition">
        {explained?.definition && (
          <p className="two-lines" title={explained.definition}>
            <b>{aoiName(explained)}:</b> {explained.definition}
          </p>
        )}
      </div>
    </>
  );
});
