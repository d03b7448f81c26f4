import type { Aoi, LabelledExample } from "../api/types";
import type { Offer } from "./scene";

export const SIMILAR_COUNT = 4;

export type SimilarGroup = { aoi: Aoi; examples: LabelledExample[] };

/** The few examples to show, by AOI: the most similar of all or, where the model is torn, as many of each choice. */
export function groupSimilar(found: LabelledExample[], offer: Offer, aois: ReadonlyMap<number, Aoi>): SimilarGroup[] {
  const groupOf = (aoi: Aoi, from: LabelledExample[], most: number) => ({
    aoi,
    examples: from.filter((example) => example.aoi_id === aoi.id).slice(0, most),
  });
  if (offer.second) return [offer.first, offer.second].map(({ aoi }) => groupOf(aoi, found, SIMILAR_COUNT / 2));
  const nearest = found.filter((example) => aois.has(example.aoi_id)).slice(0, SIMILAR_COUNT);
  const named = new Set(nearest.flatMap((example) => aois.get(example.aoi_id) ?? []));
  return [...named].map((aoi) => groupOf(aoi, nearest, SIMILAR_COUNT));
}
