"""The JSON files of Tobii's glasses: small ones of details, and gzipped ones with an object in each line."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BufferedIOBase
from typing import Generic, TypeVar, cast

import msgspec

from gazenote.errors import BadInput
from gazenote_extractor.files import File
from gazenote_extractor.heartbeat import beat

_BLOCK_BYTES = 2**20
_MAX_FAULTY_LINES = 10_000
_MAX_UNPACKED_BYTES = 2**33
_MAX_PACKING_RATIO = 200  # real files unpack to 5 to 20 times their size
_ALWAYS_ALLOWED_BYTES = 2**25

_JSON_ERRORS = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)

_Shape = TypeVar("_Shape")


def read_json(source: File, shape: type[_Shape]) -> _Shape:
    try:
        return msgspec.json.decode(head_of(source).decode("utf-8-sig"), type=shape)
    except _JSON_ERRORS as error:
        raise BadInput(f"{source.shown} is damaged ({error}). Copy it again.") from error


def head_of(source: File, size: int = _BLOCK_BYTES) -> bytes:
    """At most so many bytes from the start of its content."""
    with _unpacked(source) as file:
        return _read_block(file, size)[0]


@dataclass
class JsonLines(Generic[_Shape]):
    """Leaves out the lines that it cannot read, and warns of them at the end."""

    source: File
    shape: type[_Shape]
    warn: Callable[[str], None]
    line_count: int = 0
    faulty_count: int = 0
    first_faulty_line: int = 0

    def batches(self) -> Iterator[list[_Shape]]:
        decoder = msgspec.json.Decoder(self.shape)
        for block in self._blocks():
            try:
                records = decoder.decode_lines(block)
            except _JSON_ERRORS:
                records = list(self._sound_records(decoder, block))
            self.line_count += block.count(b"\n")
            yield records
            beat()
        if self.faulty_count:
            self.warn(
                f"Left out {self.faulty_count:,} of the {self.line_count:,} lines in {self.source.shown}, which are "
                f"damaged. The first is line {self.first_faulty_line:,}."
            )

    def _sound_records(self, decoder: msgspec.json.Decoder[_Shape], block: bytes) -> Iterator[_Shape]:
        for number, line in enumerate(block.split(b"\n"), start=self.line_count + 1):
            try:
                yield from decoder.decode_lines(line.removeprefix(b"\xef\xbb\xbf"))
            except _JSON_ERRORS:
                self.faulty_count += 1
                self.first_faulty_line = self.first_faulty_line or number
            if self.faulty_count > _MAX_FAULTY_LINES:
                raise self._damaged(f"over {_MAX_FAULTY_LINES:,} lines, from line {self.first_faulty_line:,} on")

    def _blocks(self) -> Iterator[bytes]:
        """Of whole lines."""
        limit = min(_MAX_UNPACKED_BYTES, _ALWAYS_ALLOWED_BYTES + _MAX_PACKING_RATIO * self.source.path.stat().st_size)
        rest, size, is_cut_off = b"", 0, False
        with _unpacked(self.source) as file:
            while not is_cut_off:
                block, is_cut_off = _read_block(file, _BLOCK_BYTES)
                if not block:
                    break
                if (size := size + len(block)) > limit:
                    raise BadInput(f"{self.source.shown} unpacks to over {limit // 2**20:,} MB, which is the limit.")
                lines, line_end, rest = (rest + block).rpartition(b"\n")
                if len(rest) > _BLOCK_BYTES:
                    raise self._damaged("it has no line ends")
                yield lines + line_end
        if is_cut_off:
            self.warn(f"{self.source.shown} is cut off after {self.line_count:,} lines. Was it copied completely?")
        elif rest.strip():
            yield rest + b"\n"

    def _damaged(self, how: str) -> BadInput:
        return BadInput(f"{self.source.shown} is damaged ({how}). Copy it again.")


@contextmanager
def _unpacked(source: File) -> Iterator[BufferedIOBase]:
    with source.open() as file:
        is_packed = file.read(2) == b"\x1f\x8b"  # users unpack these files and keep or lose the suffix
        file.seek(0)
        try:
            yield gzip.GzipFile(fileobj=file) if is_packed else cast(BufferedIOBase, file)
        except (gzip.BadGzipFile, zlib.error) as error:
            raise BadInput(f"{source.shown} is damaged and cannot be unpacked. Copy it again.") from error


def _read_block(file: BufferedIOBase, size: int) -> tuple[bytes, bool]:
    """Also whether the file is cut off. One long read would lose what came before the cut."""
    pieces = []
    with suppress(EOFError):
        while size > 0 and (piece := file.read1(size)):
            pieces.append(piece)
            size -= len(piece)
        return b"".join(pieces), False
    return b"".join(pieces), True
