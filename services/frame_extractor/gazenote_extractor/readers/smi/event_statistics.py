"""`Event Statistics - Single.txt`: a row for each event, of many recordings."""

import numpy as np

from gazenote.schemas import VendorClock
from gazenote.tables import Header, read_header
from gazenote_extractor.files import File
from gazenote_extractor.readers.exports.reader import Content, Entry, zero_is_assumed
from gazenote_extractor.readers.exports.split_table import Rows, SplitTable, those_with, where
from gazenote_extractor.readers.smi.layouts import (
    MARKER_COLUMNS,
    REMEDY,
    entries_of_table,
    is_fixation,
    listed_fixations,
    user_events,
)
from gazenote_extractor.readers.time_units import Unit, time_column

_START, _END = "Event Start Trial Time", "Event End Trial Time"
_POSITIONS = ("Visual Intake Position", "Fixation Position")
MARKERS = (_START, _END)


def list_entries(source: File) -> list[Entry]:
    with source.open() as file:
        header = read_header(file, source.shown, MARKERS)
    (start, unit), (end, end_unit) = _time(header, _START), _time(header, _END)
    if unit != end_unit:
        raise header.problem(f"{start} and {end} have different units. Give both the same.")
    numbers = {"time": start, "end": end, "x": _position(header, "X"), "y": _position(header, "Y")}
    numbers |= header.those_of({"index": "Index"})
    texts = header.those_of({"category": "Category", "eye": "Eye L/R", **MARKER_COLUMNS})
    table = SplitTable(source.open, header, header.having("Participant", "Stimulus", "Trial"), [], numbers, texts)

    def read(rows: Rows) -> Content:
        arrays, warnings = rows.arrays, [*rows.warnings, zero_is_assumed(source, "trial time 0")]
        is_kept = those_with(arrays["category"], is_fixation) if "category" in arrays else ~np.isnan(arrays["x"])
        fixations = listed_fixations(source, where(arrays, is_kept), unit, 0, warnings)
        events, row_count = user_events(arrays, unit, 0), len(arrays["time"])
        return Content(
            VendorClock(unit=unit), fixations, events=events, warnings=warnings, facts={"event_row_count": row_count}
        )

    return entries_of_table(source, "event statistics", table, read)


def _time(header: Header, quantity: str) -> tuple[str, Unit]:
    if not (found := time_column(header, quantity, may_be_bare=True)):
        raise header.lacking([f"{quantity} [ms]"], REMEDY)
    return found[0], found[1] or "ms"


def _position(header: Header, axis: str) -> str:
    for position in _POSITIONS:
        if found := header.with_unit(f"{position} {axis}", ["px", ""]):
            return found[0]
    raise header.lacking([f"{_POSITIONS[0]} {axis} [px]"], REMEDY)
