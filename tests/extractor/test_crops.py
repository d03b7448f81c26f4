import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazenote.chunks import CROP_PADDING_GREY, CROP_PX
from gazenote.crops import cut_crop

FRAME = np.random.default_rng(0).integers(0, 256, (200, 960, 3), np.uint8)  # so wide that a crop is not scaled
MARGIN_PX = 1000
PADDED = np.pad(FRAME, [(MARGIN_PX, MARGIN_PX)] * 2 + [(0, 0)], constant_values=CROP_PADDING_GREY)


@given(st.integers(-400, 1400), st.integers(-400, 600))
def test_the_crop_is_centred_on_the_gaze_and_padded_never_shifted(x_px, y_px):
    left, top = MARGIN_PX + x_px - CROP_PX // 2, MARGIN_PX + y_px - CROP_PX // 2

    assert np.array_equal(cut_crop(FRAME, x_px, y_px), PADDED[top : top + CROP_PX, left : left + CROP_PX])


@pytest.mark.parametrize("width_px", [400, 1920])
def test_the_crop_spans_35_percent_of_the_width(width_px):
    frame = np.zeros((width_px, width_px, 3), np.uint8)
    frame[:, : width_px // 10] = 255

    is_white = cut_crop(frame, width_px * 0.175, width_px / 2)[0, :, 0] > 128
    assert is_white.sum() == pytest.approx(CROP_PX * 10 / 35, abs=1)


def test_gaze_far_outside_gives_plain_grey():
    assert (cut_crop(FRAME, 1e15, -1e15) == CROP_PADDING_GREY).all()
