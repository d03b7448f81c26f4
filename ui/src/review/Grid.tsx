import { EyeOff, Layers } from "lucide-react";
import { type CSSProperties, useCallback, useState } from "react";
import { useStore } from "zustand";
import { AoiTag } from "../aois/AoiTag";
import { aoiName, colourOf } from "../aois/aoi";
import type { NamedFixation } from "../api/types";
import { Name } from "../components/controls";
import { countOf } from "../format";
import { CommandButton } from "../labelling/CommandButton";
import { type Pictures, useWantedPictures } from "../labelling/pictures";
import { isSelected, moveTo, type Selection, single } from "../workspace/selection";
import { useReview } from "./context";
import { urlOf } from "./requests";
import { SightView, Thumbnail } from "./SightView";
import { changeSelected, fitGrid, GAP_PX, type Tile } from "./tiles";
import { useSights } from "./useSights";

export const MAX_TILES = 240;
const MAX_KEPT_CROPS = MAX_TILES + 80;

type GridState = ReturnType<typeof useGrid>;

/** The selection among some tiles, and their crops. It starts again when `name` changes. */
export function useGrid(name: string, tiles: Tile[], onChange: (tiles: Tile[]) => void, ahead: Tile[]) {
  const projectId = useReview().project.id;
  const start = { name, selection: single(0), enlarged: false };
  const [kept, keep] = useState(start);
  const view = kept.name === name ? kept : start;
  const { selection, enlarged } = view;
  const [box, setBox] = useState({ widthPx: 0, heightPx: 0 });
  const layout = fitGrid(tiles.length, box.widthPx, box.heightPx);

  const cropUrl = (tile: Tile) => urlOf(projectId, "crops", tile.shown);
  const pictures = useWantedPictures([...tiles, ...ahead].map(cropUrl), MAX_KEPT_CROPS);
  const isLoaded = (tile: Tile) => pictures.stateOf(cropUrl(tile)) === "ready";
  const missingCount = useStore(
    pictures.changes,
    () => tiles.filter((tile) => !tile.leftOut && !isLoaded(tile)).length,
  );
  const hasPictures = useStore(pictures.changes, () => tiles.some(isLoaded));

  const select = (chosen: Selection) => keep({ ...view, selection: chosen });
  function move(steps: number, extend = false) {
    if (tiles[selection.focus + steps]) select(moveTo(selection, selection.focus + steps, tiles.length, extend));
  }

  function toggle(chosen: Selection) {
    onChange(changeSelected(tiles, chosen, { leftOut: !tiles[chosen.focus]?.leftOut }));
  }

  const actions = {
    left: () => move(-1),
    right: () => move(1),
    up: () => move(-layout.columns),
    down: () => move(layout.columns),
    extendLeft: () => move(-1, true),
    extendRight: () => move(1, true),
    leaveOut: () => toggle(selection),
    enlarge: () => keep({ name, selection: single(selection.focus), enlarged: !enlarged }),
    cancel: () => keep({ name, selection: single(selection.focus), enlarged: false }),
  };
  return {
    tiles,
    selection,
    enlarged,
    layout,
    pictures,
    missingCount,
    hasPictures,
    cropUrl,
    isLoaded,
    setBox,
    select,
    toggle,
    actions,
  };
}

type GridProps = { grid: GridState; clickLeavesOut?: boolean; magnified?: boolean };

