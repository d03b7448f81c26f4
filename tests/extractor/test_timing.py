import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazenote_extractor.frame_index import NO_FRAME
from gazenote_extractor.timing import match_frames

WITH_A_HOLE_MS = np.array([*range(0, 1001, 40), *range(5000, 6001, 40)], float)


def match(frame_ms, start_ms, end_ms):
    return match_frames(frame_ms, np.array([start_ms], float), np.array([end_ms], float))[0]


@given(st.lists(st.integers(1, 1000), min_size=1, max_size=30), st.floats(0, 1), st.integers(0, 4000))
def test_within_the_video_the_frame_is_the_nearest_to_the_midpoint(steps_ms, share, half_ms):
    frame_ms = np.cumsum([0.0, *steps_ms])
    middle_ms = round(share * frame_ms[-1])

    assert match(frame_ms, middle_ms - half_ms, middle_ms + half_ms) == np.abs(frame_ms - middle_ms).argmin()


@pytest.mark.parametrize(
    ("start_ms", "end_ms", "frame"),
    [
        (-400, -200, NO_FRAME),
        (-150, 50, 0),
        (2000, 2300, NO_FRAME),
        (950, 1250, 25),
        (4970, 4990, 26),
        (6010, 6030, 51),
        (6010, 6300, NO_FRAME),
    ],
)
def test_at_the_ends_and_in_a_hole_only_a_frame_of_that_moment_counts(start_ms, end_ms, frame):
    assert match(WITH_A_HOLE_MS, start_ms, end_ms) == frame


def test_a_slow_video_has_no_holes():
    assert match(np.arange(5) * 2000.0, 2900, 3000) == 1
