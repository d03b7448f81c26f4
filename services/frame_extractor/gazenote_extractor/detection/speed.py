"""The two methods in which a fixation is slow gaze. Speed belongs to the step between two samples."""

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.signal import savgol_coeffs

from gazenote.schemas import FlowDetection, VelocityDetection
from gazenote_extractor.detection.head import picture_steps, steady_directions
from gazenote_extractor.detection.lens import Lens, degrees_between, lengths
from gazenote_extractor.detection.motion import Motion
from gazenote_extractor.detection.runs import Runs
from gazenote_extractor.detection.track import Track, interpolate
from gazenote_extractor.frame_index import Floats

_SMOOTHING = savgol_coeffs(11, 3)
_PICTURE_SPEED_STEPS = 41


def find_by_velocity(track: Track, lens: Lens, motion: Motion | None, detection: VelocityDetection) -> Runs:
    directions = steady_directions(track.px, picture_steps(track, motion), lens)
    before, after = track.neighbours(directions, -1), track.neighbours(directions, 1)
    medians = directions.clip(np.minimum(before, after), np.maximum(before, after))

    time_ms, (firsts, lasts) = track.time_ms, track.stretch_bounds
    margin_ms = np.maximum(detection.window_ms - np.diff(time_ms), 0) / 2
    from_ms = np.maximum(time_ms[:-1] - margin_ms, time_ms[firsts[:-1]])
    to_ms = np.minimum(time_ms[1:] + margin_ms, time_ms[lasts[1:]])
    moved_deg = degrees_between(interpolate(from_ms, time_ms, medians), interpolate(to_ms, time_ms, medians))

    runs = Runs.linked_by(track.is_link & (moved_deg < detection.max_deg_per_s * (to_ms - from_ms) / 1000))
    centres = runs.means(medians)
    return _tidied(runs, degrees_between(centres[:-1], centres[1:]), track, detection)


def find_by_flow(track: Track, lens: Lens, motion: Motion | None, detection: FlowDetection) -> Runs:
    px = np.zeros_like(track.px)
    for offset, weight in enumerate(_SMOOTHING, -(len(_SMOOTHING) // 2)):
        px += weight * track.neighbours(track.px, offset)
    steps_px, steps_s = picture_steps(track, motion), np.diff(track.time_ms) / 1000
    picture_speeds = lengths(steps_px[1:]) / steps_s
    usual_speeds = np.sqrt(uniform_filter1d(picture_speeds**2, _PICTURE_SPEED_STEPS).clip(0))
    speeds = lengths(np.diff(px, axis=0) - steps_px[1:]) / steps_s

    runs = Runs.linked_by(track.is_link & (speeds < detection.max_px_per_s + detection.motion_gain * usual_speeds))
    directions = steady_directions(px, steps_px, lens)
    return _tidied(runs, degrees_between(directions[runs.lasts[:-1]], directions[runs.firsts[1:]]), track, detection)


def _tidied(runs: Runs, apart_deg: Floats, track: Track, detection: VelocityDetection | FlowDetection) -> Runs:
    apart_ms = np.round(track.time_ms[runs.firsts[1:]] - track.time_ms[runs.lasts[:-1]], 6)
    joined = runs.joined((apart_ms <= detection.join_gap_ms) & (apart_deg <= detection.join_deg))
    return track.lasting(joined, detection.min_ms)
