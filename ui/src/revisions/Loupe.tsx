import type { CSSProperties } from "react";
import { Picture } from "../labelling/Picture";
import type { WorkspaceState } from "../workspace/useWorkspace";

/** The still, magnified around the moved gaze. It stands in for the stored crop, which is of where the gaze was. */
export function Loupe({ state: { scene, pictures, correction } }: { state: WorkspaceState }) {
  const { width_px, height_px } = scene.recording;
  const [x, y] = [correction.gaze.xPx / width_px, correction.gaze.yPx / height_px];
  const style = { "--ratio": width_px / height_px, "--x": x, "--y": y } as CSSProperties;
  return (
    <div className="loupe" data-state={pictures.state} style={style}>
      <Picture bitmap={pictures.still} label="Around the moved gaze" />
      {pictures.still && <div className="gaze" />}
    </div>
  );
}
