"""The tables that Pupil Cloud and Neon Player export. Times are nanoseconds since 1970, and positions are pixels."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gazenote.errors import BadInput
from gazenote.tables import Table
from gazenote_extractor.files import File, Folder
from gazenote_extractor.frame_index import Floats, Ints
from gazenote_extractor.readers.base import MAX_EVENTS, Event, Fixations, FrameTimes, Gaze
from gazenote_extractor.readers.fixation_tables import read_fixation_table
from gazenote_extractor.readers.pupil.columns import batches, first_rows, has_rows, ms_since, nanoseconds, values_of
from gazenote_extractor.readers.pupil.details import present
from gazenote_extractor.readers.sniffing import words_in

TIME, START, END = "timestamp [ns]", "start timestamp [ns]", "end timestamp [ns]"
_RECORDING, _ID = "recording id", "fixation id"
_GAZE = ("gaze x [px]", "gaze y [px]")
_MEAN = ("fixation x [px]", "fixation y [px]")
_ENRICHMENT_COLUMNS = (
    *("fixation detected in reference image", "fixation detected on surface", "fixation status"),
    *("gaze detected in reference image", "gaze detected on surface"),
)


@dataclass(frozen=True)
class _Samples:
    time_ns: Ints
    x: Floats
    y: Floats
    worn: Floats
    fixation_ids: Floats


@dataclass
class Timeseries:
    folder: Folder

    @property
    def fixation_file(self) -> File | None:
        return self.folder.find("fixations.csv")

    @property
    def gaze_file(self) -> File | None:
        return self.folder.find("gaze.csv") or self.folder.find("gaze_positions.csv")

    @property
    def times_file(self) -> File | None:
        return self.folder.find("world_timestamps.csv")

    @property
    def event_file(self) -> File | None:
        return self.folder.find("events.csv")

    @property
    def tables(self) -> list[File]:
        return present(self.times_file, self.gaze_file, self.fixation_file)

    @property
    def is_export(self) -> bool:
        has_times = any(words_in(table)(TIME) for table in self.tables)  # even in an encoding that is refused
        has_points = any(table.has_columns(sign) for table in self.tables for sign in (_MEAN[0], _GAZE[0]))
        return has_times or has_points or bool(self.enriched_table)

    @property
    def has_fixation_table(self) -> bool:
        return has_rows(self.fixation_file, _ID)

    @cached_property
    def recording_id(self) -> str | None:
        for table in self.tables:
            with suppress(BadInput, IndexError):
                return first_rows(table, _RECORDING).columns[_RECORDING][0] or None
        return None

    @cached_property
    def first_ns(self) -> int:
        for table in self.tables:
            column = START if table == self.fixation_file else TIME
            with suppress(BadInput, IndexError):
                time_ns = nanoseconds(first_rows(table, column, 100), column)
                return int(time_ns[time_ns >= 0][0])
        return 0

    @cached_property
    def enriched_table(self) -> File | None:
        tables = present(self.fixation_file, self.gaze_file)
        return next((table for table in tables if any(map(table.has_columns, _ENRICHMENT_COLUMNS))), None)

    def frame_times(self, source: File, zero_ns: int) -> FrameTimes:
        tables = map(self._checked, batches(source, [TIME], [_RECORDING]))
        time_ns = [nanoseconds(table, TIME, allow_missing=False) for table in tables]
        return FrameTimes(source, ms_since(zero_ns, np.concatenate(time_ns)))

    def fixations(self, zero_ns: int) -> Fixations | None:
        if self.fixation_file and (self.has_fixation_table or not self.gaze_file):
            return self._listed_fixations(self.fixation_file, zero_ns)
        if not self.gaze_file:
            raise BadInput(f"There is neither fixations.csv nor gaze.csv in {self.folder.shown}. Export them again.")
        return self._marked_fixations(self.gaze_file, zero_ns) if self.gaze_file.has_columns(_ID) else None

    def gaze(self, zero_ns: int) -> Gaze:
        if not (samples := self._samples):
            return Gaze()
        x, y = (np.where(samples.worn == 0, np.nan, values) for values in (samples.x, samples.y))
        return Gaze(ms_since(zero_ns, samples.time_ns), x, y)

    def events(self, zero_ns: int) -> list[Event]:
        return [
            Event(name, time_ms, str(time_ns))
            for source in present(self.event_file)
            for batch in batches(source, ["name", TIME], [_RECORDING], max_rows=10 * MAX_EVENTS)
            for times in [nanoseconds(self._checked(batch), TIME)]
            for name, time_ms, time_ns in zip(batch.columns["name"], ms_since(zero_ns, times), times, strict=True)
        ]

    def _listed_fixations(self, source: File, zero_ns: int) -> Fixations:
        first_rows(source, START), first_rows(source, END)  # to report a missing column
        table, (x, y) = read_fixation_table(source, _ID, *_MEAN, texts=[START, END, _RECORDING], may_be_empty=_MEAN)
        start_ns, end_ns = nanoseconds(self._checked(table), START), nanoseconds(table, END)
        return fixations_of(source, table.columns[_ID], start_ns, end_ns, x, y, zero_ns)

    def _marked_fixations(self, source: File, zero_ns: int) -> Fixations | None:
        """From the first to the last sample with each id, at their mean."""
        samples = self._samples
        assert samples
        rows = np.flatnonzero(~np.isnan(samples.fixation_ids) & (samples.time_ns >= 0))
        if not len(rows):
            return None
        rows = rows[samples.fixation_ids[rows].argsort(kind="stable")]
        ids, firsts = np.unique(samples.fixation_ids[rows], return_index=True)
        start_ns, end_ns = (extreme.reduceat(samples.time_ns[rows], firsts) for extreme in (np.minimum, np.maximum))
        positions = np.array([samples.x[rows], samples.y[rows]])
        is_known = ~np.isnan(positions).any(axis=0)
        with np.errstate(all="ignore"):  # a fixation with no position is counted later
            x, y = np.add.reduceat(np.where(is_known, positions, 0), firsts, 1) / np.add.reduceat(1 * is_known, firsts)
            x, y = x.round(3), y.round(3)
        return fixations_of(source, [f"{one:.15g}" for one in ids], start_ns, end_ns, x, y, zero_ns)

    @cached_property
    def _samples(self) -> _Samples | None:
        if not self.gaze_file:
            return None
        times, values = [], []
        for batch in batches(self.gaze_file, [TIME, *_GAZE], ["worn", _ID, _RECORDING]):
            times.append(nanoseconds(self._checked(batch), TIME))
            values.append(np.array([*values_of(batch, *_GAZE), *values_of(batch, "worn"), *values_of(batch, _ID)]))
        return _Samples(np.concatenate(times), *np.concatenate(values, axis=1))

    def _checked(self, table: Table) -> Table:
        """Ids repeat from one recording to the next, and another recording's times would fit no frame."""
        ids = table.columns.get(_RECORDING, [])
        if self.recording_id and (others := set(ids) - {self.recording_id, ""}):
            raise table.problem(
                min(map(ids.index, others)),
                f"this row is of another recording than {self.recording_id[:40]}. Give each recording a folder of its "
                "own, as Pupil Cloud's Timeseries Data download does.",
            )
        return table


def fixations_of(
    source: File, ids: list[str], start_ns: Ints, end_ns: Ints, x: Floats, y: Floats, zero_ns: int
) -> Fixations:
    starts, ends = start_ns.astype(str).tolist(), end_ns.astype(str).tolist()
    return Fixations(source, ids, starts, ends, ms_since(zero_ns, start_ns), ms_since(zero_ns, end_ns), x, y)
