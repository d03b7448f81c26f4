"""Stills and crops from a 1080p recording: gazenote against the two usual OpenCV scripts.

Run: python benchmarks/extraction.py [--seconds N]
"""

import argparse
import csv
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import av
import cv2
import numpy as np
from cv2.typing import MatLike

from gazenote.crops import cut_crop
from gazenote.demo.desk import arrange_desk
from gazenote_extractor.discovery import find_recordings
from gazenote_extractor.recording import read_recording
from gazenote_extractor.stills import extract_chunks

FPS = 30
FIXATIONS_PER_S = 3
GAZE_PX = (900, 500)


def write_recording(folder: Path, seconds: int) -> list[int]:
    """A pan over the demo's desk, compressed like a scene camera's video. Returns each fixation's frame."""
    random = np.random.default_rng(0)
    desk = arrange_desk(random).picture
    with av.open(str(folder / "video.mp4"), "w") as container:
        options = {"preset": "ultrafast", "profile": "baseline", "g": str(FPS), "b": "6M"}
        stream = container.add_stream("libx264", rate=FPS, options=options, width=1920, height=1080)
        for number in range(seconds * FPS):
            centre = (1400 + 400 * np.sin(number / 23), 900 + 300 * np.sin(number / 37))
            picture = np.asarray(cv2.getRectSubPix(desk, (1920, 1080), centre), np.uint8)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        container.mux(stream.encode())
    frames = sorted(random.choice(seconds * FPS, seconds * FIXATIONS_PER_S, replace=False).tolist())
    with (folder / "fixations.csv").open("w", newline="") as file:
        rows = [(n, frame * 1000 / FPS - 10, frame * 1000 / FPS + 10, *GAZE_PX) for n, frame in enumerate(frames)]
        csv.writer(file).writerows([("fixation_id", "start_ms", "end_ms", "x_px", "y_px"), *rows])
    return frames


def read_every_frame(video: cv2.VideoCapture, frames: list[int]) -> Iterator[MatLike]:
    wanted = set(frames)
    for number in range(frames[-1] + 1):
        picture = video.read()[1]
        if number in wanted:
            yield picture


def seek_each_fixation(video: cv2.VideoCapture, frames: list[int]) -> Iterator[MatLike]:
    for number in frames:
        video.set(cv2.CAP_PROP_POS_FRAMES, number)
        yield video.read()[1]


def encode_all(pictures: Iterator[MatLike]) -> int:
    """The same still and crop as gazenote makes."""
    count = 0
    for picture in pictures:
        cv2.imencode(".jpg", cv2.resize(picture, (1280, 720)), [cv2.IMWRITE_JPEG_QUALITY, 82])
        cv2.imencode(".jpg", cut_crop(picture, *GAZE_PX), [cv2.IMWRITE_JPEG_QUALITY, 92])
        count += 1
    return count


def with_gazenote(folder: Path) -> int:
    """Includes reading the table and indexing the video."""
    recording = read_recording(find_recordings(folder)[0].reader)
    return sum(map(len, extract_chunks(recording.footage, recording.fixations)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60, help="the video's length")
    with tempfile.TemporaryDirectory() as scratch:
        folder, video = Path(scratch), f"{scratch}/video.mp4"
        frames = write_recording(folder, parser.parse_args().seconds)
        ways: dict[str, Callable[[], int]] = {
            "gazenote": lambda: with_gazenote(folder),
            "OpenCV, reading every frame": lambda: encode_all(read_every_frame(cv2.VideoCapture(video), frames)),
            "OpenCV, seeking each fixation": lambda: encode_all(seek_each_fixation(cv2.VideoCapture(video), frames)),
        }
        seconds = {}
        for name, way in ways.items():
            start = time.perf_counter()
            assert way() == len(frames)
            seconds[name] = time.perf_counter() - start
            print(f"{name:30} {seconds[name]:6.2f} s  {seconds[name] / seconds['gazenote']:5.1f} times as long")


if __name__ == "__main__":
    main()
