import { pictureUrl } from "../api/client";
import { usePicture, useWantedPictures } from "../labelling/pictures";
import { awaitsPicture, fixationAt, type Scene } from "./scene";

// Nearest first. Sixteen ahead is five seconds of quick labelling.
const NEAR_OFFSETS = [0, 1, 2, -1];
const FAR_OFFSETS = [3, 4, 5, 6, -2, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, -3];

export type FocusPictures = ReturnType<typeof usePictures>;

function urlsOf(scene: Scene, position: number) {
  if (fixationAt(scene, position).frame === null || awaitsPicture(scene, position)) return [];
  return (["stills", "crops"] as const).map((kind) => pictureUrl(scene.path, kind, position, scene.recording.revision));
}

/** The pictures of the fixation in focus. Those around it, and those a jump away, are loaded meanwhile. */
export function usePictures(scene: Scene, focus: number, jumpTargets: (number | null)[]) {
  const around = (offset: number) => focus + offset;
  const positions = [...NEAR_OFFSETS.map(around), ...jumpTargets, ...FAR_OFFSETS.map(around)];
  const pictures = useWantedPictures(
    positions.flatMap((position) => (position === null ? [] : urlsOf(scene, position))),
  );
  const [stillUrl = "", cropUrl = ""] = urlsOf(scene, focus);
  const { bitmap: still, state } = usePicture(pictures, stillUrl);
  return { still, crop: usePicture(pictures, cropUrl).bitmap, state: awaitsPicture(scene, focus) ? "coming" : state };
}
