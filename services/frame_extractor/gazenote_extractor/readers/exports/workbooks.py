"""Makes a text table of an XLSX workbook's columns, so that both kinds are read in one way."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from gazenote.errors import BadInput
from gazenote.tables import column_key
from gazenote_extractor.files import File
from gazenote_extractor.heartbeat import beat
from gazenote_extractor.readers.sniffing import ZIP_ERRORS

_MAX_UNPACKED_BYTES = 2**31
_MAX_CELLS = 60_000_000  # a sheet is held in memory whole, at some 64 bytes a cell
_MAX_TITLE_ROWS = 100
_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_AS_TSV = "Export it as TSV."


def as_text_table(source: File, quantities: Sequence[str], warn: Callable[[str], None]) -> bytes:
    """The columns whose names start like one of the quantities, from each sheet that has the first of them."""
    from python_calamine import CalamineError, CalamineWorkbook  # most searches meet no workbook

    text = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
    try:
        _check_size(source)
        with source.open() as file, CalamineWorkbook.from_filelike(file) as workbook:
            for name in workbook.sheet_names:
                sheet = workbook.get_sheet_by_name(name)
                before = text.tell()
                rows = _rows(sheet.iter_rows(), tuple(map(column_key, quantities))) if sheet.height else iter([])
                csv.writer(text, delimiter="\t").writerows(rows)
                if sheet.height and text.tell() == before:
                    warn(f"Left out the sheet “{name}” of {source.shown}, which has no column {quantities[0]}.")
    except (CalamineError, *ZIP_ERRORS) as error:
        raise BadInput(f"{source.shown} is damaged or is not an XLSX workbook. {_AS_TSV}") from error
    text.seek(0)
    return text.buffer.read()


def _rows(rows: Iterator[Sequence[object]], starts: tuple[str, ...]) -> Iterator[Sequence[object]]:
    for title_count, header in enumerate(islice(rows, _MAX_TITLE_ROWS + 1)):
        keys = [column_key(str(cell)) for cell in header]
        if any(key.startswith(starts[0]) for key in keys):
            places = [place for place, key in enumerate(keys) if key.startswith(starts)]
            yield from [[]] * title_count  # so that rows keep their numbers
            yield [header[place] for place in places]
            for row in rows:
                cells = [row[place] for place in places]
                yield [int(cell) if type(cell) is float and cell.is_integer() else cell for cell in cells]
                beat()
            return


def _check_size(source: File) -> None:
    with source.open() as file, zipfile.ZipFile(file) as workbook:
        if sum(part.file_size for part in workbook.infolist()) > _MAX_UNPACKED_BYTES:
            raise BadInput(f"{source.shown} unpacks to over {_MAX_UNPACKED_BYTES // 2**30} GB, the limit. {_AS_TSV}")
        for name in workbook.namelist():
            if name.startswith("xl/worksheets/") and (last := _LAST_CELL.search(workbook.open(name).read(4096))):
                width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(last[1])))
                if width * int(last[2]) > _MAX_CELLS:
                    raise BadInput(f"{source.shown} has a sheet of over {_MAX_CELLS:,} cells, the limit. {_AS_TSV}")
