"""A folder that may not be opened could hold recordings, so it is reported."""

import os
from dataclasses import dataclass
from typing import Self

from gazenote.errors import BadInput
from gazenote_extractor.files import File, Folder
from gazenote_extractor.readers.base import Reader, VideoPart

_OF_THE_SYSTEM = ("lost+found", "System Volume Information", "$RECYCLE.BIN")


@dataclass
class LockedFolder(Reader):
    format = "unknown"

    root: Folder

    @classmethod
    def recognise(cls, folder: Folder) -> list[Self]:
        is_open = os.access(folder.path, os.R_OK | os.X_OK)
        return [] if is_open or folder.path.name in _OF_THE_SYSTEM else [cls(folder)]

    @property
    def files(self) -> list[File]:
        return []

    def video_parts(self) -> list[VideoPart]:
        raise BadInput(f"{self.root.shown} cannot be read: permission denied.")
