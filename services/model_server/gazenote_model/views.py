"""Decodes stored pictures into what the encoder looks at. Each step is one OpenCV call, which threads can share."""

from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike

from gazenote.crops import cut_square
from gazenote.errors import BadInput
from gazenote_model.encoder import CROP_PX, THUMBNAIL_PX, WIDE_PX, Views

DAMAGED = "The stored pictures are damaged. Restore the blob store from a backup."


# Looks at an example image: where, and how much the crop takes in, as shares of the image's side. A fixation lands
# anywhere on an object, which seldom fills the crop.
_LOOKS = ((0.5, 0.5, 1.0), (0.5, 0.5, 2.0), (0.25, 0.25, 1.5), (0.75, 0.25, 1.5), (0.25, 0.75, 1.5), (0.75, 0.75, 1.5))


class Pictures(NamedTuple):
    crop: bytes
    still: bytes
    gaze: tuple[float, float]  # as a share of the frame


def of_fixations(pictures: list[Pictures]) -> Views:
    views = Views.blank(len(pictures))
    crops, wide, thumbnails, gaze = (part.numpy() for part in views)
    for row, (crop, still, (x, y)) in enumerate(pictures):
        crops[row] = cv2.resize(_read(crop, cv2.IMREAD_COLOR), (CROP_PX, CROP_PX), interpolation=cv2.INTER_AREA)
        frame = _read(still, cv2.IMREAD_REDUCED_COLOR_4)
        height, width = frame.shape[:2]
        wide[row] = cut_square(frame, x * width, y * height, width, WIDE_PX)
        thumbnails[row] = cv2.resize(frame, (THUMBNAIL_PX, THUMBNAIL_PX))
        gaze[row] = x, y
    views.gaze.clamp_(0, 1)
    return views


def of_photo(jpeg: bytes) -> Views:
    """Several views, each as if a fixation had landed on it."""
    views, photo = Views.blank(len(_LOOKS)), _read(jpeg, cv2.IMREAD_COLOR)
    side = len(photo)
    views.crops.numpy()[:] = [
        cut_square(photo, x * side, y * side, round(zoom * side), CROP_PX) for x, y, zoom in _LOOKS
    ]
    return views


def _read(jpeg: bytes, flags: int) -> MatLike:
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), flags) if jpeg else None
    if picture is None:
        raise BadInput(DAMAGED)
    return cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)
