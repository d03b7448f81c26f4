import type { NamedFixation, Page } from "../api/types";
import { isSelected, type Selection } from "../workspace/selection";
import type { Given } from "./useDecisions";

export const GAP_PX = 4;
const MAX_TILE_PX = 220;

/** One crop of a grid, standing for its members. `fixedAoiId` is what the person gave in place of the page's AOI. */
export type Tile = { members: NamedFixation[]; shown: NamedFixation; leftOut: boolean; fixedAoiId?: number };

/** A page as it is on screen. */
export type Sheet = { aoiId: number; tiles: Tile[] };

export function tileOf(fixation: NamedFixation): Tile {
  return { members: [fixation], shown: fixation, leftOut: false };
}

export function sheetsOf({ aoi_id, tiles }: Page): Sheet[] {
  const laid = tiles.map(({ members, shown }) => ({ ...tileOf(members[shown] as NamedFixation), members }));
  return aoi_id === null || laid.length === 0 ? [] : [{ aoiId: aoi_id, tiles: laid }];
}

export function idsIn(tiles: Tile[]) {
  return tiles.flatMap((tile) => tile.members.map((member) => member.fixation_id));
}

export function labelsOf({ aoiId, tiles }: Sheet): Given[] {
  const kept = tiles.filter((tile) => !tile.leftOut);
  return kept.flatMap((tile) => tile.members.map((fixation) => ({ fixation, aoiId: tile.fixedAoiId ?? aoiId })));
}

export function changeSelected(tiles: Tile[], selection: Selection, change: Partial<Tile>) {
  return tiles.map((tile, index) => (isSelected(selection, index) ? { ...tile, ...change } : tile));
}

/** Gives each member of a run a tile of its own. */
export function unfold(tiles: Tile[], index: number) {
  return tiles.flatMap((tile, at) =>
    at === index ? tile.members.map((member) => ({ ...tile, members: [member], shown: member })) : [tile],
  );
}

/** The largest square tiles that all fit the box. */
export function fitGrid(count: number, widthPx: number, heightPx: number) {
  let best = { columns: 1, tilePx: 0 };
  for (let columns = 1; columns <= count; columns++) {
    const rows = Math.ceil(count / columns);
    const pitchPx = Math.min((widthPx + GAP_PX) / columns, (heightPx + GAP_PX) / rows);
    const tilePx = Math.min(MAX_TILE_PX, Math.floor(pitchPx - GAP_PX));
    if (tilePx > best.tilePx) best = { columns, tilePx };
  }
  return best;
}
