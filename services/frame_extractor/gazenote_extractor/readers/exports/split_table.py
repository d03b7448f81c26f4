"""Streams a table of many recordings once for their names, and once for the rows of all of them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from gazenote.errors import BadInput
from gazenote.names import name_key
from gazenote.tables import Header, Table, read_batches
from gazenote_extractor.frame_index import Flags
from gazenote_extractor.heartbeat import beat
from gazenote_extractor.readers.base import MAX_SAMPLES

MAX_RECORDINGS = 2000
_MAX_ROWS = 200_000_000
_BATCH_ROWS = 20_000

Key = tuple[str, ...]
Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Rows:
    """Those of one recording. Numbers are floats, NaN where one is missing. Texts are objects."""

    arrays: Arrays
    warnings: list[str]


@dataclass
class SplitTable:
    open: Callable[[], AbstractContextManager[BinaryIO]]
    header: Header
    key_columns: list[str]  # that tell recordings apart
    detail_columns: list[str]  # that have one value in each recording, or none
    numbers: dict[str, str]  # columns by the name that their array gets. Rows need a "time".
    texts: dict[str, str]
    prepare: Callable[[Table], Table] = lambda table: table  # for each batch, before its numbers are read
    unkept: Sequence[str] = ()  # columns that only `prepare` needs

    def recordings(self) -> dict[Key, dict[str, list[str]]]:
        """Each one's distinct values by column."""
        return self._survey[0]

    def rows_of(self, key: Key) -> Rows:
        if isinstance(self._pieces, BadInput):
            raise self._pieces
        name, pieces = self.header.name, self._pieces[key]
        if not 0 < sum(len(piece["row"]) for piece in pieces) <= MAX_SAMPLES:
            cause = f"more than {MAX_SAMPLES:,} rows, which is the limit" if pieces else "no gaze and no fixations"
            raise BadInput(f"In {name}, this recording has {cause}.")
        arrays = {array: np.concatenate([piece[array] for piece in pieces]) for array in pieces[0]}
        is_faulty = np.isnan(arrays["time"])
        for array in self.numbers:
            is_faulty |= np.abs(arrays[array]) > 1e18
        warnings = [f"Left out {stray:,} rows of {name} that name no recording."] if (stray := self._survey[1]) else []
        if is_faulty.any():
            fault = f"have no time, or text in place of a number. The first is row {arrays['row'][is_faulty.argmax()]}."
            if is_faulty.mean() > 0.5:
                raise BadInput(f"Most of this recording's rows in {name} {fault}")
            warnings.append(f"Left out {is_faulty.sum():,} of {len(is_faulty):,} rows in {name}, which {fault}")
        order = np.flatnonzero(~is_faulty)
        order = order[np.lexsort((arrays["row"][order], arrays["time"][order]))]
        return Rows({array: values[order] for array, values in arrays.items()}, warnings)

    @cached_property
    def _survey(self) -> tuple[dict[Key, dict[str, list[str]]], int]:
        columns, width = [*self.key_columns, *self.detail_columns], len(self.key_columns)
        counts = Counter[Key]({} if columns else {(): 1})
        for batch in self._batches(columns) if columns else ():
            counts.update(zip(*batch.columns.values(), strict=True))
            if len(counts) > 10 * MAX_RECORDINGS:
                break
        row_counts = Counter[Key]()
        recordings: dict[Key, dict[str, dict[str, str]]] = {}
        for cells, row_count in counts.items():
            row_counts[key := _key(cells[:width])] += row_count
            values = recordings.setdefault(key, {column: {} for column in columns})
            for column, cell in compress(zip(columns, cells, strict=True), cells):
                values[column].setdefault(name_key(cell), cell)
        if not recordings:
            raise BadInput(f"{self.header.name} has a header but no rows.")
        if len(recordings) > MAX_RECORDINGS or len(counts) > 10 * MAX_RECORDINGS:
            raise BadInput(f"{self.header.name} has more than {MAX_RECORDINGS:,} recordings, which is the limit.")
        strays = _strays(row_counts)
        kept = {key: values for key, values in recordings.items() if key not in strays}
        listed = {key: {column: list(values[column].values()) for column in columns} for key, values in kept.items()}
        return listed, sum(map(row_counts.pop, strays))

    @cached_property
    def _pieces(self) -> dict[Key, list[Arrays]] | BadInput:
        """A fault is kept too, so that no recording reads the table again."""
        pieces: dict[Key, list[Arrays]] = defaultdict(list)
        try:
            for batch in self._batches([*self.numbers.values(), *self.texts.values(), *self.key_columns, *self.unkept]):
                for key, piece in self._split(self.prepare(batch)):
                    pieces[key].append(piece)
        except BadInput as error:
            return error
        return pieces

    def _split(self, table: Table) -> Iterator[tuple[Key, Arrays]]:
        spelled, size = table.with_decimal_points(*self.numbers.values()), len(table.row_numbers)
        arrays: Arrays = {"row": np.array(table.row_numbers)}
        arrays |= {array: spelled.unchecked_array(column) for array, column in self.numbers.items()}
        for array, column in self.texts.items():
            shared: dict[str, str] = {}  # one object for each distinct text
            arrays[array] = np.array(list(map(shared.setdefault, table.columns[column], table.columns[column])), object)
        codes: dict[Key, int] = defaultdict(count().__next__)
        keys = zip(*(table.columns[column] for column in self.key_columns), strict=True) if self.key_columns else None
        row_codes = np.fromiter(map(codes.__getitem__, keys or [()] * size), int, size)
        order = row_codes.argsort(kind="stable")
        for key, rows in zip(codes, np.split(order, np.bincount(row_codes).cumsum()), strict=False):
            yield _key(key), {array: values[rows] for array, values in arrays.items()}

    def _batches(self, columns: Sequence[str]) -> Iterator[Table]:
        with self.open() as file:
            for batch in read_batches(file, self.header.name, columns, max_rows=_MAX_ROWS, batch_rows=_BATCH_ROWS):
                yield batch
                beat()


def _key(cells: tuple[str, ...]) -> Key:
    return tuple(map(name_key, cells))


def _strays(row_counts: Counter[Key]) -> set[Key]:
    """The keys of rows that name no recording, and of a last row that is cut off in the middle of a name."""
    *others, last = row_counts
    if not others:
        return set()
    is_cut_off = row_counts[last] == 1 and all(map(str.startswith, others[-1], last))
    return {key for key in row_counts if not any(key)} | ({last} if is_cut_off and any(others[-1]) else set())


def where(arrays: Arrays, is_kept: Flags) -> Arrays:
    return {name: values[is_kept] for name, values in arrays.items()}


def those_with(texts: NDArray[Any], fits: Callable[[str], bool]) -> Flags:
    """Tests each distinct text once."""
    return np.fromiter(map(set(filter(fits, set(texts))).__contains__, texts), bool, len(texts))
