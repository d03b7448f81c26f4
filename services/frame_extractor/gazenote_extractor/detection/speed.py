"""The two methods in which a fixation is slow gaze. Speed belongs to the step between two samples."""

import numpy as np

from gazenote.schemas import FlowDetection, VelocityDetection
from gazenote_extractor.detection.head import picture_steps, steady_directions
from gazenote_extractor.detection.lens import Lens, degrees_between, lengths
from gazenote_extractor.detection.motion import Motion
from gazenote_extractor.detection.runs import Runs
from gazenote_extractor.detection.track import ROUNDING_MS, Track, interpolate
from gazenote_extractor.frame_index import Floats
from gazenote_extractor.timing import usual_step_ms

FLOW_STEP_MS = 5

_UNEVEN_STEPS = 1.25
# Savitzky and Golay's filter: the weights that give the middle of a cubic fitted to 11 samples.
_OFFSETS = range(-5, 6)
_WEIGHTS = np.linalg.pinv(np.vander(_OFFSETS, 4))[-1]
_PICTURE_SPEED_STEPS = 41


def find_by_velocity(track: Track, lens: Lens, motion: Motion | None, detection: VelocityDetection) -> Runs:
    directions = _medians_of_three(track, steady_directions(track.px, picture_steps(track, lens, motion), lens))
    is_slow = _degrees_per_s(track, directions, detection.window_ms) < detection.max_deg_per_s
    runs = Runs.linked_by(track.is_link & is_slow)
    centres = runs.means(directions)
    return _tidied(runs, degrees_between(centres[:-1], centres[1:]), track, detection)


def find_by_flow(track: Track, lens: Lens, motion: Motion | None, detection: FlowDetection) -> Runs:
    """The track has a sample every FLOW_STEP_MS."""
    px = np.zeros_like(track.px)
    for offset, weight in zip(_OFFSETS, _WEIGHTS, strict=True):
        px += weight * track.neighbours(track.px, offset)
    steps_px, per_s = picture_steps(track, lens, motion), 1000 / FLOW_STEP_MS
    speeds = lengths(np.diff(px, axis=0) - steps_px[1:]) * per_s
    picture_speeds = _root_mean_squares(lengths(steps_px[1:]) * track.is_link * per_s, _PICTURE_SPEED_STEPS)

    runs = Runs.linked_by(track.is_link & (speeds < detection.max_px_per_s + detection.motion_gain * picture_speeds))
    directions = steady_directions(px, steps_px, lens)
    return _tidied(runs, degrees_between(directions[runs.lasts[:-1]], directions[runs.firsts[1:]]), track, detection)


def _medians_of_three(track: Track, rows: Floats) -> Floats:
    medians = np.empty_like(rows)
    for axis, values in enumerate(rows.T):
        before, after = track.neighbours(values, -1), track.neighbours(values, 1)
        medians[:, axis] = values.clip(np.minimum(before, after), np.maximum(before, after))
    return medians


def _degrees_per_s(track: Track, directions: Floats, window_ms: float) -> Floats:
    """Over a window around each step, which is at least the step and at most its stretch."""
    time_ms, (firsts, lasts) = track.time_ms, track.stretch_bounds
    margin_ms = np.maximum(window_ms - np.diff(time_ms), 0) / 2
    from_ms = np.maximum(time_ms[:-1] - margin_ms, time_ms[firsts[:-1]])
    to_ms = np.minimum(time_ms[1:] + margin_ms, time_ms[lasts[1:]])
    moved_deg = degrees_between(interpolate(from_ms, time_ms, directions), interpolate(to_ms, time_ms, directions))
    # Spread over the time of missing samples, a saccade would pass for slow.
    taken_ms: Floats = np.minimum(to_ms - from_ms, max(window_ms, _UNEVEN_STEPS * usual_step_ms(time_ms)))
    return 1000 * moved_deg / taken_ms


def _root_mean_squares(values: Floats, count: int) -> Floats:
    means: Floats = np.convolve(np.pad(values**2, count // 2, "edge"), np.full(count, 1 / count), "valid")
    return np.sqrt(means)


def _tidied(runs: Runs, apart_deg: Floats, track: Track, detection: VelocityDetection | FlowDetection) -> Runs:
    apart_ms = track.time_ms[runs.firsts[1:]] - track.time_ms[runs.lasts[:-1]]
    runs = runs.joined((apart_ms <= detection.join_gap_ms + ROUNDING_MS) & (apart_deg <= detection.join_deg))
    return runs.where(track.time_ms[runs.lasts] - track.time_ms[runs.firsts] >= detection.min_ms - ROUNDING_MS)