/** A click selects a tile, and with `clickLeavesOut` also leaves it out or keeps it again. */
export function Grid({ grid, clickLeavesOut, magnified }: GridProps) {
  const { tiles, selection, layout, setBox } = grid;
  const measure = useCallback(
    (element: HTMLElement) => {
      const report = () => setBox({ widthPx: element.clientWidth, heightPx: element.clientHeight });
      const observer = new ResizeObserver(report);
      observer.observe(element);
      report();
      return () => observer.disconnect();
    },
    [setBox],
  );

  function choose(index: number, extend: boolean) {
    const chosen = moveTo(selection, index, tiles.length, extend);
    grid.select(chosen);
    if (clickLeavesOut) grid.toggle(chosen);
  }

  const focused = tiles[selection.focus];
  const style = { gap: GAP_PX, gridTemplateColumns: `repeat(${layout.columns}, ${layout.tilePx}px)` };
  return (
    <div className="grid-box">
      <div
        className="grid"
        ref={measure as (element: HTMLDivElement) => void}
        role="listbox"
        aria-label="Crops"
        aria-multiselectable
        aria-busy={grid.missingCount > 0}
        data-magnified={magnified}
        style={{ ...style, "--tile": `${layout.tilePx}px` } as CSSProperties}
      >
        {tiles.map((tile, index) => (
          <TileView
            key={tile.shown.fixation_id}
            tile={tile}
            pictures={grid.pictures}
            url={grid.cropUrl(tile)}
            selected={isSelected(selection, index)}
            onChoose={(extend) => choose(index, extend)}
            onEnlarge={clickLeavesOut ? undefined : grid.actions.enlarge}
          />
        ))}
      </div>
      {grid.enlarged && focused && <Enlarged tile={focused} />}
    </div>
  );
}

type TileProps = {
  tile: Tile;
  pictures: Pictures;
  url: string;
  selected: boolean;
  onChoose(extend: boolean): void;
  onEnlarge?(): void;
};

function describePlace({ recording, vendor_id }: NamedFixation) {
  return `${recording}, fixation ${vendor_id}`;
}

function TileView({ tile, pictures, url, selected, onChoose, onEnlarge }: TileProps) {
  const fixed = useReview().aois.get(tile.fixedAoiId ?? 0);
  const count = tile.members.length;
  const notes = [count > 1 && `run of ${count}`, tile.leftOut ? "left out" : fixed && `changed to ${aoiName(fixed)}`];
  const name = [describePlace(tile.shown), ...notes.filter(Boolean)].join(", ");
  return (
    <button
      type="button"
      className="tile"
      role="option"
      tabIndex={-1}
      title={name}
      aria-label={name}
      aria-selected={selected}
      data-fixation={tile.shown.fixation_id}
      data-left-out={tile.leftOut}
      data-fixed={fixed !== undefined && !tile.leftOut}
      style={colourOf(fixed)}
      onClick={(event) => onChoose(event.shiftKey)}
      onDoubleClick={onEnlarge}
    >
      <Thumbnail pictures={pictures} url={url} />
      {count > 1 && (
        <span className="tile-count">
          <Layers /> {count}
        </span>
      )}
      <TileNote tile={tile} />
    </button>
  );
}

function TileNote({ tile }: { tile: Tile }) {
  const fixed = useReview().aois.get(tile.fixedAoiId ?? 0);
  if (!tile.leftOut && !fixed) return null;
  return (
    <span className="tile-note">
      {fixed && !tile.leftOut ? (
        <AoiTag aoi={fixed} />
      ) : (
        <>
          <EyeOff /> Left out
        </>
      )}
    </span>
  );
}

function Enlarged({ tile }: { tile: Tile }) {
  const sight = useSights(tile.shown)(0);
  const pictures = useWantedPictures(sight ? [sight.cropUrl, sight.stillUrl] : []);
  return (
    <section className="enlarged" aria-label="Enlarged">
      <header className="row">
        <Name text={describePlace(tile.shown)} />
        {tile.members.length > 1 && <small>stands for {countOf(tile.members.length, "fixation")}</small>}
        <TileNote tile={tile} />
        <span className="spacer" />
        <CommandButton command="cancel" text="Back to the grid" />
      </header>
      {sight &&
        [false, true].map((whole) => <SightView key={String(whole)} pictures={pictures} sight={sight} whole={whole} />)}
    </section>
  );
}

/** For the step's footer. */
export function GridTools({ grid }: { grid: GridState }) {
  const focused = grid.tiles[grid.selection.focus];
  return (
    <>
      <CommandButton command="leaveOut" text={focused?.leftOut ? "Keep" : "Leave out"} disabled={!focused} />
      <CommandButton command="enlarge" text="Enlarge" pressed={grid.enlarged} disabled={!focused} />
    </>
  );
}
