"""What the tables of fixations have in common."""

from collections.abc import Sequence

import numpy as np

from gazenote.errors import BadInput
from gazenote.schemas import MAX_FIXATIONS
from gazenote.tables import Table, read_table
from gazenote_extractor.files import File
from gazenote_extractor.frame_index import Floats

_MAX_ID_CHARACTERS = 100
_MAX_MAGNITUDE = 1e15
_SUMMARY_IDS = ("total", "grand total", "sum", "mean", "average", "median")


def read_fixation_table(
    source: File, id_column: str, *number_columns: str, texts: Sequence[str] = (), may_be_empty: Sequence[str] = ()
) -> tuple[Table, list[Floats]]:
    """A table with at least one row and an id of its own in each, and its numbers. `texts` are optional."""
    with source.open() as file:
        table = read_table(file, source.shown, [id_column, *number_columns], optional=texts, max_rows=MAX_FIXATIONS)
    if not table.row_numbers:
        raise BadInput(f"{source.shown} has a header but no fixations.")
    _check_ids(table, id_column)
    table = table.with_decimal_points(*number_columns)
    numbers = [table.array(column, allow_missing=column in may_be_empty) for column in number_columns]
    for column, values in zip(number_columns, numbers, strict=True):
        table.refuse(np.abs(values) > _MAX_MAGNITUDE, f"{column} is too large. Check its unit.")
    return table, numbers


def _check_ids(table: Table, column: str) -> None:
    first_rows: dict[str, int] = {}
    for index, vendor_id in enumerate(table.columns[column]):
        if not vendor_id:
            raise table.problem(index, f"{column} is empty. Every fixation needs an id.")
        if vendor_id.casefold().rstrip(":") in _SUMMARY_IDS:
            raise table.problem(index, f"{vendor_id!r} is a summary, not a fixation. Remove the row.")
        if len(vendor_id) > _MAX_ID_CHARACTERS:
            raise table.problem(index, f"{column} is longer than {_MAX_ID_CHARACTERS} characters.")
        if vendor_id in first_rows:
            cause = f"{column} {vendor_id} is already in row {first_rows[vendor_id]}. Each id may occur only once."
            raise table.problem(index, cause)
        first_rows[vendor_id] = table.row_numbers[index]
