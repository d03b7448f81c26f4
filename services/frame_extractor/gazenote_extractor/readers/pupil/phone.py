"""The gaze and the eye movements in a recording from the phone."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gazenote.errors import BadInput
from gazenote.schemas import GazeOffset
from gazenote_extractor.files import File, Folder
from gazenote_extractor.frame_index import Floats, Ints
from gazenote_extractor.readers.base import MAX_SAMPLES, Fixations, Gaze
from gazenote_extractor.readers.pupil.columns import ms_since
from gazenote_extractor.readers.pupil.details import Info, with_content
from gazenote_extractor.readers.pupil.reader import Facts, Warn
from gazenote_extractor.readers.pupil.streams import (
    BLINKS,
    FIXATIONS,
    GAZE,
    WORN,
    Records,
    StreamPart,
    read_records,
    stream_parts,
)
from gazenote_extractor.readers.pupil.timeseries import fixations_of

_FIRST_APP_THAT_CORRECTS_FIXATIONS = [2, 9, 31]
_MAX_OFFSET_PX = 1000
_SACCADE, _FIXATION = 0, 1
_USED_FIELDS = ("event_type", "start_timestamp_ns", "end_timestamp_ns", "mean_gaze_x", "mean_gaze_y")


@dataclass
class PhoneData:
    folder: Folder
    warn: Warn

    @cached_property
    def gaze_parts(self) -> list[StreamPart]:
        """Pupil Cloud computes the gaze again at the full rate, as one part."""
        full = StreamPart(self.folder, "gaze_200hz")
        if with_content(full.file(".raw")) and with_content(full.file(".time")):
            return [full]
        return stream_parts(self.folder, "gaze")

    @property
    def gaze_files(self) -> list[File]:
        return [file for part in self.gaze_parts for file in [*part.files, *_worn(part).files]]

    @property
    def fixation_files(self) -> list[File]:
        return [file for part in stream_parts(self.folder, "fixations") for file in part.files]

    def gaze(self, zero_ns: int) -> Gaze:
        parts: list[tuple[Ints, Floats, Floats]] = []
        for part in self.gaze_parts:
            parts.append(self._read_gaze(part))
            if sum(len(time_ns) for time_ns, _, _ in parts) > MAX_SAMPLES:
                raise BadInput(f"{self.folder.shown} has more than {MAX_SAMPLES:,} gaze samples, which is the limit.")
        if not parts:
            return Gaze()
        time_ns, x, y = map(np.concatenate, zip(*parts, strict=True))
        return Gaze(ms_since(zero_ns, time_ns), x, y)

    def fixations(self, zero_ns: int) -> Fixations | None:
        """Numbered from 1, as Neon Player and Pupil Cloud do."""
        parts = [records[records["event_type"] == _FIXATION] for records in self._movements]
        if not (count := sum(map(len, parts))):
            return None
        start_ns, end_ns, x, y = (np.concatenate([part[name] for part in parts]) for name in _USED_FIELDS[1:])
        ids = [str(number) for number in range(1, count + 1)]
        times = start_ns.astype(np.int64), end_ns.astype(np.int64)
        return fixations_of(self.fixation_files[0], ids, *times, _as_pixels(x), _as_pixels(y), zero_ns)

    def counts(self) -> Facts:
        counts: Facts = {}
        if self._movements:
            counts["saccade_count"] = sum(int((part["event_type"] == _SACCADE).sum()) for part in self._movements)
        if blinks := [source for part in stream_parts(self.folder, "blinks") if (source := part.file(".raw"))]:
            counts["blink_count"] = sum(len(read_records(source, BLINKS, [])) for source in blinks)
        return counts

    @cached_property
    def _movements(self) -> list[Records]:
        parts = stream_parts(self.folder, "fixations")
        return [part.timed_records(FIXATIONS, _USED_FIELDS, self.warn)[1] for part in parts]

    def _read_gaze(self, part: StreamPart) -> tuple[Ints, Floats, Floats]:
        time_ns, records = part.timed_records(GAZE, ["x", "y"], self.warn)
        x, y = _as_pixels(records["x"]), _as_pixels(records["y"])
        if source := _worn(part).file(".raw"):
            unworn = np.flatnonzero(read_records(source, WORN, ["worn"])["worn"][: len(x)] == 0)
            x[unworn] = y[unworn] = np.nan
        return time_ns, x, y


def omitted_offset(info: Info, warn: Warn) -> GazeOffset | None:
    """The vendor's library subtracts its y. In real recordings, only adding it puts the fixations on their gaze."""
    version = re.findall("[0-9]{1,9}", info.app_version or "")[:3]
    x_px, y_px = info.gaze_offset or (0, 0)
    if not version or list(map(int, version)) >= _FIRST_APP_THAT_CORRECTS_FIXATIONS or x_px == y_px == 0:
        return None
    cause = f"Neon Companion {'.'.join(version)} left the wearer's gaze offset out of the fixations."
    if max(abs(x_px), abs(y_px)) > _MAX_OFFSET_PX:
        warn(f"{cause} It is not added, because info.json gives one of over {_MAX_OFFSET_PX:,} px.")
        return None
    warn(f"{cause} The import adds it: {x_px:+.0f} px in x and {y_px:+.0f} px in y.")
    return GazeOffset(x_px=x_px, y_px=y_px)


def _worn(gaze: StreamPart) -> StreamPart:
    return StreamPart(gaze.folder, gaze.stem.replace("gaze", "worn"))


def _as_pixels(values: Records) -> Floats:
    """Without the digits that widening a 32-bit float makes up."""
    with np.errstate(all="ignore"):  # damage can make any bits
        return values.astype(np.float64).round(3)
