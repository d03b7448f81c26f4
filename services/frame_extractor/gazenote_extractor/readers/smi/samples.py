"""A row for each gaze sample: `… Samples.txt` of one recording, or the raw data export of many."""

import math
import re
from dataclasses import replace
from functools import partial

import numpy as np

from gazenote.errors import BadInput
from gazenote.schemas import VendorClock
from gazenote.tables import Header, Table, read_header
from gazenote_extractor.files import File
from gazenote_extractor.readers.base import Fixations, Gaze
from gazenote_extractor.readers.exports.reader import Content, Entry, zero_is_assumed
from gazenote_extractor.readers.exports.runs import Runs, as_texts, half_step_ms
from gazenote_extractor.readers.exports.split_table import Arrays, Rows, SplitTable, those_with, where
from gazenote_extractor.readers.smi.layouts import (
    MARKER_COLUMNS,
    MESSAGE,
    REMEDY,
    entries_of_table,
    entry_of_file,
    is_fixation,
    is_user_event,
    user_events,
)
from gazenote_extractor.readers.time_units import Unit, in_ms, time_column

_EYES = ("Binocular", "Right", "Left")
MARKERS = (*(f"{eye[0]} POR X [px]" for eye in _EYES), *(f"Point of Regard {eye} X" for eye in _EYES))

_VIDEO_TIME = re.compile(r"(\d{1,3}):(\d\d):(\d\d)[:.](\d{3})", re.ASCII)
_MESSAGE_PLACE = 3  # a message's row has its text here, whatever the column is called


def list_entries(source: File) -> list[Entry]:
    with source.open() as file:
        header = read_header(file, source.shown, MARKERS)
    for eye in _EYES:
        if header.starting_with(point := f"Point of Regard {eye}"):
            return _entries_of_raw_data(source, header, eye, _point(header, point))
        if header.starting_with(point := f"{eye[0]} POR"):
            return [_entry_of_samples(source, header, eye, _point(header, point))]
    raise header.lacking([MARKERS[0]], REMEDY)


def _point(header: Header, point: str) -> dict[str, str]:
    columns = {}
    for axis in "XY":
        if not (found := header.with_unit(f"{point} {axis}", ["px", ""])):
            raise header.lacking([f"{point} {axis} [px]"], REMEDY)
        columns[axis.lower()] = found[0]
    return columns


def _entries_of_raw_data(source: File, header: Header, eye: str, point: dict[str, str]) -> list[Entry]:
    if not (time := time_column(header, "RecordingTime") or time_column(header, "Recording Time")):
        raise header.lacking(["RecordingTime [ms]"], REMEDY)
    numbers = {"time": time[0], **point, **header.those_of({"index": f"Index {eye}"})}
    texts = header.those_of({"category": f"Category {eye}", "video time": "Video Time [h:m:s:ms]", **MARKER_COLUMNS})
    table = SplitTable(source.open, header, header.having("Participant", "Stimulus"), [], numbers, texts)
    return entries_of_table(source, "samples", table, partial(_read, source, time[1] or "ms"))


def _entry_of_samples(source: File, header: Header, eye: str, point: dict[str, str]) -> Entry:
    if not (time := time_column(header, "Time", may_be_bare=True)):
        raise header.lacking(["Time"], REMEDY)
    texts = header.those_of({"category": "Type", "label": f"{eye[0]} Event Info"})
    table = SplitTable(source.open, header, [], [], {"time": time[0], **point}, texts)
    if "category" in texts and len(header.cells) > _MESSAGE_PLACE:
        table.unkept = [header.cells[_MESSAGE_PLACE].strip()]
        table.prepare = partial(_without_messages, table.unkept[0])
    return entry_of_file(source, "samples", lambda: _read(source, time[1] or "µs", table.rows_of(())))


def _without_messages(column: str, table: Table) -> Table:
    """Moves each message from a column that may be one of numbers into the row's type."""
    kinds, cells = list(table.columns["Type"]), list(table.columns[column])
    for row in [row for row, kind in enumerate(kinds) if kind.casefold() == "msg"]:
        kinds[row], cells[row] = f"{MESSAGE} {cells[row].removeprefix(MESSAGE)}", ""
    return replace(table, columns=table.columns | {"Type": kinds, column: cells})


def _read(source: File, unit: Unit, rows: Rows) -> Content:
    samples, warnings = rows.arrays, list(rows.warnings)
    if "category" in samples:
        samples = where(samples, those_with(samples["category"], _is_sample))
    if not len(samples["time"]):
        raise BadInput(f"{source.shown} has no gaze samples of this recording.")
    if (zero := _video_zero(samples, unit)) is None:
        zero = samples["time"][0]
        warnings.append(zero_is_assumed(source, "the first sample"))
    labels = samples.get("label", samples.get("category", np.full(len(samples["time"]), "", object)))
    is_lost = (samples["x"] == 0) & (samples["y"] == 0) | those_with(labels, lambda label: label.casefold() == "blink")
    x, y = (np.where(is_lost, np.nan, samples[axis]) for axis in "xy")
    time_ms = in_ms(samples["time"] - zero, unit).round(6)
    content = Content(VendorClock(unit=unit, zero=as_texts(np.array([zero]))[0]), gaze=Gaze(time_ms, x, y))
    runs = Runs.find(source, those_with(labels, is_fixation), samples.get("index"), warnings)
    if runs.ids:
        starts, ends = (as_texts(samples["time"][edge]) for edge in (runs.first_rows, runs.last_rows))
        margin_ms = half_step_ms(time_ms)
        start_ms, end_ms = time_ms[runs.first_rows] - margin_ms, time_ms[runs.last_rows] + margin_ms
        content.fixations = Fixations(source, runs.ids, starts, ends, start_ms, end_ms, runs.means(x), runs.means(y))
    content.events, content.warnings = user_events(rows.arrays, unit, zero), warnings
    content.facts = {"sample_row_count": len(time_ms)}
    return content


def _is_sample(category: str) -> bool:
    return not is_user_event(category) and category.casefold() != "separator"


def _video_zero(samples: Arrays, unit: Unit) -> float | None:
    """From rows across the recording, where they state the video's time."""
    every = slice(None, None, 1 + len(samples["time"]) // 1000)
    matches = map(_VIDEO_TIME.fullmatch, samples.get("video time", np.empty(0))[every])
    video_ms = np.array([np.dot(list(map(int, m.groups())), (3.6e6, 6e4, 1e3, 1)) if m else math.nan for m in matches])
    if np.isnan(video_ms).all():
        return None
    return round(float(np.nanmedian(samples["time"][every] - video_ms / in_ms(np.ones(1), unit))), 4)
