import fc from "fast-check";
import { expect, test } from "vitest";
import { changeSelected, fitGrid, GAP_PX, labelsOf, type Sheet, sheetsOf, unfold } from "./tiles";

/** A page of AOI 7 whose runs have these lengths. Its fixations count up from 0. */
function sheetWith(lengths: number[]) {
  let id = 0;
  const member = () => ({
    recording_id: "r",
    recording: "r",
    revision: 1,
    vendor_id: "",
    position: id,
    fixation_id: id++,
  });
  const tiles = lengths.map((length) => ({
    members: Array.from({ length }, member),
    shown: length - 1,
    confidence: 0.5,
    sure: false,
  }));
  return sheetsOf({ aoi_id: 7, tiles })[0] as Sheet;
}

const pairsOf = (sheet: Sheet) => labelsOf(sheet).map(({ fixation, aoiId }) => [fixation.fixation_id, aoiId]);

test("a page gives its AOI to every member, but for the fixed tiles and those left out", () => {
  const sheet = sheetWith([2, 1, 2, 1]);
  const fixed = changeSelected(sheet.tiles, { anchor: 2, focus: 1 }, { fixedAoiId: 3 });
  const tiles = changeSelected(fixed, { anchor: 1, focus: 1 }, { leftOut: true });
  expect(pairsOf({ ...sheet, tiles }).join(" ")).toBe("0,7 1,7 3,3 4,3 5,7");
  expect(sheetsOf({ aoi_id: null, tiles: [] })).toEqual([]);
});

test("unfolding shows every member of one run, and changes no label", () => {
  const holds = fc.property(fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 }), fc.nat(), (lengths, at) => {
    const index = at % lengths.length;
    const sheet = sheetWith(lengths);
    const fixed = changeSelected(sheet.tiles, { anchor: index, focus: index }, { fixedAoiId: 3 });
    const tiles = unfold(fixed, index);
    expect(pairsOf({ ...sheet, tiles })).toEqual(pairsOf({ ...sheet, tiles: fixed }));
    expect(tiles.map((tile) => tile.shown)).toEqual(
      fixed.flatMap((tile, at) => (at === index ? tile.members : [tile.shown])),
    );
  });
  fc.assert(holds, { seed: 1, numRuns: 50 });
});

test("every tile fits the box, and 60 fill a laptop's", () => {
  const side = fc.integer({ min: 200, max: 3000 });
  const holds = fc.property(fc.integer({ min: 1, max: 240 }), side, side, (count, widthPx, heightPx) => {
    const { columns, tilePx } = fitGrid(count, widthPx, heightPx);
    expect(tilePx).toBeGreaterThan(0);
    expect(columns * (tilePx + GAP_PX) - GAP_PX).toBeLessThanOrEqual(widthPx);
    expect(Math.ceil(count / columns) * (tilePx + GAP_PX) - GAP_PX).toBeLessThanOrEqual(heightPx);
  });
  fc.assert(holds, { seed: 1 });
  expect(fitGrid(60, 800, 500)).toEqual({ columns: 10, tilePx: 76 });
});
