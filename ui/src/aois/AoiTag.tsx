import { memo } from "react";
import type { Aoi } from "../api/types";
import { Name } from "../components/controls";
import { keyText } from "../components/Keycap";
import { aoiName, colourOf } from "./aoi";

/** An AOI's key on its colour, and its name. */
export const AoiTag = memo(function AoiTag({ aoi }: { aoi: Aoi }) {
  return (
    <span className="aoi-tag" style={colourOf(aoi)}>
      <kbd>{keyText(aoi.key ?? "")}</kbd>
      <Name text={aoiName(aoi)} />
    </span>
  );
});
