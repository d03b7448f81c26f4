import { expect, test } from "vitest";
import type { Aoi } from "../api/types";
import { groupSimilar } from "./similar";

const aois = new Map([1, 2, 3].map((id) => [id, { id } as Aoi]));
const choice = (id: number) => ({ aoi: aois.get(id) as Aoi, confidence: 0.5 });
const found = [9, 2, 1, 2, 2, 1, 1].map((aoi_id, rank) => ({ aoi_id, example_id: String(rank), fixation: null }));

function shown(first: number, second?: number) {
  const offer = { first: choice(first), second: second ? choice(second) : null, doubt: null };
  return groupSimilar(found, offer, aois).map(({ aoi, examples }) => [aoi.id, ...examples.map((e) => e.example_id)]);
}

test("the most similar are shown whatever their AOI, unless it is removed", () => {
  expect(shown(1)).toEqual([
    [2, "1", "3", "4"],
    [1, "2"],
  ]);
});

test("a torn suggestion shows examples of both choices in their order, even if one has none", () => {
  expect(shown(1, 2)).toEqual([
    [1, "2", "5"],
    [2, "1", "3"],
  ]);
  expect(shown(3, 1)).toEqual([[3], [1, "2", "5"]]);
});
