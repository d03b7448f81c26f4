"""Files and folders that know the name under which the user knows them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from gazenote.errors import BadInput
from gazenote.tables import has_columns
from gazenote.vendor_files import VIDEO_SUFFIXES, is_of_eyes


@dataclass(frozen=True)
class File:
    path: Path
    shown: str  # for messages, which never hold a temporary path

    @property
    def is_video(self) -> bool:
        return self.path.suffix.lower() in VIDEO_SUFFIXES

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        try:
            with self.path.open("rb") as file:
                yield file
        except PermissionError as error:
            raise BadInput(f"{self.shown} cannot be read: permission denied.") from error

    def has_columns(self, *columns: str) -> bool:
        try:
            with self.open() as file:
                return has_columns(file, columns)
        except BadInput:
            return False

    def matches(self, *patterns: str) -> bool:
        return any(fnmatchcase(self.path.name.lower(), pattern) for pattern in patterns)


@dataclass(frozen=True)
class Folder:
    path: Path
    base: Path  # shown names start below this folder

    @property
    def relative_path(self) -> str:
        return self.path.relative_to(self.base).as_posix()

    @property
    def shown(self) -> str:
        return "the upload" if self.path == self.base else self.relative_path

    @cached_property
    def _entries(self) -> list[Path]:
        try:
            return sorted(path for path in self.path.iterdir() if not path.name.startswith((".", "__MACOSX")))
        except PermissionError:
            return []

    @cached_property
    def folders(self) -> list["Folder"]:
        return [Folder(path, self.base) for path in self._entries if path.is_dir()]

    @cached_property
    def files(self) -> list[File]:
        return [File(path, path.relative_to(self.base).as_posix()) for path in self._entries if path.is_file()]

    @property
    def scene_videos(self) -> list[File]:
        return [file for file in self.files if file.is_video and not is_of_eyes(file.path)]

    def inner(self, name: str) -> "Folder | None":
        return next((folder for folder in self.folders if folder.path.name.lower() == name.lower()), None)

    def find(self, *patterns: str) -> File | None:
        """Patterns are in lower case, and match names in any case."""
        return next((file for file in self.files if file.matches(*patterns)), None)
