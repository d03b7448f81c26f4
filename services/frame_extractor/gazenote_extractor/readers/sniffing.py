"""Tells a table's vendor by the words at its start. That is quick, and works where the table itself is faulty."""

import re
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress

from gazenote.errors import BadInput
from gazenote_extractor.files import File

_HEAD_BYTES = 2**15
_NOT_LETTERS = bytes(byte for byte in range(256) if not bytes([byte]).isalpha())
_CELLS = re.compile(rb'\t|[,;]["\0]*\d')
_WORKBOOK_TEXT = ("xl/sharedStrings.xml", "xl/worksheets/sheet1.xml")
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def words_in(file: File) -> Callable[..., bool]:
    """A test of whether the file's start has any of some phrases. Only their letters count, in either case."""
    head = b""
    with suppress(BadInput, *ZIP_ERRORS), file.open() as content:
        if file.matches("*.xlsx"):
            with zipfile.ZipFile(content) as workbook:
                parts = [name for name in _WORKBOOK_TEXT if name in workbook.namelist()]
                head = re.sub(rb"<[^<>]*>", b"", b"".join(workbook.open(name).read(_HEAD_BYTES) for name in parts))
        elif file.matches("*.csv", "*.tsv", "*.txt"):
            head = content.read(_HEAD_BYTES)
    is_notes = file.matches("*.txt") and not _CELLS.search(head)
    letters = b"" if is_notes else _letters(head)
    return lambda *phrases: any(_letters(phrase.encode()) in letters for phrase in phrases)


def _letters(text: bytes) -> bytes:
    return text.translate(None, _NOT_LETTERS).lower()
