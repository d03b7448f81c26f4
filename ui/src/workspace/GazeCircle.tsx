import type { ComponentProps } from "react";
import { aoiName } from "../aois/aoi";
import type { Recording } from "../api/types";
import { Name } from "../components/controls";
import { formatChance } from "../format";
import type { Point } from "../revisions/offsets";
import { Badge } from "./Badge";
import { ChoiceTag } from "./ChoiceTag";
import type { Mark, Offer } from "./scene";

type Props = ComponentProps<"div"> & {
  recording: Recording;
  xPx: number;
  yPx: number;
  mark: Mark | null;
  offer?: Offer | null;
};

const clamp = (share: number) => Math.max(0, Math.min(1, share));

/** The nearest point of the picture, as shares of its width and height. */
export function inPicture(recording: Recording, { xPx, yPx }: Point) {
  const [x, y] = [xPx / recording.width_px, yPx / recording.height_px];
  return { x: clamp(x), y: clamp(y), outside: x !== clamp(x) || y !== clamp(y) };
}

export function GazeCircle({ recording, xPx, yPx, mark, offer, ...rest }: Props) {
  const { x, y, outside } = inPicture(recording, { xPx, yPx });
  return (
    <div
      className="gaze"
      data-level={mark?.level}
      data-across={x < 0.2 ? "left" : x > 0.8 ? "right" : "middle"}
      data-low={y > 0.75}
      style={{ left: `${x * 100}%`, top: `${y * 100}%` }}
      {...rest}
    >
      {(mark || outside) && (
        <span className="gaze-name">
          {mark && <Badge level={mark.level} />}
          {offer?.second ? (
            <span className="gaze-choices">
              <ChoiceTag {...offer.first} />
              <ChoiceTag {...offer.second} />
            </span>
          ) : (
            <>
              {mark && <Name text={aoiName(mark.aoi)} />}
              {mark?.level === "automatic" && <small>automatic</small>}
              {mark?.confidence !== undefined && <small>{formatChance(mark.confidence)}</small>}
            </>
          )}
          {outside && <small>gaze outside the picture</small>}
        </span>
      )}
    </div>
  );
}
