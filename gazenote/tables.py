"""Reads the tables that people bring. Every error names the file, the row and the cause."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import BinaryIO

from gazenote.errors import BadInput

_DELIMITERS = ",;\t"
_MAX_TITLE_ROWS = 50
_MAX_LINE_CHARACTERS = 1_000_000

_PLAIN_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
# At most two thousands marks: more come from a spreadsheet that took a long fraction for a whole number.
_NUMBER_WITH_DECIMAL_MARK = {
    mark: re.compile(rf"[+-]?(\d*|[1-9]\d{{0,2}}([{other} '’]\d{{3}}){{1,2}})([{mark}]\d*)?([eE][+-]?\d+)?", re.ASCII)
    for mark, other in (".,", ",.")
}
_TYPOGRAPHY = str.maketrans("\N{MINUS SIGN}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}", "-  ")
_TO_PLAIN = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
_ZERO_FRACTION = re.compile(r"^(\d+)[.,]0$")  # data frames write the id 12 as 12.0 once a cell of its column was empty
_MISSING = frozenset({"", "na", "n/a", "nan"})


@dataclass(frozen=True)
class Table:
    name: str
    row_numbers: list[int]  # as a spreadsheet shows them
    columns: dict[str, list[str]]
    delimiter: str = field(default=",", compare=False)

    def problem(self, index: int, cause: str) -> BadInput:
        return BadInput(f"{self.name}, row {self.row_numbers[index]}: {cause}")

    def with_decimal_points(self, *columns: str) -> "Table":
        """The table with these columns' numbers spelled as Python reads them. They share one decimal mark."""
        cells = [cell for column in columns for cell in self.columns[column]]
        if self.delimiter != ";" and all(map(_PLAIN_NUMBER.fullmatch, cells)):
            return self
        marks = {next(iter(readings)) for readings in map(_readings, cells) if len(readings) == 1}
        if not marks and self.delimiter == "," and not any("," in cell for cell in cells):
            marks = {"."}
        respelled = {
            column: [self._respell(column, index, marks) for index in range(len(self.row_numbers))]
            for column in columns
        }
        return Table(self.name, self.row_numbers, self.columns | respelled)

    def _respell(self, column: str, index: int, marks: set[str]) -> str:
        cell = self.columns[column][index]
        readings = _readings(cell)
        if len(set(readings.values())) <= 1:
            return next(iter(readings.values()), cell)
        if len(marks) == 1:
            return readings[next(iter(marks))]
        raise self.problem(
            index,
            f"{column} is {_quoted(cell)}, which can mean {readings['.']} or {readings[',']}. "
            "Save the table with commas between cells, decimal points and no thousands separators.",
        )

    def numbers(self, column: str, *, allow_missing: bool = False) -> list[float]:
        """Finite numbers with decimal points; NaN for a missing one, where that is allowed."""
        numbers = []
        for index, cell in enumerate(self.columns[column]):
            if _PLAIN_NUMBER.fullmatch(cell) and math.isfinite(number := float(cell)):
                numbers.append(number)
            elif allow_missing and cell.casefold() in _MISSING:
                numbers.append(math.nan)
            else:
                raise self.problem(index, f"{column} is {_quoted(cell) if cell else 'empty'}, but must be a number.")
        return numbers


@dataclass(frozen=True)
class _Header:
    row_number: int
    delimiter: str
    cells: list[str]

    @property
    def keys(self) -> list[str]:
        return [_key(cell) for cell in self.cells]


def read_table(
    file: BinaryIO, name: str, columns: Sequence[str], *, optional: Sequence[str] = (), max_rows: int
) -> Table:
    """The named columns, and the optional ones that it has, as stripped text. `name` is what messages call the file."""
    [table] = read_batches(file, name, columns, optional=optional, max_rows=max_rows, batch_rows=max_rows + 1)
    return table


def read_batches(
    file: BinaryIO, name: str, columns: Sequence[str], *, optional: Sequence[str] = (), max_rows: int, batch_rows: int
) -> Iterator[Table]:
    """For tables too long to hold as text. The last batch is the only one that is not full."""
    with _lines(file, name) as lines:
        header = _find_header(lines, name, columns)
        places = _places(header, name, [*columns, *(column for column in optional if _key(column) in header.keys)])
        rows = _rows(lines, name, header, max_rows)
        while True:
            table = Table(name, [], {column: [] for column in places}, header.delimiter)
            for row_number, cells in islice(rows, batch_rows):
                table.row_numbers.append(row_number)
                for column, place in places.items():
                    table.columns[column].append(cells[place].strip() if place < len(cells) else "")
            for column in filter(_is_id, places):
                table.columns[column] = [_ZERO_FRACTION.sub(r"\1", cell) for cell in table.columns[column]]
            yield table
            if len(table.row_numbers) < batch_rows:
                return


