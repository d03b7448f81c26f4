"""Finds fixations in gaze samples."""

from dataclasses import dataclass

import numpy as np

from gazenote.extraction import Camera
from gazenote.schemas import Detection, DispersionDetection, FlowDetection, VelocityDetection
from gazenote_extractor.detection.dispersion import find_by_dispersion
from gazenote_extractor.detection.lens import Lens
from gazenote_extractor.detection.motion import Motion
from gazenote_extractor.detection.speed import FLOW_STEP_MS, find_by_flow, find_by_velocity
from gazenote_extractor.detection.track import Track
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
    longest_loss_ms = detection.window_ms if isinstance(detection, VelocityDetection) else np.inf
    track = Track.of(gaze, detection.min_confidence, longest_loss_ms)
    if isinstance(detection, FlowDetection) and track.is_link.any():
        track = track.resampled(FLOW_STEP_MS)
    if not track.is_link.any():
        return Detected(*np.empty((4, 0)))

    lens, motion = Lens.of(camera, size_px), motion if detection.follow_head else None
    match detection:
        case VelocityDetection():
            runs = find_by_velocity(track, lens, motion, detection)
        case DispersionDetection():
            runs = find_by_dispersion(track, lens, motion, detection)
        case FlowDetection():
            runs = find_by_flow(track, lens, motion, detection)
    x_px, y_px = runs.means(track.px).T
    return Detected(track.time_ms[runs.firsts], track.time_ms[runs.lasts], x_px, y_px)
