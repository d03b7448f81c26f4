"""The square around the gaze that the model sees."""

import cv2
import numpy as np
from cv2.typing import MatLike

from gazenote.chunks import CROP_PADDING_GREY, CROP_PX

CROP_SHARE_OF_WIDTH = 0.35


def cut_crop(frame: MatLike, x_px: float, y_px: float) -> MatLike:
    return cut_square(frame, x_px, y_px, max(1, round(CROP_SHARE_OF_WIDTH * frame.shape[1])), CROP_PX)


def cut_square(frame: MatLike, x_px: float, y_px: float, side: int, size_px: int) -> MatLike:
    """Centred on the gaze even at the frame's edge or beyond it; what lies outside the frame is grey."""
    height, width = frame.shape[:2]
    left, top = round(x_px - side / 2), round(y_px - side / 2)
    square = np.full((side, side, 3), CROP_PADDING_GREY, np.uint8)
    if -side < left < width and -side < top < height:
        seen = frame[max(top, 0) : top + side, max(left, 0) : left + side]
        square[max(-top, 0) :, max(-left, 0) :][: seen.shape[0], : seen.shape[1]] = seen
    return cv2.resize(square, (size_px, size_px), interpolation=cv2.INTER_AREA if side > size_px else cv2.INTER_CUBIC)