def has_columns(file: BinaryIO, columns: Sequence[str]) -> bool:
    """Whether the file is a table with all of these columns. Reads only its first lines."""
    try:
        with _lines(file, "") as lines:
            _find_header(lines, "", columns)
    except BadInput:
        return False
    return True


@contextmanager
def _lines(file: BinaryIO, name: str) -> Iterator[Iterator[str]]:
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")

    def checked(line: str) -> str:
        if "\0" in line or len(line) >= _MAX_LINE_CHARACTERS:
            raise BadInput(f'{name} is not a text table. Save it as "CSV UTF-8".')
        return line

    try:
        yield map(checked, iter(partial(text.readline, _MAX_LINE_CHARACTERS), ""))
    except UnicodeDecodeError as error:
        raise BadInput(f'{name} is not UTF-8 text. Save it as "CSV UTF-8".') from error
    finally:
        if not file.closed:
            text.detach()  # the file is the caller's to close


def _key(column: str) -> str:
    """`Start (ms)` and `start_ms` are the same column."""
    return re.sub(r"[\W_]+", "_", column.casefold()).strip("_")


def _is_id(column: str) -> bool:
    return _key(column).split("_")[-1] == "id"


def _find_header(lines: Iterator[str], name: str, columns: Sequence[str]) -> _Header:
    wanted = {_key(column) for column in columns}
    candidates = []
    for header in _possible_headers(lines):
        if wanted <= set(header.keys):
            return header
        candidates.append(header)
    needs = f"It needs the columns {', '.join(columns)}."
    if not candidates:
        raise BadInput(f"{name} is empty. {needs}")
    best = max(candidates, key=lambda header: (len(wanted & set(header.keys)), len(header.cells)))
    missing = [column for column in columns if _key(column) not in best.keys]
    raise BadInput(
        f"{name}, row {best.row_number}: the header has no column {', '.join(missing)}. {needs} "
        f"It has {_quoted(', '.join(best.cells), 200)}."
    )


def _places(header: _Header, name: str, columns: Sequence[str]) -> dict[str, int]:
    if repeated := [column for column in columns if header.keys.count(_key(column)) > 1]:
        raise BadInput(f"{name}, row {header.row_number}: two columns are named {repeated[0]}. Remove one.")
    return {column: header.keys.index(_key(column)) for column in columns}


def _possible_headers(lines: Iterator[str]) -> Iterator[_Header]:
    for row_number, line in enumerate(islice(lines, _MAX_TITLE_ROWS + 1), start=1):
        if line.strip() and len(line) < csv.field_size_limit():
            for delimiter in _DELIMITERS:
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                yield _Header(row_number, delimiter, cells)


def _rows(lines: Iterator[str], name: str, header: _Header, max_rows: int) -> Iterator[tuple[int, list[str]]]:
    row_number, count = header.row_number, 0
    try:
        for cells in csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True):
            row_number += 1
            # Files that were joined end to end repeat their header.
            if cells == header.cells or not any(map(str.strip, cells)):
                if row_number - count > max_rows + 2**20:  # more than a whole spreadsheet of them
                    raise BadInput(f"{name} has too many empty rows. Remove them.")
                continue
            if any(map(str.strip, cells[len(header.cells) :])):
                raise BadInput(
                    f"{name}, row {row_number}: {len(cells)} cells, but the header has {len(header.cells)}. "
                    f"Put quotes around a cell that holds {header.delimiter!r}."
                )
            if (count := count + 1) > max_rows:
                raise BadInput(f"{name} has more than {max_rows:,} rows, which is the limit. Split it.")
            yield row_number, cells
    except csv.Error as error:
        raise BadInput(
            f"{name}, row {row_number + 1}: a quotation mark is not closed or is out of place ({error})."
        ) from error


def _readings(cell: str) -> dict[str, str]:
    """What the cell means under each decimal mark that fits it."""
    cell = cell.translate(_TYPOGRAPHY)
    return {
        mark: cell.translate(_TO_PLAIN[mark])
        for mark, pattern in _NUMBER_WITH_DECIMAL_MARK.items()
        if pattern.fullmatch(cell)
    }


def _quoted(text: str, max_characters: int = 40) -> str:
    return repr(text.strip()[:max_characters] + "…" * (len(text) > max_characters))
