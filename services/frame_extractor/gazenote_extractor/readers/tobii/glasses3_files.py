"""What the files of Tobii Glasses 3 hold."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal

import msgspec
import numpy as np

from gazenote.errors import BadInput
from gazenote_extractor.files import File
from gazenote_extractor.readers.base import MAX_EVENTS, MAX_SAMPLES, Event, Gaze
from gazenote_extractor.readers.time_units import in_ms
from gazenote_extractor.readers.tobii.cameras import Calibration
from gazenote_extractor.readers.tobii.json_files import JsonLines, head_of

_GAZE_LINE = re.compile(rb'^(?=.*"type": ?"gaze")(?=.*"timestamp":)(?=.*"data": ?\{)', re.MULTILINE)


class Stream(msgspec.Struct, rename="kebab"):
    file: str = ""
    samples: int | None = None
    valid_samples: int | None = None
    camera_calibration: Calibration | None = None


class Manifest(msgspec.Struct, rename="kebab"):
    """recording.g3. Firmware versions differ in what they write."""

    uuid: str | None = None
    duration: float | None = None
    meta_folder: str | None = None
    scenecamera: Stream | None = None
    gaze: Stream | None = None
    events: Stream | None = None


class Participant(msgspec.Struct):
    name: str | None = None


class _GazeData(msgspec.Struct, gc=False):
    gaze2d: tuple[float, float] = (math.nan, math.nan)


class _GazeLine(msgspec.Struct, gc=False):
    type: str
    timestamp: float
    data: _GazeData


class _EventData(msgspec.Struct):
    tag: str = ""
    direction: str = ""
    value: int | str = ""


class _EventLine(msgspec.Struct):
    type: str
    timestamp: Decimal
    data: _EventData


def holds_gaze(file: File) -> bool:
    with suppress(BadInput):
        return file.matches("*.gz", "*.tsv", "*.txt", "*.json", "*.jsonl", "gazedata") and bool(
            _GAZE_LINE.search(head_of(file, 2048))
        )
    return False


def read_gaze(source: File, warn: Callable[[str], None]) -> tuple[Gaze, int]:
    """With the count of the file's lines."""
    lines, arrays, count = JsonLines(source, _GazeLine, warn), [], 0
    for batch in lines.batches():
        arrays.append(
            np.reshape([(line.timestamp, *line.data.gaze2d) for line in batch if line.type == "gaze"], (-1, 3))
        )
        if (count := count + len(arrays[-1])) > MAX_SAMPLES:
            raise BadInput(f"{source.shown} has more than {MAX_SAMPLES:,} gaze samples, which is the limit.")
    if not count:
        raise BadInput(f"{source.shown} holds no gaze samples. Copy it again.")
    time_s, x, y = np.concatenate(arrays).T
    return Gaze(in_ms(time_s, "s"), x, y), lines.line_count


def read_events(source: File, warn: Callable[[str], None]) -> list[Event]:
    events: list[Event] = []
    for batch in JsonLines(source, _EventLine, warn).batches():
        events += map(_event, batch)
        if len(events) > 10 * MAX_EVENTS:
            raise BadInput(f"{source.shown} has far more than {MAX_EVENTS:,} events, which is the limit.")
    return events


def _event(line: _EventLine) -> Event:
    name = line.data.tag or f"{line.type} {line.data.direction} {line.data.value}"
    return Event(name, 1000 * float(line.timestamp) if line.timestamp.is_finite() else math.nan, str(line.timestamp))
