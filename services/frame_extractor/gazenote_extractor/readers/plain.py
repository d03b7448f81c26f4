"""The plain format, for any tracker: one video and a table of fixations."""

from dataclasses import dataclass
from typing import Self

from gazenote.errors import BadInput
from gazenote_extractor.files import File, Folder
from gazenote_extractor.readers.base import Fixations, Reader, VideoPart
from gazenote_extractor.readers.fixation_tables import read_fixation_table, refuse_rows
from gazenote_extractor.readers.unsupported import is_known_vendor_table

_COLUMNS = ("fixation_id", "start_ms", "end_ms", "x_px", "y_px")


@dataclass
class PlainReader(Reader):
    format = "plain"
    looks_for = f"a folder with one video and fixations.csv with the columns {', '.join(_COLUMNS)}"

    root: Folder
    tables: list[File]

    @classmethod
    def recognise(cls, folder: Folder) -> list[Self]:
        if table := folder.find("fixations.csv"):
            return [cls(folder, [table])] if table.has_columns(*_COLUMNS) or not is_known_vendor_table(table) else []
        if not folder.scene_videos:
            return []
        tables = [file for file in folder.files if file.matches("*.csv") and file.has_columns(*_COLUMNS)]
        return [cls(folder, tables)] if tables else []

    @property
    def files(self) -> list[File]:
        return [*self.tables, *self.root.scene_videos]

    def video_parts(self) -> list[VideoPart]:
        remedy = "Put the scene video, such as an MP4, beside the table."
        return [VideoPart(self._only(self.root.scene_videos, "video", remedy))]

    def fixations(self) -> Fixations:
        source = self._only(self.tables, "fixation table", f"Add fixations.csv with {', '.join(_COLUMNS)}.")
        table, (start_ms, end_ms, x_px, y_px) = read_fixation_table(source, *_COLUMNS)
        refuse_rows(table, end_ms < start_ms, "end_ms is before start_ms.")
        texts = table.columns
        return Fixations(source, texts["fixation_id"], texts["start_ms"], texts["end_ms"], start_ms, end_ms, x_px, y_px)

    def _only(self, files: list[File], kind: str, remedy: str) -> File:
        if not files:
            raise BadInput(f"There is no {kind} in {self.root.shown}. {remedy}")
        if len(files) > 1:
            names = ", ".join(file.path.name for file in files[:5])
            raise BadInput(
                f"There are {len(files)} {kind}s in {self.root.shown} ({names}). "
                f"Give each recording a folder of its own, with one {kind}."
            )
        return files[0]
