"""`… Events.txt`: a header for each kind of event, and then rows of all kinds. Times are µs on the device's clock."""

import io
import re
from functools import partial

import numpy as np

from gazenote.errors import BadInput
from gazenote.schemas import VendorClock
from gazenote.tables import read_header
from gazenote_extractor.files import File
from gazenote_extractor.readers.exports.reader import Content, Entry, zero_is_assumed
from gazenote_extractor.readers.exports.runs import as_texts
from gazenote_extractor.readers.exports.split_table import Rows, SplitTable
from gazenote_extractor.readers.smi.layouts import entry_of_file, listed_fixations, user_events

MARKERS = ("Table Header for Fixations",)

_MAX_BYTES = 2**27  # an hour is some 3 MB
_START = {"time": "Start"}
_FIXATION = {**_START, "end": "End", "index": "Number", "x": "Location X", "y": "Location Y"}
_ROW_STARTS = {"Fixations": rb"fixation|visual intake", "Saccades": rb"saccade", "Blinks": rb"blink"}
_ROW_STARTS["User Events"] = rb"user ?event"


def list_entries(source: File) -> list[Entry]:
    return [entry_of_file(source, "event list", partial(read, source, None))]


def read(source: File, zero_us: float | None) -> Content:
    """`zero_us` is the time of the first sample, if another table tells it."""
    with source.open() as file:
        lines = file.read(_MAX_BYTES).splitlines()
        if file.read(1):
            raise BadInput(f"{source.shown} is over {_MAX_BYTES // 2**20} MB, which is the limit for an event list.")
    fixations = _rows(source, lines, "Fixations", _FIXATION, {"eye": "Event Type"})
    if not fixations:
        read_header(io.BytesIO(b"\n".join(lines[:200])), source.shown, MARKERS)  # says so if this is not UTF-8
        raise BadInput(f"{source.shown} has no rows of fixations under “{MARKERS[0]}:” and its line of columns.")
    marks = _rows(source, lines, "User Events", _START, {"category": "Event Type", "content": "Description"})
    warnings = fixations.warnings + (marks.warnings if marks else [])
    if zero_us is None:
        others = (_rows(source, lines, kind, _START, {}) for kind in ("Saccades", "Blinks"))
        zero_us = min(rows.arrays["time"][0] for rows in (fixations, *others) if rows)
        warnings.append(zero_is_assumed(source, "the first fixation, saccade or blink"))
    eyes = np.array([kind.split()[-1] for kind in fixations.arrays["eye"]], object)
    return Content(
        VendorClock(unit="µs", zero=as_texts(np.array([zero_us]))[0]),
        listed_fixations(source, fixations.arrays | {"eye": eyes}, "µs", zero_us, warnings),
        events=user_events(marks.arrays, "µs", zero_us) if marks else [],
        warnings=warnings,
        facts={"line_count": len(lines)},
    )


def _rows(source: File, lines: list[bytes], kind: str, numbers: dict[str, str], texts: dict[str, str]) -> Rows | None:
    """Reads one kind's rows as a table. The other lines are blanked, so that rows keep their numbers."""
    title = re.compile(rb"\W*table header for " + kind.encode(), re.IGNORECASE)
    starts_row = re.compile(rb'[" ]*(' + _ROW_STARTS[kind] + rb")", re.IGNORECASE).match
    filled = (number for number, line in enumerate(lines) if line.strip(b'\t,;" '))
    header_number = next((next(filled, None) for number in filled if title.match(lines[number])), None)
    if header_number is None or not any(map(starts_row, lines[header_number:])):
        return None
    kept = [line if starts_row(line) else b"" for line in lines[header_number + 1 :]]
    content = b"\n" * header_number + b"\n".join([lines[header_number], *kept, b""])
    header = read_header(io.BytesIO(content), source.shown, list(numbers.values()))
    return SplitTable(partial(io.BytesIO, content), header, [], [], numbers, texts).rows_of(())
