"""Which columns a Pro Lab data export has. Its user chooses them, and whether their names state units."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import BinaryIO, Self

from gazenote.errors import BadInput
from gazenote.tables import Header, Table
from gazenote_extractor.readers.exports.split_table import SplitTable
from gazenote_extractor.readers.time_units import Unit, time_column

TIME = "Recording timestamp"
RECORDING, PARTICIPANT = "Recording name", "Participant name"
MEDIA, FILTER = "Recording media name", "Recording Fixation filter name"
_SIZE = ("Recording media width", "Recording media height")
_DURATIONS = ("Gaze event duration", "Eye movement event duration")
_POINTS = {"gaze": "Gaze point", "fixation": "Fixation point"}
_MOTION = ("Gyro X", "Accelerometer X", "Magnetometer X")
_TEXTS = {"sensor": "Sensor", "type": "Eye movement type", "event": "Event", "value": "Event value"}
_STARTED = "Recording start time"
_INDEX = "Eye movement type index"
_OF_SCREENS = ("Presented Stimulus name", "Presented Media name")

QUANTITIES = (
    *(TIME, RECORDING, PARTICIPANT, _STARTED, MEDIA, FILTER, *_SIZE),
    *(*_DURATIONS, *_MOTION, *_TEXTS.values(), *_OF_SCREENS),
    *(f"{point} {axis}" for point in _POINTS.values() for axis in "XY"),
)
_REMEDY = "Export again from Pro Lab with all columns."


@dataclass(frozen=True)
class Layout:
    header: Header
    unit: Unit | None
    duration_unit: Unit
    numbers: dict[str, str]
    texts: dict[str, str]
    details: dict[str, str]  # the column of each quantity that describes a recording

    @classmethod
    def of(cls, header: Header) -> Self:
        if header.having(*_OF_SCREENS) or any(key.endswith(("_dacs_px", "_dacs_mm", "_adcspx")) for key in header.keys):
            raise BadInput(
                f"{header.name} is the export of a screen-based Tobii eye tracker. Its positions are on a screen, "
                "and gazenote needs those in the scene video of glasses."
            )
        if not (time := time_column(header, TIME, may_be_bare=True)):
            raise header.lacking([TIME], _REMEDY)
        numbers = {"time": time[0], **_points(header), **header.those_of({"index": _INDEX})}
        duration = next(filter(None, (time_column(header, name, may_be_bare=True) for name in _DURATIONS)), None)
        numbers |= {"duration": duration[0]} if duration else {}
        texts = header.those_of(_TEXTS)
        details = {name: name for name in header.having(RECORDING, PARTICIPANT, MEDIA, FILTER)}
        details |= {name: found[0] for name in _SIZE if (found := header.with_unit(name, ["px", ""]))}
        return cls(header, time[1], (duration and duration[1]) or "ms", numbers, texts, details)

    def table(self, opener: Callable[[], AbstractContextManager[BinaryIO]]) -> SplitTable:
        keys = self.header.having(RECORDING, PARTICIPANT, _STARTED)
        others = [column for column in self.details.values() if column not in keys]
        return SplitTable(
            opener, self.header, keys, others, self.numbers, self.texts, self._without_motion, self._motion
        )

    @property
    def _motion(self) -> list[str]:
        """The columns that tell the motion sensors' rows, if no column names the sensor."""
        return [] if "sensor" in self.texts else [each for name in _MOTION for each in self.header.starting_with(name)]

    def _without_motion(self, table: Table) -> Table:
        """The motion sensors' rows repeat the fixation's columns, and have no gaze."""
        blank = [""] * len(table.row_numbers)
        if "sensor" in self.texts:
            sensors, events = table.columns[self.texts["sensor"]], table.columns.get(_TEXTS["event"], blank)
            kept = {sensor for sensor in set(sensors) if is_eye_tracker(sensor)}
            return table.keeping([sensor in kept or bool(event) for sensor, event in zip(sensors, events, strict=True)])
        motion = [table.columns[column] for column in self._motion]
        return table.keeping([not any(cells) for cells in zip(blank, *motion, strict=True)])


def is_eye_tracker(sensor: str) -> bool:
    return sensor.casefold().replace(" ", "") == "eyetracker"


def stated_size_px(details: dict[str, str]) -> tuple[int, int] | None:
    cells = [details.get(name, "").removesuffix(".0") for name in _SIZE]
    width, height = (int(cell) if cell.isdecimal() and len(cell) < 6 else 0 for cell in cells)
    return (width, height) if width and height else None


def _points(header: Header) -> dict[str, str]:
    columns: dict[str, str] = {}
    for kind, point in _POINTS.items():
        x, y = (header.with_unit(f"{point} {axis}", ["MCS px", "px", ""]) for axis in "XY")
        if x and y:
            columns |= {f"{kind} x": x[0], f"{kind} y": y[0]}
        elif x or y:
            raise header.lacking([f"{point} {'Y' if x else 'X'}"], _REMEDY)
    if not columns:
        raise header.lacking(["Fixation point X", "Gaze point X"], _REMEDY)
    return columns
