"""The one place where times are matched to frames."""

import numpy as np

from gazenote_extractor.frame_index import NO_FRAME, Flags, Floats, Ints

SHORTEST_HOLE_STEPS = 3

_SHORTEST_HOLE_MS = 1000
_LONE_FRAME_MS = 1000 / 30


def usual_step_ms(frame_ms: Floats) -> float:
    return float(np.median(np.diff(frame_ms))) if len(frame_ms) > 1 else _LONE_FRAME_MS


def duration_ms(frame_ms: Floats) -> float:
    """Up to the end of the last frame."""
    return float(frame_ms[-1]) + usual_step_ms(frame_ms)


def find_holes(frame_ms: Floats) -> Flags:
    """For each frame but the last, whether the next comes so late that nothing shows the time between."""
    return np.diff(frame_ms) > _longest_step_ms(usual_step_ms(frame_ms))


def _longest_step_ms(usual_ms: float) -> float:
    return max(_SHORTEST_HOLE_MS, SHORTEST_HOLE_STEPS * usual_ms)


def match_frames(frame_ms: Floats, start_ms: Floats, end_ms: Floats) -> Ints:
    """For each fixation the frame nearest its midpoint, the earlier of two equally near.

    Beyond the video's ends and in its holes, the nearest frame shows another moment. There it counts only if it was
    recorded during the fixation or within one frame's time of its midpoint; otherwise the answer is NO_FRAME.
    """
    middle_ms = (start_ms + end_ms) / 2
    bounded_ms = np.concatenate([[-np.inf], frame_ms, [np.inf]])
    after = np.searchsorted(frame_ms, middle_ms)
    since_ms, until_ms = middle_ms - bounded_ms[after], bounded_ms[after + 1] - middle_ms
    nearest = after - (since_ms <= until_ms)

    step_ms = usual_step_ms(frame_ms)
    is_covered = since_ms + until_ms <= _longest_step_ms(step_ms)
    is_close = np.minimum(since_ms, until_ms) <= np.maximum(step_ms, (end_ms - start_ms) / 2)
    return np.where(is_covered | is_close, nearest, NO_FRAME)
