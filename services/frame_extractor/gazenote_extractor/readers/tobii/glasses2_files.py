"""What the files of Tobii Glasses 2 hold. Their times are microseconds on the device's clock."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import msgspec
import numpy as np

from gazenote.errors import BadInput
from gazenote_extractor.files import File
from gazenote_extractor.frame_index import Floats
from gazenote_extractor.readers.base import MAX_EVENTS, MAX_SAMPLES
from gazenote_extractor.readers.tobii.json_files import JsonLines

_LOST = (math.nan, math.nan)
_Microseconds = Annotated[int, msgspec.Meta(gt=-(2**52), lt=2**52)]


class _Info(msgspec.Struct, rename="pascal"):
    name: str = ""


class Details(msgspec.Struct):
    rec_id: str | None = None
    rec_info: _Info | None = None
    rec_segments: int | None = None
    rec_length: float | None = None
    rec_et_samples: int | None = None
    rec_et_valid_samples: int | None = None


class Participant(msgspec.Struct):
    pa_id: str | None = None
    pa_info: _Info | None = None


class _Line(msgspec.Struct, gc=False):
    ts: _Microseconds
    s: int = 0  # anything else marks the line as invalid
    gp: tuple[float, float] | None = None
    vts: _Microseconds | None = None
    sig: int | None = None
    dir: str = ""
    type: str = ""  # of an event that was sent to the glasses
    tag: object = ""


@dataclass(frozen=True)
class LiveData:
    line_count: int
    gaze: Floats  # [time, x, y][sample]
    syncs: Floats  # [time, the video's time][line], in time order
    events: list[tuple[str, int]]

    def drift_us(self, time_us: Floats) -> Floats:
        """How much the video's clock has gained on the device's since the first sync line."""
        if not self.syncs.size:
            return np.zeros_like(time_us)
        gains_us = self.syncs[1] - self.syncs[0]
        drift_us: Floats = gains_us[(self.syncs[0].searchsorted(time_us, "right") - 1).clip(0)] - gains_us[0]
        return drift_us


def read_live_data(source: File, warn: Callable[[str], None]) -> LiveData:
    lines = JsonLines(source, _Line, warn)
    gaze, count = [], 0
    syncs: list[tuple[int, int]] = []
    events: list[tuple[str, int]] = []
    for batch in lines.batches():
        gaze.append(np.reshape([(line.ts, *(_LOST if line.s else line.gp)) for line in batch if line.gp], (-1, 3)))
        syncs += [(line.ts, line.vts) for line in batch if line.vts is not None and not line.s]
        events += [(_event_name(line), line.ts) for line in batch if (line.sig is not None or line.type) and not line.s]
        if (count := count + len(gaze[-1])) > MAX_SAMPLES or max(len(events), len(syncs)) > 10 * MAX_EVENTS:
            raise BadInput(f"{source.shown} is past the limit of {MAX_SAMPLES:,} samples or {MAX_EVENTS:,} events.")
    if not count:
        raise BadInput(f"{source.shown} holds no gaze samples. Copy it again.")
    return LiveData(lines.line_count, np.concatenate(gaze).T, np.array(sorted(syncs), float).reshape(-1, 2).T, events)


def _event_name(line: _Line) -> str:
    return f"{line.type} {line.tag}" if line.type else f"syncport {line.dir} {line.sig}"
