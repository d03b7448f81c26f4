"""Sends one upload's files in pieces, going on from whatever has arrived of them before."""

import threading
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from multiprocessing.pool import ThreadPool
from pathlib import Path

from gazenote.client.http import ApiError, Http
from gazenote.client.waiting import Report, persist
from gazenote.errors import BadInput
from gazenote.schemas import Upload

_FILES_AT_ONCE = 4
# A piece is sized to take about a second, which is all that a break can cost.
_SMALLEST_PIECE = 2**16
_FIRST_PIECE = 2**20
_LARGEST_PIECE = 2**24
_PIECE_S = 1
_SILENCE_S = 30
_CANCEL_S = 5


@dataclass(frozen=True)
class LocalFile:
    source: Path
    path: str  # in the upload
    size: int


Advance = Callable[[int, bool], None]
"""Is told how many more bytes are done, and whether they had to be sent."""


class Transfer:
    def __init__(self, http: Http, project_path: str, files: list[LocalFile], report: Report) -> None:
        self.path: str | None = None
        self._http = http
        self._uploads_path = f"{project_path}/uploads"
        self._files = files
        self._report = report

    def send(self, naming: dict[str, object], start: Callable[[], Advance]) -> None:
        """`start` is called again if an earlier upload turns out to be of other content."""
        try:
            self._send(naming | {"resume": True}, start())
        except ApiError as error:
            if error.status not in (404, 409):
                raise
            self._send(naming, start())

    def cancel(self) -> bool:
        """Whether the server has let go of it."""
        try:
            if self.path:
                self._http.send("DELETE", self.path, timeout=_CANCEL_S)
        except ApiError as error:
            return not error.is_outage
        return True

    def _send(self, options: dict[str, object], advance: Advance) -> None:
        body = {"files": [{"path": file.path, "size": file.size} for file in self._files], **options}
        upload = persist(lambda: self._http.call(Upload, "POST", self._uploads_path, json=body), self._report)
        self.path = f"{self._uploads_path}/{upload.id}"
        stop = threading.Event()
        send_file = partial(self._send_file, self.path, upload.received, advance, stop)
        # Unlike an executor, this pool does not keep Ctrl-C waiting for a request that hangs.
        with ThreadPool(_FILES_AT_ONCE) as pool:
            try:
                list(pool.imap_unordered(send_file, sorted(upload.received)))
            finally:
                stop.set()
        persist(lambda: self._http.send("POST", f"{self.path}/finish"), self._report)

    def _send_file(
        self, upload_path: str, received: dict[int, int], advance: Advance, stop: threading.Event, index: int
    ) -> None:
        file, offset, checksum, piece_bytes = self._files[index], 0, 0, _FIRST_PIECE
        changed = BadInput(f"{file.path} changed while it was being sent. Import it again.")

        def read(size: int) -> tuple[bytes, int]:
            source.seek(offset)
            if len(piece := source.read(size)) < size or stop.is_set():
                raise changed
            return piece, zlib.crc32(piece, checksum)

        def send_piece() -> tuple[int, int]:
            nonlocal piece_bytes
            piece, next_checksum = read(min(piece_bytes, file.size - offset))
            tried, began = piece_bytes, time.monotonic()
            piece_bytes = max(_SMALLEST_PIECE, tried // 2)
            self._http.send(
                "PATCH",
                f"{upload_path}/files/{index}",
                params={"offset": offset, "crc32": next_checksum},
                headers={"content-length": str(len(piece))},
                content=iter([piece]),  # httpx would hold on to plain bytes until the garbage collector runs
                timeout=_SILENCE_S,
            )
            if (took_s := time.monotonic() - began) < 2 * _PIECE_S:
                piece_bytes = min(_LARGEST_PIECE, tried * (2 if took_s < _PIECE_S else 1))
            return len(piece), next_checksum

        stamp = _stamp(file.source)
        with file.source.open("rb") as source:
            while offset < received[index]:
                piece, checksum = read(min(_FIRST_PIECE, received[index] - offset))
                offset += len(piece)
                advance(len(piece), False)
            while True:  # even an empty piece has the server compare the checksum
                size, checksum = persist(send_piece, self._report)
                offset += size
                advance(size, True)
                if offset == file.size:
                    break
        if _stamp(file.source) != stamp or stamp[0] != file.size:
            raise changed


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
