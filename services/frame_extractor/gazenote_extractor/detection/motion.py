"""How the picture moves from frame to frame, which is how the head turns."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import av
import cv2
import numpy as np
from cv2.typing import MatLike

from gazenote_extractor.detection.warp import find_warp
from gazenote_extractor.footage import Footage, Part
from gazenote_extractor.frame_index import NO_FRAME, Floats
from gazenote_extractor.packing import Packable
from gazenote_extractor.video import open_video

_MAX_SIDE_PX = 300
_LONGEST_STEP_MS = 250
_MOST_JPEG_HALVINGS = 3
_GREY_PLANE_FIRST = {"yuv420p", "yuvj420p", "yuv422p", "yuvj422p"}


@dataclass(frozen=True)
class Motion(Packable):
    time_ms: Floats  # of each frame
    # For each frame, a 2×3 matrix that gives from a point's x, y and 1 its shift since the frame before, in pixels.
    # Zero where that is not known.
    warps: Floats


def measure_motion(footage: Footage) -> Motion:
    return Motion(footage.time_ms, np.concatenate([_warps(part) for part in footage.parts]))


def _warps(part: Part) -> Floats:
    time_ms, size_px = part.index.time_ms, np.array([part.index.width_px, part.index.height_px])
    halvings = max(0, int(np.ceil(np.log2(size_px.max() / _MAX_SIDE_PX))))
    warps = np.zeros((len(time_ms), 2, 3))
    for (earlier, before), (number, after) in pairwise(_small_pictures(part, halvings)):
        is_near = earlier < number and time_ms[number] - time_ms[earlier] <= _LONGEST_STEP_MS
        if is_near and (warp := find_warp(before, after)) is not None:
            scales = size_px / after.shape[::-1]
            # Frames between the two, which could not be decoded, share the motion.
            warps[earlier + 1 : number + 1] = warp * scales[:, None] / [*scales, 1] / (number - earlier)
    return warps


def _small_pictures(part: Part, halvings: int) -> Iterator[tuple[int, MatLike]]:
    """Grey and upright, with their frames' numbers."""
    index = part.index
    width_px, height_px = (max(1, side_px >> halvings) for side_px in (index.width_px, index.height_px))
    stored_px = (height_px, width_px) if index.quarter_turns % 2 else (width_px, height_px)
    with open_video(part.video) as video:
        codec = video.stream.codec_context
        # Shortcuts whose flaws do not show in so small a picture.
        codec.options |= {"skip_loop_filter": "all"}
        if codec.name == "mjpeg":
            codec.options |= {"lowres": str(min(halvings, _MOST_JPEG_HALVINGS))}
        for frame in video.decode(index.packet_frames, index.packets_needed_for_all):
            if frame.pts is not None and frame.pts != NO_FRAME:
                yield frame.pts, np.ascontiguousarray(np.rot90(_shrunk(frame, stored_px), index.quarter_turns))


def _shrunk(frame: av.VideoFrame, size_px: tuple[int, int]) -> MatLike:
    """Halving the decoder's own plane again and again is four times as fast as scaling it in one go."""
    plane = (frame if frame.format.name in _GREY_PLANE_FIRST else frame.reformat(format="gray")).planes[0]
    rows = np.asarray(plane, np.uint8).reshape(-1, plane.line_size)
    picture: MatLike = rows[: plane.height, : plane.width]
    while picture.shape[1] >= 2 * size_px[0] and len(picture) > 1:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(picture, size_px)
