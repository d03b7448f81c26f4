"""Each fixation's still and crop."""

import marshal
import os
import tempfile
from collections import defaultdict, deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import cast

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter
from cv2.typing import MatLike

from gazenote.chunks import CHUNK_SIZE
from gazenote.crops import cut_crop
from gazenote.extraction import FixationTable
from gazenote_extractor.files import File
from gazenote_extractor.footage import Footage
from gazenote_extractor.frame_index import FrameIndex
from gazenote_extractor.video import read_frames

MAX_WIDTH_PX = 1280

_STILL_QUALITY = 82
_CROP_QUALITY = 92
_ENCODER_THREADS = 3
_FIXATIONS_IN_FLIGHT = 6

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
    """The fixations' images, chunk by chunk in order."""
    count = len(fixations.frames)
    rendered = (
        images for part in footage.parts for images in _render_in_frame_order(part.video, part.index, fixations)
    )
    # A long fixation's frame can come after those of many that start later. Their images wait on disk.
    with tempfile.TemporaryFile() as waiting:
        offsets: dict[int, int] = {}

        def images_of(row: int) -> Images:
            if row in offsets:
                waiting.seek(offsets.pop(row))
                return cast(Images, marshal.load(waiting))
            for rendered_row, images in rendered:
                if rendered_row == row:
                    return images
                offsets[rendered_row] = waiting.seek(0, os.SEEK_END)
                marshal.dump(images, waiting)
            raise LookupError(row)

        for first in range(0, count, CHUNK_SIZE):
            rows = range(first, min(count, first + CHUNK_SIZE))
            yield [_NO_IMAGES if fixations.frames[row] is None else images_of(row) for row in rows]


def _render_in_frame_order(video: File, index: FrameIndex, fixations: FixationTable) -> Iterator[tuple[int, Images]]:
    rows_by_frame = defaultdict(list)
    for row, number in enumerate(fixations.frames):
        if number is not None and 0 <= number - index.first_number < index.frame_count:
            rows_by_frame[number - index.first_number].append(row)
    reformatter = VideoReformatter()
    in_flight: deque[Future[tuple[int, Images]]] = deque()

    def render(row: int, picture: MatLike, still: Future[bytes]) -> tuple[int, Images]:
        crop = _jpeg(cut_crop(picture, fixations.x_px[row], fixations.y_px[row]), _CROP_QUALITY)
        return row, (still.result(), crop)

    with ThreadPoolExecutor(_ENCODER_THREADS) as pool:
        for number, frame in read_frames(video, index, rows_by_frame):
            picture = upright_picture(frame, index, reformatter)
            still = pool.submit(_still, picture, shown_size(index))
            for row in rows_by_frame[number]:
                in_flight.append(pool.submit(render, row, picture, still))
                if len(in_flight) > _FIXATIONS_IN_FLIGHT:
                    yield in_flight.popleft().result()
        for future in in_flight:
            yield future.result()


def _still(picture: MatLike, size: tuple[int, int]) -> bytes:
    # Averaging areas is several times slower, and only better from a factor of two.
    interpolation = cv2.INTER_AREA if picture.shape[1] >= 2 * size[0] else cv2.INTER_LINEAR
    return _jpeg(cv2.resize(picture, size, interpolation=interpolation), _STILL_QUALITY)


def _jpeg(picture: MatLike, quality: int) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
