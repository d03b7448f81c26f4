"""Writes the demo study: recordings in the plain format, and label tables."""

import csv
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange
from numpy.typing import NDArray

from gazenote.demo.desk import AOIS, DemoAoi, Desk, arrange_desk
from gazenote.demo.viewer import FRAME_MS, FRAME_SIZE_PX, Floats, follow_with_head, gaze_in_picture, plan_looks

_STARTING_LABEL_COUNT = 40
_SCATTERED_LABEL_STEP = 6
_LABEL_COLUMNS = ("recording", "fixation_id", "aoi")
_X264_OPTIONS = {"preset": "ultrafast", "crf": "23", "g": "20", "threads": "1"}
_BT601 = 6  # FFmpeg's number for the colour matrix that OpenCV uses


@dataclass(frozen=True)
class Demo:
    aois: Sequence[DemoAoi]
    recordings: list[Path]
    starting_labels: Path  # the first fixations of the first recording
    scattered_labels: Path  # some fixations of the others, so that there are enough looks for green suggestions
    truth: Path  # what every fixation was aimed at


def write_demo(folder: Path, *, seed: int = 0, recording_count: int = 3, fixations_per_recording: int = 120) -> Demo:
    """With 37 or more fixations a recording, the starting labels cover every AOI and the background."""
    recordings = [folder / f"P{number + 1:02}" for number in range(recording_count)]
    randoms = np.random.default_rng(seed).spawn(recording_count)
    desks = map(arrange_desk, randoms)
    with ThreadPoolExecutor(3) as pool:
        labels = pool.map(_write_recording, recordings, desks, [fixations_per_recording] * recording_count, randoms)
        truth = [row for rows in labels for row in rows]
    demo = Demo(AOIS, recordings, folder / "starting-labels.csv", folder / "scattered-labels.csv", folder / "truth.csv")
    _write_table(demo.truth, _LABEL_COLUMNS, truth)
    _write_table(demo.starting_labels, _LABEL_COLUMNS, truth[: min(_STARTING_LABEL_COUNT, fixations_per_recording)])
    _write_table(demo.scattered_labels, _LABEL_COLUMNS, truth[fixations_per_recording::_SCATTERED_LABEL_STEP])
    return demo


def _write_recording(folder: Path, desk: Desk, count: int, random: np.random.Generator) -> list[tuple[str, int, str]]:
    folder.mkdir(parents=True, exist_ok=True)
    looks = plan_looks(desk, count, random)
    projections = follow_with_head(looks, random)
    _film(folder / "video.mp4", desk, projections)
    _write_table(
        folder / "fixations.csv",
        ("fixation_id", "start_ms", "end_ms", "x_px", "y_px"),
        [(n, look.start_ms, look.end_ms, *gaze_in_picture(look, projections)) for n, look in enumerate(looks, 1)],
    )
    return [(folder.name, n, look.label) for n, look in enumerate(looks, 1)]


def _film(path: Path, desk: Desk, projections: Floats) -> None:
    # Projecting the video's own planes, two of them at half size, is far quicker than projecting colour pictures.
    height, width = desk.labels.shape
    planar = cv2.cvtColor(cv2.GaussianBlur(desk.picture, (3, 3), 0.55), cv2.COLOR_RGB2YUV_I420)
    planes = [(planar[:height], 1), *((plane, 2) for plane in planar[height:].reshape(2, height // 2, width // 2))]
    with av.open(str(path), "w", options={"movflags": "+faststart"}) as container:
        stream = container.add_stream("libx264", rate=Fraction(1000, FRAME_MS), options=_X264_OPTIONS)
        stream.width, stream.height = FRAME_SIZE_PX
        stream.codec_context.colorspace, stream.codec_context.color_range = _BT601, ColorRange.MPEG
        for projection in projections:
            picture = np.concatenate([_project(plane, projection, shrink).ravel() for plane, shrink in planes])
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture.reshape(-1, stream.width), "yuv420p")))
        container.mux(stream.encode())


def _project(plane: cv2.typing.MatLike, projection: Floats, shrink: int) -> NDArray[np.uint8]:
    matrix = np.diag([1 / shrink, 1 / shrink, 1]) @ projection @ np.diag([shrink, shrink, 1])
    size = [side // shrink for side in FRAME_SIZE_PX]
    return np.asarray(cv2.warpPerspective(plane, matrix, size, borderMode=cv2.BORDER_REFLECT), np.uint8)


def _write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([columns, *rows])
