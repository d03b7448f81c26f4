"""Decodes stored pictures into what the encoder looks at. Each step is one OpenCV call, which threads can share."""

from typing import NamedTuple

import cv2
import numpy as np
import torch
from cv2.typing import MatLike

from gazenote.crops import cut_square
from gazenote.errors import BadInput
from gazenote_model.encoder import CROP_PX, WIDE_PX, Views

DAMAGED = "The stored pictures are damaged. Restore the blob store from a backup."


class Pictures(NamedTuple):
    crop: bytes
    still: bytes  # empty, with a gaze of NaN, for an example image that has no frame
    gaze: tuple[float, float]  # as a share of the frame


def decode(pictures: list[Pictures]) -> Views:
    crops = np.empty((len(pictures), CROP_PX, CROP_PX, 3), np.uint8)
    wide = np.zeros((len(pictures), WIDE_PX, WIDE_PX, 3), np.uint8)
    for row, (crop, still, (x, y)) in enumerate(pictures):
        crops[row] = cv2.resize(_read(crop, cv2.IMREAD_COLOR), (CROP_PX, CROP_PX), interpolation=cv2.INTER_AREA)
        if still:
            frame = _read(still, cv2.IMREAD_REDUCED_COLOR_4)
            height, width = frame.shape[:2]
            wide[row] = cut_square(frame, x * width, y * height, width, WIDE_PX)
    gaze = torch.tensor([picture.gaze for picture in pictures]).clamp(0, 1)
    return Views(torch.from_numpy(crops), torch.from_numpy(wide), gaze)


def _read(jpeg: bytes, flags: int) -> MatLike:
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), flags)
    if picture is None:
        raise BadInput(DAMAGED)
    return cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)
