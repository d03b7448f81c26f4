"""The plain format, for any tracker: one video, and a table of fixations or of gaze samples or both."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from gazenote.errors import BadInput
from gazenote.schemas import VendorClock
from gazenote.tables import read_batches, read_header, read_table
from gazenote_extractor.files import File, Folder
from gazenote_extractor.heartbeat import beat
from gazenote_extractor.readers.base import MAX_EVENTS, MAX_SAMPLES, Event, Fixations, Gaze, Reader, VideoPart
from gazenote_extractor.readers.fixation_tables import read_fixation_table
from gazenote_extractor.readers.time_units import Unit, in_ms, time_column
from gazenote_extractor.readers.unsupported import is_known_vendor_table

_FIXATION_COLUMNS = "fixation_id, start_ms, end_ms, x_px, y_px"
_GAZE_COLUMNS = "time_ms, x_px, y_px"
_BATCH_ROWS = 50_000


@dataclass
class PlainReader(Reader):
    format = "plain"
    looks_for = f"a folder with one video and fixations.csv ({_FIXATION_COLUMNS}) or gaze.csv ({_GAZE_COLUMNS})"

    root: Folder
    tables: list[File]  # of fixations

    @classmethod
    def recognise(cls, folder: Folder) -> list[Self]:
        reader = cls(folder, _tables(folder, "fixations.csv", "fixation_id", "start", "end", "x_px", "y_px"))
        is_there = reader.tables or (reader._gaze_tables and (folder.scene_videos or _is_gaze(reader._gaze_tables[0])))
        return [reader] if is_there else []

    @property
    def files(self) -> list[File]:
        return [*self.tables, *self._gaze_tables, *filter(None, [self._event_table]), *self.root.scene_videos]

    def video_parts(self) -> list[VideoPart]:
        remedy = "Put the scene video, such as an MP4, beside the table."
        return [VideoPart(self._only(self.root.scene_videos, "video", remedy))]

    def clock(self) -> VendorClock:
        if self.tables:
            return VendorClock(unit=_time(self.tables[0], "start", _FIXATION_COLUMNS)[1])
        return VendorClock(unit=_time(self._gaze_tables[0], "time", _GAZE_COLUMNS)[1] if self._gaze_tables else "ms")

    def fixations(self) -> Fixations | None:
        if self._gaze_tables and not self.tables:
            return None
        remedy = (
            "Add the eye tracker's files under the names that its software gave them, "
            f"or fixations.csv with {_FIXATION_COLUMNS}, or gaze.csv with {_GAZE_COLUMNS}."
        )
        source = self._only(self.tables, "fixation table", remedy)
        (start, unit), (end, end_unit) = (_time(source, edge, _FIXATION_COLUMNS) for edge in ("start", "end"))
        if unit != end_unit:
            raise BadInput(f"{source.shown}: {start} and {end} have different units. Give both the same.")
        table, (starts, ends, x_px, y_px) = read_fixation_table(source, "fixation_id", start, end, "x_px", "y_px")
        table.refuse(ends < starts, f"{end} is before {start}.")
        texts, start_ms, end_ms = table.columns, in_ms(starts, unit), in_ms(ends, unit)
        return Fixations(source, texts["fixation_id"], texts[start], texts[end], start_ms, end_ms, x_px, y_px)

    def gaze(self) -> Gaze:
        if not self._gaze_tables:
            return Gaze()
        source = self._only(self._gaze_tables, "gaze table", "")
        time, unit = _time(source, "time", _GAZE_COLUMNS)
        columns, arrays = [time, "x_px", "y_px"], []
        with source.open() as file:
            for batch in read_batches(
                file, source.shown, columns, optional=["confidence"], max_rows=MAX_SAMPLES, batch_rows=_BATCH_ROWS
            ):
                table = batch.with_decimal_points(*batch.columns)
                arrays.append(np.array([table.array(name, allow_missing=name != time) for name in table.columns]))
                for confidence in arrays[-1][3:]:
                    table.refuse((confidence < 0) | (confidence > 1), "confidence must be from 0 to 1.")
                beat()
        times, x_px, y_px, *stated = np.concatenate(arrays, axis=1)
        if not len(times):
            raise BadInput(f"{source.shown} has a header but no gaze samples.")
        confidence = np.nan_to_num(stated[0], nan=1) if stated else None
        x_px = x_px if confidence is None else np.where(confidence > 0, x_px, np.nan)
        return Gaze(in_ms(times, unit), x_px, y_px, confidence)

    def events(self) -> list[Event]:
        if not (source := self._event_table):
            return []
        time, unit = _time(source, "time", "name, time_ms")
        with source.open() as file:
            table = read_table(file, source.shown, ["name", time], max_rows=MAX_EVENTS).with_decimal_points(time)
        return list(map(Event, table.columns["name"], in_ms(table.array(time), unit).tolist(), table.columns[time]))

    @cached_property
    def _gaze_tables(self) -> list[File]:
        return [table for table in _tables(self.root, "gaze.csv", "time", "x_px", "y_px") if table not in self.tables]

    @cached_property
    def _event_table(self) -> File | None:
        table = self.root.find("events.csv")
        return table if table and (table.has_columns("name", "time_ms") or not is_known_vendor_table(table)) else None

    def _only(self, files: list[File], kind: str, remedy: str) -> File:
        if not files:
            raise BadInput(f"There is no {kind} in {self.root.shown}. {remedy}")
        if len(files) > 1:
            names = ", ".join(file.path.name for file in files[:5])
            raise BadInput(
                f"There are {len(files)} {kind}s in {self.root.shown} ({names}). "
                f"Give each recording a folder of its own, with one {kind}."
            )
        return files[0]


def has_plain_fixations(folder: Folder) -> bool:
    """Someone made such a table on purpose, so it counts for more than a vendor's files. gazenote's export does not."""
    return any(
        table.has_columns("fixation_id", "x_px", "y_px") and not table.has_columns("recording", "suggested_aoi")
        for reader in PlainReader.recognise(folder)
        for table in reader.tables
    )


def _tables(folder: Folder, usual_name: str, *quantities: str) -> list[File]:
    """The table of the usual name, even if it is faulty. Or else, beside a video, those with the right columns."""
    if table := folder.find(usual_name):
        return [table] if _names_all(table, *quantities) or not is_known_vendor_table(table) else []
    others = [file for file in folder.files if file.matches("*.csv", "*.tsv")] if folder.scene_videos else []
    return [table for table in others if _names_all(table, *quantities)]


def _is_gaze(table: File) -> bool:
    return table.has_columns("x_px", "y_px")


def _names_all(table: File, *quantities: str) -> bool:
    if not _is_gaze(table):
        return False
    with table.open() as file:
        try:
            return all(map(read_header(file, table.shown, quantities).starting_with, quantities))
        except BadInput:
            return False


def _time(source: File, quantity: str, needed: str) -> tuple[str, Unit]:
    with source.open() as file:
        header = read_header(file, source.shown, needed.split(", "))
    column, unit = time_column(header, quantity) or (None, None)
    if not column or not unit:
        raise header.lacking([f"{quantity}_ms"], f"It needs the columns {needed}.")
    return column, unit
