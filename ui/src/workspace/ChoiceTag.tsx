import { AoiTag } from "../aois/AoiTag";
import { formatChance } from "../format";
import type { Choice } from "./scene";

export function ChoiceTag({ aoi, confidence }: Choice) {
  return (
    <span className="choice">
      <AoiTag aoi={aoi} />
      <small>{formatChance(confidence)}</small>
    </span>
  );
}
