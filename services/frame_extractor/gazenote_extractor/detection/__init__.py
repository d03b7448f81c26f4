"""Finds fixations in gaze samples."""

from dataclasses import dataclass

from gazenote.extraction import Camera
from gazenote.schemas import Detection
from gazenote_extractor.detection.motion import Motion
from gazenote_extractor.frame_index import Floats
from gazenote_extractor.gaze import Samples


@dataclass(frozen=True)
class Detected:
    """In time order, with no overlap. A position is the mean of the fixation's samples."""

    start_ms: Floats
    end_ms: Floats
    x_px: Floats
    y_px: Floats


def detect(
    gaze: Samples, size_px: tuple[int, int], camera: Camera | None, detection: Detection, motion: Motion | None
) -> Detected:
    """`motion` is None if the detection does not follow the head, or there is no video."""
    raise NotImplementedError
