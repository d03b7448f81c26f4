"""Each fixation's still and crop."""

import marshal
import os
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import cast

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter
from cv2.typing import MatLike

from gazenote.chunks import CHUNK_SIZE
from gazenote.crops import cut_crop
from gazenote.extraction import FixationTable
from gazenote_extractor.decoding import map_frames
from gazenote_extractor.footage import Footage, Part
from gazenote_extractor.frame_index import FrameIndex

MAX_WIDTH_PX = 1280

_STILL_QUALITY = 82
_CROP_QUALITY = 92
_CROPS_AS_LARGE_AS_A_FRAME = 400

Images = tuple[bytes, bytes]  # still and crop, as JPEG
_NO_IMAGES = (b"", b"")


def shown_size(index: FrameIndex) -> tuple[int, int]:
    """Width and height of stills and of a transcoded copy."""
    width_px = min(index.width_px, MAX_WIDTH_PX)
    return width_px, max(1, round(index.height_px * width_px / index.width_px))


def upright_picture(frame: av.VideoFrame, index: FrameIndex, reformatter: VideoReformatter) -> MatLike:
    """BGR, at the size that positions refer to."""
    size = (index.height_px, index.width_px) if index.quarter_turns % 2 else (index.width_px, index.height_px)
    picture = reformatter.reformat(frame, *size, format="bgr24", threads=1).to_ndarray()
    return np.ascontiguousarray(np.rot90(picture, index.quarter_turns)) if index.quarter_turns else picture


def extract_chunks(footage: Footage, fixations: FixationTable) -> Iterator[list[Images]]:
    """The fixations' images, chunk by chunk in order. They are empty where no frame is there or can be decoded."""
    frames = fixations.frames
    rendered = (each for part in footage.parts for each in _render_in_frame_order(part, fixations))
    reached = -1
    # A long fixation's frame can come after those of many that start later. Their images wait on disk.
    with tempfile.TemporaryFile() as waiting:
        offsets: dict[int, int] = {}

        def images_of(row: int, frame: int | None) -> Images:
            nonlocal reached
            if row in offsets:
                waiting.seek(offsets.pop(row))
                return cast(Images, marshal.load(waiting))
            while frame is not None and reached <= frame and (following := next(rendered, None)):
                reached, rendered_row, images = following
                if rendered_row == row:
                    return images
                offsets[rendered_row] = waiting.seek(0, os.SEEK_END)
                marshal.dump(images, waiting)
            return _NO_IMAGES

        for first in range(0, len(frames), CHUNK_SIZE):
            yield [images_of(row, frame) for row, frame in enumerate(frames[first : first + CHUNK_SIZE], first)]


def _render_in_frame_order(part: Part, fixations: FixationTable) -> Iterator[tuple[int, int, Images]]:
    """Frame, row and images of each fixation in this part."""
    index, rows_by_frame = part.index, defaultdict(list)
    for row, number in enumerate(fixations.frames):
        if number is not None and 0 <= number - index.first_number < index.frame_count:
            rows_by_frame[number - index.first_number].append(row)
    tools = _ToolsOfThread()

    def render(number: int, frame: av.VideoFrame) -> tuple[bytes, Iterable[bytes]]:
        picture, rows = upright_picture(frame, index, tools.to_bgr), rows_by_frame[number]
        crops = (_jpeg(cut_crop(picture, fixations.x_px[row], fixations.y_px[row]), _CROP_QUALITY) for row in rows)
        return _still(picture, shown_size(index)), crops if len(rows) > _CROPS_AS_LARGE_AS_A_FRAME else [*crops]

    for number, (still, crops) in map_frames(part.video, index, rows_by_frame, render):
        for row, crop in zip(rows_by_frame[number], crops, strict=True):
            yield index.first_number + number, row, (still, crop)


class _ToolsOfThread(threading.local):
    def __init__(self) -> None:
        self.to_bgr = VideoReformatter()


def _still(picture: MatLike, size: tuple[int, int]) -> bytes:
    # Averaging areas is several times slower, and only better from a factor of two.
    interpolation = cv2.INTER_AREA if picture.shape[1] >= 2 * size[0] else cv2.INTER_LINEAR
    return _jpeg(cv2.resize(picture, size, interpolation=interpolation), _STILL_QUALITY)


def _jpeg(picture: MatLike, quality: int) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
