"""Makes a text table of an XLSX workbook's columns, so that both kinds are read in one way."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from gazenote.errors import BadInput
from gazenote.tables import MAX_TITLE_ROWS, column_key
from gazenote_extractor.files import File
from gazenote_extractor.heartbeat import beat
from gazenote_extractor.readers.sniffing import ZIP_ERRORS

_MAX_UNPACKED_BYTES = 2**31
_MAX_CELLS = 60_000_000  # a sheet is held in memory whole, at some 64 bytes a cell
_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_AS_TSV = "Export it as TSV."


def as_text_table(source: File, quantities: Sequence[str], warn: Callable[[str], None]) -> bytes:
    """The columns whose names start like one of the quantities. A long table goes on in further sheets."""
    from python_calamine import CalamineError, CalamineWorkbook  # most searches meet no workbook

    text = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
    writer, first_header = csv.writer(text, delimiter="\t"), None
    try:
        _check_size(source)
        with source.open() as file, CalamineWorkbook.from_filelike(file) as workbook:
            sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names)
            for sheet in (sheet for sheet in sheets if sheet.height):
                rows = sheet.iter_rows()
                title_count, header = _find_header(rows, tuple(map(column_key, quantities)))
                if not header or header != (first_header := first_header or header):
                    warn(f"Left out the sheet “{sheet.name}” of {source.shown}, which has other columns.")
                    continue
                writer.writerows([*[[]] * title_count, header.values()])  # so that rows keep their numbers
                for row in rows:
                    cells = [row[place] for place in header]
                    writer.writerow(
                        [int(cell) if type(cell) is float and cell.is_integer() else cell for cell in cells]
                    )
                    beat()
    except (CalamineError, *ZIP_ERRORS) as error:
        raise BadInput(f"{source.shown} is damaged or is not an XLSX workbook. {_AS_TSV}") from error
    text.seek(0)
    return text.buffer.read()


def _find_header(rows: Iterator[Sequence[object]], starts: tuple[str, ...]) -> tuple[int, dict[int, object]]:
    """How many rows precede it, and its wanted cells by place."""
    for title_count, row in enumerate(islice(rows, MAX_TITLE_ROWS + 1)):
        header = {place: cell for place, cell in enumerate(row) if column_key(str(cell)).startswith(starts)}
        if len(header) > 2:
            return title_count, header
    return 0, {}


def _check_size(source: File) -> None:
    with source.open() as file, zipfile.ZipFile(file) as workbook:
        if sum(part.file_size for part in workbook.infolist()) > _MAX_UNPACKED_BYTES:
            raise BadInput(f"{source.shown} unpacks to over {_MAX_UNPACKED_BYTES // 2**30} GB, the limit. {_AS_TSV}")
        for name in workbook.namelist():
            if name.startswith("xl/worksheets/") and (last := _LAST_CELL.search(workbook.open(name).read(4096))):
                width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(last[1])))
                if width * int(last[2]) > _MAX_CELLS:
                    raise BadInput(f"{source.shown} has a sheet of over {_MAX_CELLS:,} cells, the limit. {_AS_TSV}")
