"""How the picture moves from frame to frame, which is how the head turns."""

import io
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from gazenote_extractor.footage import Footage, Part
from gazenote_extractor.frame_index import Floats, pack_arrays
from gazenote_extractor.video import open_video


@dataclass(frozen=True)
class Motion:
    time_ms: Floats  # of each frame
    x_px: Floats  # since the frame before; 0 where that is not known
    y_px: Floats

    def to_bytes(self) -> bytes:
        return pack_arrays(vars(self))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data)) as arrays:
            return cls(**arrays)


def measure_motion(footage: Footage) -> Motion:
    x_px, y_px = np.concatenate([_steps(part) for part in footage.parts]).T
    return Motion(footage.time_ms, x_px, y_px)


def _steps(part: Part) -> Floats:
    index, reformatter = part.index, VideoReformatter()
    steps = np.zeros((index.frame_count, 2))
    size = (192, 128) if index.quarter_turns % 2 == 0 else (128, 192)
    grid = np.mgrid[8:192:16, 8:128:16].reshape(2, -1).T.astype(np.float32)
    before, number = None, -2
    with open_video(part.video) as video:
        for frame in video.decode(index.packet_frames, index.packets_needed_for_all):
            if frame.pts is None or frame.pts < 0:
                continue
            small = reformatter.reformat(frame, *size, format="gray", interpolation="AREA", threads=1).to_ndarray()
            picture = np.ascontiguousarray(np.rot90(small, index.quarter_turns))
            if before is not None and frame.pts == number + 1:
                moved, found, _ = cv2.calcOpticalFlowPyrLK(before, picture, grid, grid.copy(), winSize=(15, 15))
                if found.mean() > 0.5:
                    steps[frame.pts] = np.median((moved - grid)[found.ravel() > 0], axis=0)
            before, number = picture, frame.pts
    return steps * (index.width_px / 192, index.height_px / 128)
