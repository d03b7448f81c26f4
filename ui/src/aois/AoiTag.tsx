import { memo } from "react";
import type { Aoi } from "../api/types";
import { keyText } from "../components/Keycap";
import { aoiName, colourOf } from "./aoi";

/** An AOI's key on its colour, and its name. */
export const AoiTag = memo(function AoiTag({ aoi }: { aoi: Aoi }) {
  return (
    <span className="aoi-tag" style={colourOf(aoi)} title={aoiName(aoi)}>
      <kbd>{keyText(aoi.key ?? "")}</kbd>
      <span className="clip">{aoiName(aoi)}</span>
    </span>
  );
});
