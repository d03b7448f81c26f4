"""A table's cells, and the numbers that they mean."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, compress

import msgspec
import numpy as np
from numpy.typing import NDArray

from gazenote.errors import BadInput

_PLAIN_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
# At most two thousands marks: more come from a spreadsheet that took a long fraction for a whole number.
_NUMBER_WITH_DECIMAL_MARK = {
    mark: re.compile(rf"[+-]?(\d*|[1-9]\d{{0,2}}([{other} '’]\d{{3}}){{1,2}})([{mark}]\d*)?([eE][+-]?\d+)?", re.ASCII)
    for mark, other in (".,", ",.")
}
_TYPOGRAPHY = str.maketrans("\N{MINUS SIGN}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}", "-  ")
_TO_PLAIN = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
_MISSING = dict.fromkeys(["", "-", "NA", "N/A", "#N/A", "NAN", "NULL"], "nan")


@dataclass(frozen=True)
class Table:
    name: str
    row_numbers: list[int]  # as a spreadsheet shows them
    columns: dict[str, list[str]]
    delimiter: str = field(default=",", compare=False)
    # The decimal marks seen in each set of columns so far. A file's batches share them.
    marks: dict[tuple[str, ...], set[str]] = field(default_factory=dict, compare=False)

    def problem(self, index: int, cause: str) -> BadInput:
        return BadInput(f"{self.name}, row {self.row_numbers[index]}: {cause}")

    def refuse(self, is_faulty: NDArray[np.bool_], cause: str) -> None:
        """Raises for the first faulty row, if there is one, and counts the others."""
        if count := int(is_faulty.sum()):
            others = f" Rows with such a fault up to row {self.row_numbers[-1]}: {count:,}." if count > 1 else ""
            raise self.problem(int(is_faulty.argmax()), cause + others)

    def keeping(self, is_kept: Sequence[bool]) -> "Table":
        columns = {column: list(compress(cells, is_kept)) for column, cells in self.columns.items()}
        return replace(self, row_numbers=list(compress(self.row_numbers, is_kept)), columns=columns)

    def with_decimal_points(self, *columns: str) -> "Table":
        """The table with these columns' numbers spelled as Python reads them. They share one decimal mark."""
        marks = self.marks.setdefault(columns, set())
        respelled = self._respell_regular(columns, marks) if self.row_numbers else {}
        if respelled is None:
            cells = set(chain.from_iterable(self.columns[column] for column in columns))
            found = {next(iter(readings)) for readings in map(_readings, cells) if len(readings) == 1}
            marks |= found
            if not marks and self.delimiter != ";" and not any("," in cell for cell in cells):
                marks.add(".")
            rows = range(len(self.row_numbers))
            respelled = {column: [self._respell(column, index, marks) for index in rows] for column in columns}
        return replace(self, columns=self.columns | respelled)

    def _respell_regular(self, columns: Sequence[str], marks: set[str]) -> dict[str, list[str]] | None:
        """The quick way, for numbers with one decimal mark and no thousands marks. None for others."""
        texts = {column: "\0".join(self.columns[column]) for column in columns}
        used = {mark for mark in ".," if any(mark in text for text in texts.values())}
        if len(used | marks) > 1:
            return None
        if used and not marks and (used == {","} or self.delimiter == ";"):
            cells = chain.from_iterable(self.columns[column] for column in columns)
            if not any(set(_readings(cell)) == used for cell in cells):
                return None
        respelled = {column: text.replace(",", ".").split("\0") for column, text in texts.items() if "," in text}
        if any(_regular_numbers(respelled.get(column, self.columns[column])) is None for column in columns):
            return None
        marks |= used
        return respelled

    def _respell(self, column: str, index: int, marks: set[str]) -> str:
        cell = self.columns[column][index]
        readings = _readings(cell)
        if len(set(readings.values())) <= 1:
            return next(iter(readings.values()), cell)
        if len(marks) == 1:
            return readings[next(iter(marks))]
        raise self.problem(
            index,
            f"{column} is {quoted(cell)}, which can mean {readings['.']} or {readings[',']}. "
            "Save the table with commas between cells, decimal points and no thousands separators.",
        )

    def numbers(self, column: str, *, allow_missing: bool = False) -> list[float]:
        numbers: list[float] = self.array(column, allow_missing=allow_missing).tolist()
        return numbers

    def array(self, column: str, *, allow_missing: bool = False) -> NDArray[np.float64]:
        """Finite numbers with decimal points; NaN for a missing one, where that is allowed."""
        values = self.unchecked_array(column)
        is_faulty = np.isinf(values) if allow_missing else ~np.isfinite(values)
        if is_faulty.any():
            cell = self.columns[column][is_faulty.argmax()]
            self.refuse(is_faulty, f"{column} is {quoted(cell) if cell else 'empty'}, but must be a number.")
        return values

    def unchecked_array(self, column: str) -> NDArray[np.float64]:
        """NaN for a missing number, and infinity for a cell that holds something else."""
        cells = self.columns[column]
        return np.fromiter(_regular_numbers(cells) or map(_number, cells), np.float64, len(cells))


def _regular_numbers(cells: list[str]) -> list[float] | None:
    for spelled in cells, map(_MISSING.get, cells, cells):
        try:
            return msgspec.convert(list(spelled), list[float], strict=False)
        except msgspec.ValidationError:
            continue
    return None


def _number(cell: str) -> float:
    if _PLAIN_NUMBER.fullmatch(cell):
        return float(cell)
    return math.nan if cell.upper() in _MISSING else math.inf


def _readings(cell: str) -> dict[str, str]:
    """What the cell means under each decimal mark that fits it."""
    cell = cell.translate(_TYPOGRAPHY)
    return {
        mark: cell.translate(_TO_PLAIN[mark])
        for mark, pattern in _NUMBER_WITH_DECIMAL_MARK.items()
        if pattern.fullmatch(cell)
    }


def quoted(text: str, max_characters: int = 40) -> str:
    return repr(text.strip()[:max_characters] + "…" * (len(text) > max_characters))
