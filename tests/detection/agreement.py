"""How well two sets of fixations agree, such as gazenote's and a vendor's."""

import json
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import cohen_kappa_score

from gazenote_extractor.assembly import assemble
from gazenote_extractor.detection import Detected, detect
from gazenote_extractor.detection.head import picture_steps
from gazenote_extractor.detection.lens import Lens, lengths
from gazenote_extractor.detection.motion import measure_motion
from gazenote_extractor.detection.track import Track
from gazenote_extractor.discovery import find_recordings
from gazenote_extractor.placing import Placer
from gazenote_extractor.recording import read_recording

NEON_PX, INVISIBLE_PX = (1600, 1200), (1088, 1080)
LEAST_OVERLAP = 0.5  # of the time that either of two fixations covers


@dataclass(frozen=True)
class Agreement:
    true_count: int
    found_count: int
    kappa: float  # of whether each sample lies in a fixation
    f1: float
    position_px: float  # this and the next are medians over the pairs
    edge_ms: float


def compare(truth, found, time_ms):
    """Two fixations are a pair if they overlap by over half, which no fixation can do twice."""
    starts, ends = (truth.start_ms[:, None], found.start_ms), (truth.end_ms[:, None], found.end_ms)
    overlaps = (np.minimum(*ends) - np.maximum(*starts)) / (np.maximum(*ends) - np.minimum(*starts))
    pairs = np.nonzero(overlaps > LEAST_OVERLAP)
    errors = np.abs(np.array([*vars(truth).values()])[:, pairs[0]] - np.array([*vars(found).values()])[:, pairs[1]])
    return Agreement(
        *overlaps.shape,
        kappa=cohen_kappa_score(_covers(truth, time_ms), _covers(found, time_ms)),
        f1=2 * len(pairs[0]) / sum(overlaps.shape),
        position_px=np.median(np.hypot(*errors[2:])) if errors.size else np.nan,
        edge_ms=np.median(errors[:2]) if errors.size else np.nan,
    )


def _covers(fixations, time_ms):
    margin_ms = 0.001
    return (
        (time_ms >= fixations.start_ms[:, None] - margin_ms) & (time_ms <= fixations.end_ms[:, None] + margin_ms)
    ).any(0)


def compare_with_vendor(folder, size_px, detection):
    """Follows the head only where there is a video."""
    reader = find_recordings(folder)[0].reader
    parts, origin_ms, motion = reader.video_parts(), 0, None
    if detection.follow_head and any(part.video for part in parts):
        assembly = assemble(parts)
        origin_ms, motion = assembly.origin_ms, measure_motion(assembly.footage)
    placer = Placer(reader, origin_ms, size_px)
    table, gaze = placer.fixations(reader.fixations()), placer.gaze(reader.gaze())
    x_px, y_px = _offset_missing_from_fixations(folder)
    truth = Detected(
        np.array(table.start_ms), np.array(table.end_ms), np.add(table.x_px, x_px), np.add(table.y_px, y_px)
    )
    return compare(truth, detect(gaze, size_px, reader.camera(), detection, motion), gaze.time_ms)


def gaze_drift_px(folder):
    """How far the gaze moves in the median 200 ms: in the picture, and once the picture's motion is taken out."""
    recording = read_recording(find_recordings(folder)[0].reader)
    footage, track = recording.footage, Track.of(recording.gaze, 0).resampled(5)
    steps_px = picture_steps(track, Lens.of(None, footage.size_px), measure_motion(footage))
    is_filmed = (track.time_ms[:-40] >= footage.time_ms[0]) & (track.time_ms[40:] <= footage.time_ms[-1])
    return [np.median(lengths(px[40:] - px[:-40])[is_filmed]) for px in (track.px, track.px - steps_px.cumsum(axis=0))]


def _offset_missing_from_fixations(folder):
    """Before 2.9.31, Neon's app added the wearer's offset only to the gaze. Both shared recordings are that old."""
    info = folder / "info.json"
    return json.loads(info.read_text())["gaze_offset"] if info.exists() else (0, 0)
