"""The binary files that the phone writes for Neon and Pupil Invisible, read through the vendor's library.

Each part is loaded by itself. The library's own streams join the parts before they pair records with times, so that a
part that is cut short gives all later records the wrong time.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from gazenote.errors import BadInput
from gazenote.extraction import Camera
from gazenote.schemas import VendorClock
from gazenote_extractor.clock import vendor_time
from gazenote_extractor.files import File, Folder
from gazenote_extractor.frame_index import Ints
from gazenote_extractor.heartbeat import beat
from gazenote_extractor.readers.base import MAX_SAMPLES, Event
from gazenote_extractor.readers.pupil.columns import ms_since
from gazenote_extractor.readers.pupil.details import damaged, present, read_small
from gazenote_extractor.readers.pupil.devices import NEON, Device, calibrated_camera
from gazenote_extractor.readers.pupil.reader import Warn

Records = NDArray[np.void]

_MAX_BYTES = 8 * MAX_SAMPLES
_MAX_LAYOUT_BYTES = 10_000
_FIXATION_FLOATS = (
    *("start_gaze_x", "start_gaze_y", "end_gaze_x", "end_gaze_y", "mean_gaze_x", "mean_gaze_y"),
    *("amplitude_pixels", "amplitude_angle_deg", "mean_velocity", "max_velocity"),
)
_SPAN = [("start_timestamp_ns", "<i8"), ("end_timestamp_ns", "<i8")]

# These hold where no .dtype file says otherwise.
TIMES = np.dtype([("time", "<i8")])
GAZE = np.dtype([("x", "<f4"), ("y", "<f4")])
WORN = np.dtype([("worn", "u1")])
FIXATIONS = np.dtype([("event_type", "<i4"), *_SPAN, *((name, "<f4") for name in _FIXATION_FLOATS)])
BLINKS = np.dtype(_SPAN)
_INVISIBLE_CALIBRATION = np.dtype(
    [("serial", "S5"), ("scene_camera_matrix", "<f8", (3, 3)), ("scene_distortion_coefficients", "<f8", 8)]
)


@dataclass(frozen=True)
class StreamPart:
    folder: Folder
    stem: str

    def file(self, suffix: str) -> File | None:
        return self.folder.find(self.stem.lower() + suffix)

    @property
    def files(self) -> list[File]:
        layout = self.folder.find(f"{self.stem.split(' ps')[0]}.dtype") if self.file(".raw") else None
        return present(self.file(".raw"), self.file(".time"), layout)

    def timed_records(self, layout: np.dtype[np.void], used: Sequence[str], warn: Warn) -> tuple[Ints, Records]:
        raw, times = self.file(".raw"), self.file(".time")
        if not raw or not times:
            missing = f"{self.stem}{'.time' if raw else '.raw'}"
            warn(f"There is no {missing} in {self.folder.shown}, so that part was left out. Copy the whole recording.")
            return np.empty(0, np.int64), np.empty(0, layout)
        time_ns, records = read_times(times), read_records(raw, layout, used)
        count = _paired_count(raw, len(records), times, len(time_ns), warn)
        return time_ns[:count], records[:count]


def stream_parts(folder: Folder, stream: str) -> list[StreamPart]:
    """From the first up to the last of which there is a trace."""
    name = re.compile(rf"{re.escape(stream)} ps([0-9]{{1,3}})\.(raw|time|mp4)", re.IGNORECASE)
    numbers = [int(match[1]) for file in folder.files if (match := name.fullmatch(file.path.name))]
    return [StreamPart(folder, f"{stream} ps{number}") for number in range(1, max(numbers, default=0) + 1)]


def read_records(source: File, layout: np.dtype[np.void], used: Sequence[str]) -> Records:
    from gazenote_extractor.readers.pupil.vendor_library import Array

    if source.path.stat().st_size > _MAX_BYTES:
        raise BadInput(f"{source.shown} is larger than {_MAX_BYTES // 10**6} MB, which is the limit for such a file.")
    stated = source.path.with_name(f"{source.path.stem.split(' ps')[0]}.dtype")
    shown = f"{source.shown}, or {stated.name} beside it," if stated.is_file() else source.shown
    beat()
    try:
        if stated.is_file() and stated.stat().st_size > _MAX_LAYOUT_BYTES:
            raise ValueError("the layout is too long")
        records: Records = np.asarray(Array.load_array(source.path, layout))
    except Exception as error:  # the library parses .dtype as a Python literal, and lets that parser's errors through
        raise BadInput(f"{shown} is damaged or cannot be read. Copy the recording again.") from error
    for name in used:
        if name not in (records.dtype.names or ()) or records.dtype[name].kind not in layout[name].kind + "iu":
            raise BadInput(f"{source.shown} has no number named {name}, according to {stated.name} beside it.")
    return records


def read_times(source: File) -> Ints:
    return read_records(source, TIMES, ["time"])["time"].astype(np.int64, copy=False)


def read_calibration(source: File, device: Device) -> Camera:
    from gazenote_extractor.readers.pupil.vendor_library import Calibration

    records = read_records(source, Calibration.dtype if device == NEON else _INVISIBLE_CALIBRATION, [])
    if not len(records):
        raise damaged(source, "it is cut short")
    matrix, distortion = records["scene_camera_matrix"][0], records["scene_distortion_coefficients"][0]
    return calibrated_camera(source, device.size_px, matrix, distortion)


def event_files(folder: Folder) -> list[File]:
    return present(folder.find("event.txt"), folder.find("event.time"))


def read_events(folder: Folder, zero_ns: int, warn: Warn, unit: Literal["s", "ns"] = "ns") -> list[Event]:
    """With the unit `s`, the vendor's times are those of a converted recording, which count from `zero_ns`."""
    if not (files := event_files(folder)):
        return []
    if len(files) == 1:
        raise BadInput(f"Events need event.txt and event.time, but there is only {files[0].shown}.")
    names, time_ns = read_small(files[0]).splitlines(), read_times(files[1])
    count = _paired_count(files[0], len(names), files[1], len(time_ns), warn)
    clock, time_ms = VendorClock(unit="s"), ms_since(zero_ns, time_ns).tolist()
    texts = time_ns.astype(str).tolist() if unit == "ns" else [vendor_time(clock, ms) for ms in time_ms]
    return [Event(names[row].decode("utf-8-sig", "replace"), time_ms[row], texts[row]) for row in range(count)]


def _paired_count(source: File, count: int, times: File, time_count: int, warn: Warn) -> int:
    if count != time_count:
        warn(
            f"{source.shown} has {count:,} records, but {times.shown} has {time_count:,} times. "
            "They were paired from the start, and the rest left out."
        )
    return min(count, time_count)
