"""Columns of the long tables in Pupil Labs' exports."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from math import isnan

import numpy as np

from gazenote.errors import BadInput
from gazenote.tables import Table, read_batches
from gazenote_extractor.files import File
from gazenote_extractor.frame_index import Floats, Ints
from gazenote_extractor.heartbeat import beat
from gazenote_extractor.readers.base import MAX_SAMPLES

_BATCH_ROWS = 50_000
_DIGITS_OF_WHOLE_SECONDS = 10  # in nanoseconds since 1970
_GROUPED = re.compile(r"\d(\W\d{3}){6}", re.ASCII)  # with thousands marks


def batches(
    source: File, columns: Sequence[str], optional: Sequence[str] = (), max_rows: int = MAX_SAMPLES
) -> Iterator[Table]:
    with source.open() as file:
        for batch in read_batches(
            file, source.shown, columns, optional=optional, max_rows=max_rows, batch_rows=_BATCH_ROWS
        ):
            beat()
            yield batch


def first_rows(source: File, column: str, count: int = 1) -> Table:
    with source.open() as file:
        return next(read_batches(file, source.shown, [column], max_rows=count, batch_rows=count))


def has_rows(source: File | None, column: str) -> bool:
    """A faulty table counts as having some, so that it is reported and not passed over."""
    with suppress(BadInput):
        return bool(source and first_rows(source, column).row_numbers)
    return True


def count_rows(source: File, column: str) -> int:
    return sum(len(batch.row_numbers) for batch in batches(source, [column]))


def read_numbers(source: File, *columns: str, allow_missing: bool) -> Floats:
    """[column, row]."""
    tables = (batch.with_decimal_points(*columns) for batch in batches(source, columns))
    arrays = [np.array([table.array(name, allow_missing=allow_missing) for name in columns]) for table in tables]
    return np.concatenate(arrays, axis=1)


def values_of(table: Table, *columns: str) -> list[Floats]:
    """NaN for an empty cell, and all through if the table lacks these optional columns."""
    if columns[0] not in table.columns:
        return [np.full(len(table.row_numbers), np.nan) for _ in columns]
    table = table.with_decimal_points(*columns)
    return [table.array(column, allow_missing=True) for column in columns]


def nanoseconds(table: Table, column: str, *, allow_missing: bool = True) -> Ints:
    """To the digit, which a float cannot hold. A missing time is negative."""
    with suppress(ValueError, OverflowError):
        return np.array(list(map(int, table.columns[column])), np.int64)
    cells = [re.sub(r"\D", "", cell) if _GROUPED.fullmatch(cell) else cell for cell in table.columns[column]]
    table = replace(table, columns={column: cells}).with_decimal_points(column)
    rough = table.array(column, allow_missing=allow_missing)
    table.refuse(np.abs(rough) > 9e18, f"{column} is too large. Check its unit.")
    values = [Decimal(-1 if isnan(one) else cell) for cell, one in zip(table.columns[column], rough, strict=True)]
    if max(len(value.as_tuple().digits) for value in values) < _DIGITS_OF_WHOLE_SECONDS:
        table.refuse(
            rough > 1e17,
            f"{column} is {cells[0]}, which has lost its last digits. Spreadsheets do this when they save. "
            "Use the file as it was exported.",
        )
    return np.array(list(map(int, values)), np.int64)


def ms_since(zero_ns: int, time_ns: Ints) -> Floats:
    """Subtracts before it converts, and so loses nothing. A negative time is missing or damaged, and gives NaN."""
    return np.where(time_ns < 0, np.nan, (time_ns - max(0, zero_ns)) / 1e6)
