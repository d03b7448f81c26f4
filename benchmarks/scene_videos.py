"""Recordings of any length for the extraction benchmark, made by repeating a short clip's compressed frames."""

import csv
from collections.abc import Callable
from fractions import Fraction
from itertools import cycle, islice
from pathlib import Path

import av
import cv2
import numpy as np

from gazenote.demo.desk import arrange_desk
from gazenote_extractor.frame_index import Floats

FPS = 25
FIXATIONS_PER_S = 2.5
FULL_HD = (1920, 1080)

Spacing = Callable[[np.random.Generator, int], tuple[Floats, Floats]]

_GROUP = 16
_BITS_PER_PIXEL = 0.1  # 5.2 Mbit/s at 1080p
_BT709 = "colorprim=bt709:transfer=bt709:colormatrix=bt709"
_SACCADE_MS = 50


def write_tobii_like_clip(path: Path, size: tuple[int, int] = FULL_HD) -> None:
    """Baseline H.264 with the bit rate and frame structure of Tobii Glasses 3."""
    options = {"preset": "veryfast", "profile": "baseline", "b": str(round(_BITS_PER_PIXEL * size[0] * size[1] * FPS))}
    options["x264-params"] = f"keyint={_GROUP}:scenecut=0:ref=1:{_BT709}"
    _write_clip(path, size, 10 * _GROUP, "libx264", "yuv420p", options)


def write_pupil_like_clip(path: Path) -> None:
    """MJPEG, as Pupil Core records it."""
    _write_clip(path, (1280, 720), 2 * _GROUP, "mjpeg", "yuvj422p", {"qmin": "3", "qmax": "3"})


def _write_clip(
    path: Path, size: tuple[int, int], count: int, codec: str, pixels: str, options: dict[str, str]
) -> None:
    """A head that sways over the demo's desk, with a sensor's noise."""
    random = np.random.default_rng(0)
    desk, zoom = arrange_desk(random).picture, size[0] / FULL_HD[0]
    noise = random.integers(0, 7, (size[1] + count, size[0], 3), np.uint8)
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=FPS, options=options, width=size[0], height=size[1], pix_fmt=pixels)
        assert isinstance(stream, av.VideoStream)
        for number in range(count):
            centre = (1400 + 300 * np.sin(number / 23), 900 + 200 * np.sin(number / 37))
            view = cv2.getRotationMatrix2D(centre, 4 * np.sin(number / 17), zoom)
            view[:, 2] += np.divide(size, 2) - centre
            picture = cv2.add(cv2.warpAffine(desk, view, size), noise[random.integers(count) :][: size[1]])
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.asarray(picture, np.uint8), "rgb24")))
        container.mux(stream.encode())


def spaced_like_real(random: np.random.Generator, seconds: int) -> tuple[Floats, Floats]:
    """Starts and ends of fixations that follow each other. The time to the next varies by about half its mean."""
    lengths = random.lognormal(0, 0.8, round(seconds * FIXATIONS_PER_S))
    durations_ms = lengths / lengths.sum() * (1000 * (seconds - 1 / FPS) - len(lengths) * _SACCADE_MS)
    end_ms = np.cumsum(durations_ms + _SACCADE_MS)
    return end_ms - durations_ms, end_ms


def on_random_frames(random: np.random.Generator, seconds: int) -> tuple[Floats, Floats]:
    """These cluster more, and so leave more of the video unneeded."""
    frames = np.sort(random.choice(seconds * FPS, round(seconds * FIXATIONS_PER_S), replace=False))
    return frames * 1000 / FPS - 10, frames * 1000 / FPS + 10


def write_recording(folder: Path, clip: Path, seconds: int, spacing: Spacing = spaced_like_real) -> None:
    """In the plain format."""
    folder.mkdir(exist_ok=True)
    width, height = _repeat(clip, folder / "video.mp4", seconds * FPS)
    random = np.random.default_rng(0)
    start_ms, end_ms = spacing(random, seconds)
    count = len(start_ms)
    x_px, y_px = random.uniform(0, width, count), random.uniform(0, height, count)
    with (folder / "fixations.csv").open("w", newline="") as file:
        rows = zip(range(count), start_ms, end_ms, x_px, y_px, strict=True)
        csv.writer(file).writerows([("fixation_id", "start_ms", "end_ms", "x_px", "y_px"), *rows])


def _repeat(clip: Path, target: Path, frame_count: int) -> tuple[int, int]:
    """The clip's whole groups of pictures, at a steady rate so that OpenCV can seek in them. Returns its size."""
    with av.open(str(clip)) as source, av.open(str(target), "w") as container:
        video = source.streams.video[0]
        stream = container.add_stream_from_template(video)
        packets = [(bytes(packet), packet.is_keyframe) for packet in source.demux(video) if packet.size]
        last_key = max(place for place, (_, is_key) in enumerate(packets) if is_key)
        if video.codec_context.has_b_frames or not last_key:
            raise SystemExit(f"{clip} must have two keyframes or more, and no B-frames.")
        for number, (data, is_key) in enumerate(islice(cycle(packets[:last_key]), frame_count)):
            packet = av.Packet(data)
            packet.stream, packet.time_base, packet.is_keyframe = stream, Fraction(1, FPS), is_key
            packet.pts, packet.dts, packet.duration = number, number, 1
            container.mux(packet)
        return video.width, video.height
