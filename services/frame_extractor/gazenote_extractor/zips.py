"""Unpacks the wanted files of one zip, within limits and never outside its folder. `ui/src/upload` does the same."""

import io
import shutil
import stat
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath, PureWindowsPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from gazenote.errors import BadInput
from gazenote.schemas import MAX_FILE_BYTES
from gazenote.vendor_files import is_archive, is_wanted

MAX_ENTRIES = 200_000
MAX_UNPACKED_BYTES = 2**40
MAX_GROWTH = 200  # tables shrink to a twentieth, and videos hardly at all
_ALWAYS_ALLOWED_BYTES = 2**28
_SPARE_DISK_BYTES = 2**28
_MAX_DIRECTORY_BYTES = 300 * MAX_ENTRIES
_ENCRYPTED = 0x1
_ZIP_AGAIN = "Unpack it yourself, and import the folder."


@dataclass
class Allowance:
    """What a zip and the zips in it may still unpack to."""

    zip_bytes: int
    entries: int = MAX_ENTRIES
    unpacked_bytes: int = field(default=0, init=False)

    def spend(self, entries: int, size: int) -> None:
        self.entries -= entries
        self.unpacked_bytes += size
        if self.entries < 0:
            raise _too_many_entries()
        if self.unpacked_bytes > MAX_UNPACKED_BYTES:
            raise BadInput(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**40} TB. Split it.")
        if self.unpacked_bytes > max(_ALWAYS_ALLOWED_BYTES, MAX_GROWTH * self.zip_bytes):
            raise BadInput(f"unpacks to more than {MAX_GROWTH} times its size, as no recording does.")


def unpack(archive: Path, shown: str, folder: Path, allowance: Allowance, report: Callable[[str], None]) -> list[Path]:
    """Makes the folder, or leaves nothing and raises BadInput. Returns the zips that were in it, as they are."""
    try:
        try:
            with _BoundedReader(io.FileIO(archive)) as file, _open(file) as opened:
                entries = _wanted_entries(opened, allowance)
                folder.mkdir(parents=True)
                _extract(opened, entries, folder, lambda share: report(f"Unpacking {shown}: {share:.0%}"))
        except (BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError) as error:
            raise BadInput("is damaged, incomplete or not a zip. Copy or download it again.") from error
        except (FileExistsError, NotADirectoryError, IsADirectoryError) as error:
            raise BadInput(f"holds two entries that would have the same name. {_ZIP_AGAIN}") from error
        except OSError as error:
            raise BadInput(f"cannot be unpacked: {error.strerror}.") from error
    except BadInput as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise BadInput(f"{shown} {error}") from error
    return [folder / path for path in entries if is_archive(path)]


class _BoundedReader(io.BufferedReader):
    """zipfile reads the whole list of entries at once, before anything can be counted."""

    def read(self, size: int | None = -1) -> bytes:
        if size and size > _MAX_DIRECTORY_BYTES:
            raise _too_many_entries()
        return super().read(size)


def _open(file: io.BufferedReader) -> ZipFile:
    try:
        return ZipFile(file, metadata_encoding="utf-8")  # macOS writes it without saying so
    except UnicodeDecodeError:
        return ZipFile(file)


def _too_many_entries() -> BadInput:
    return BadInput(f"holds more than the limit of {MAX_ENTRIES:,} files. Zip only the recordings.")


def _wanted_entries(opened: ZipFile, allowance: Allowance) -> dict[PurePosixPath, ZipInfo]:
    allowance.spend(len(opened.infolist()), 0)
    files = [
        (_safe_path(entry.filename), entry) for entry in opened.infolist() if not entry.filename.endswith(("/", "\\"))
    ]
    wanted = [(path, entry) for path, entry in files if is_wanted(path) or is_archive(path)]
    counts = Counter(path for path, _ in wanted)
    for path, entry in wanted:
        if problem := ("is in it twice" if counts[path] > 1 else _problem_of(entry)):
            raise BadInput(f"cannot be used: {str(path)!r} {problem}. {_ZIP_AGAIN}")
    allowance.spend(0, sum(entry.file_size for _, entry in wanted))
    return dict(wanted)


def _safe_path(name: str) -> PurePosixPath:
    path = PureWindowsPath(name)  # some of Windows' tools part folders with backslashes
    if path.anchor or ".." in path.parts:
        raise BadInput(f"is refused: {name!r} in it points outside its folder.")
    return PurePosixPath(*path.parts)


def _problem_of(entry: ZipInfo) -> str | None:
    if stat.S_ISLNK(entry.external_attr >> 16):
        return "is a link, not a file"
    if entry.flag_bits & _ENCRYPTED:
        return "is encrypted"
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        return "is compressed in a way that gazenote cannot read, such as Windows' Deflate64 for large files"
    if entry.file_size > MAX_FILE_BYTES:
        return f"is larger than the limit of {MAX_FILE_BYTES // 2**30} GB for one file"
    return None


def _extract(
    opened: ZipFile, entries: dict[PurePosixPath, ZipInfo], folder: Path, report: Callable[[float], None]
) -> None:
    done, total, free = 0, sum(entry.file_size for entry in entries.values()), shutil.disk_usage(folder).free
    if total and total + _SPARE_DISK_BYTES > free:
        raise BadInput(
            f"needs {(total + _SPARE_DISK_BYTES) / 1e9:.1f} GB to unpack, and {free / 1e9:.1f} GB are free."
            " Import fewer zips at once, or set GAZENOTE_UNPACK_DIR to a folder on a larger disk."
        )
    for path, entry in entries.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        # zipfile stops at the size that the entry states, and then finds its checksum wrong.
        with opened.open(entry) as source, (folder / path).open("xb") as target:
            while chunk := source.read(2**20):
                done += target.write(chunk)
                report(done / total)
            if target.tell() != entry.file_size:
                raise BadZipFile
