import { aoiName } from "../aois/aoi";
import type { Recording } from "../api/types";
import { Name } from "../components/controls";
import { formatShare } from "../format";
import { Badge } from "./Badge";
import type { Mark } from "./scene";

type Props = { recording: Recording; xPx: number; yPx: number; mark: Mark | null };

const clamp = (share: number) => Math.max(0, Math.min(1, share));

export function GazeCircle({ recording, xPx, yPx, mark }: Props) {
  const [x, y] = [xPx / recording.width_px, yPx / recording.height_px];
  const outside = x !== clamp(x) || y !== clamp(y);
  return (
    <div
      className="gaze"
      data-level={mark?.level}
      data-across={x < 0.2 ? "left" : x > 0.8 ? "right" : "middle"}
      data-low={y > 0.8}
      style={{ left: `${clamp(x) * 100}%`, top: `${clamp(y) * 100}%` }}
    >
      {(mark || outside) && (
        <span className="gaze-name">
          {mark && <Badge level={mark.level} />}
          {mark && <Name text={aoiName(mark.aoi)} />}
          {mark?.confidence !== undefined && <small>{formatShare(mark.confidence)}</small>}
          {outside && <small>gaze outside the picture</small>}
        </span>
      )}
    </div>
  );
}
