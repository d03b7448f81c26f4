import { type PointerEvent, useRef } from "react";
import { GazeCircle, inPicture } from "../workspace/GazeCircle";
import { fixationAt } from "../workspace/scene";
import type { WorkspaceState } from "../workspace/useWorkspace";

// Less is a click with an unsteady hand.
const MIN_DRAG_PX = 4;

/** The still's gaze circle. Dragging it drafts an offset, and leaves a ring where the gaze is stored. */
export function MovableGaze({ state: { scene, selection, assistance, correction } }: { state: WorkspaceState }) {
  const { recording } = scene;
  const { draft, gaze, isMovable } = correction;
  const [from, to] = [inPicture(recording, fixationAt(scene, selection.focus)), inPicture(recording, gaze)];
  const grip = useRef({ x: 0, y: 0, clientX: 0, clientY: 0, hasMoved: false });

  function grab({ currentTarget, pointerId, button, clientX, clientY }: PointerEvent) {
    if (button !== 0) return;
    currentTarget.setPointerCapture(pointerId);
    grip.current = { x: to.x, y: to.y, clientX, clientY, hasMoved: false };
  }

  function drag({ currentTarget, pointerId, clientX, clientY }: PointerEvent) {
    const frame = currentTarget.parentElement;
    if (!frame || !currentTarget.hasPointerCapture(pointerId)) return;
    const [right, down] = [clientX - grip.current.clientX, clientY - grip.current.clientY];
    grip.current.hasMoved ||= Math.hypot(right, down) >= MIN_DRAG_PX;
    if (!grip.current.hasMoved) return;
    correction.moveTo({
      xPx: (grip.current.x + right / frame.clientWidth) * recording.width_px,
      yPx: (grip.current.y + down / frame.clientHeight) * recording.height_px,
    });
  }

  const percent = (share: number) => `${100 * share}%`;
  return (
    <>
      {correction.isMoved && (
        <svg className="gaze-trail" role="img" aria-label="Where the gaze was">
          <line x1={percent(from.x)} y1={percent(from.y)} x2={percent(to.x)} y2={percent(to.y)} />
          <circle cx={percent(from.x)} cy={percent(from.y)} r={4} />
        </svg>
      )}
      <GazeCircle
        recording={recording}
        {...gaze}
        mark={draft ? null : assistance.markAt(selection.focus)}
        offer={draft ? null : assistance.offerAt(selection.focus)}
        data-movable={isMovable}
        onPointerDown={grab}
        onPointerMove={drag}
      />
    </>
  );
}
