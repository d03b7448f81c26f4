"""Pupil Player's exports: `<recording>/exports/000`, or a copy of that folder under any name."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from gazenote.errors import BadInput
from gazenote.tables import read_batches
from gazenote_extractor.files import File, Folder
from gazenote_extractor.frame_index import Floats
from gazenote_extractor.heartbeat import beat
from gazenote_extractor.readers.base import MAX_SAMPLES, Coordinates, Fixations, FrameTimes, Gaze, Reader, VideoPart
from gazenote_extractor.readers.fixation_tables import read_fixation_table, refuse_rows

_BATCH_ROWS = 50_000


@dataclass
class PupilPlayerReader(Reader):
    format = "Pupil Player export"
    looks_for = "fixations.csv, world.mp4 and world_timestamps.csv, in the recording's exports/000 or by themselves"

    root: Folder
    export: Folder

    @classmethod
    def recognise(cls, folder: Folder) -> list[Self]:
        if is_numbered_export(folder.path):  # the user chose this export among the recording's
            return [cls(Folder(folder.path.parents[1], folder.base), folder)] if _is_export(folder) else []
        numbered = [export for inner in folder.folders for export in inner.folders if is_numbered_export(export.path)]
        exports = [export for export in [folder, *numbered] if _is_export(export)]
        if not exports:
            return []
        return [cls(folder, max(exports, key=lambda export: (_has_fixations(export), _number(export, folder))))]

    @property
    def files(self) -> list[File]:
        files = [self.export.find("fixations.csv"), self._gaze_file, *_video_and_times(self._video_folder)]
        return [file for file in files if file]

    @property
    def inner_folders(self) -> list[Folder]:
        return [folder for folder in self.root.folders if folder.path.name.lower() == "exports"]

    @property
    def coordinates(self) -> Coordinates:
        return "shares from the bottom"

    def video_parts(self) -> list[VideoPart]:
        return [VideoPart(self.video(), self.frame_times())]

    def video(self) -> File:
        video, _ = _video_and_times(self._video_folder)
        if not video:
            raise BadInput(
                f"There is no world.mp4 in {self.export.shown}, and no usable raw video in one part two folders up. "
                "Export again from Pupil Player with the World Video Exporter on."
            )
        return video

    def frame_times(self) -> FrameTimes:
        _, source = _video_and_times(self._video_folder)
        if not source:
            raise BadInput(
                f"There is no world_timestamps.csv in {self.export.shown}, so fixations cannot be matched to frames. "
                "Pupil Player writes it beside world.mp4."
            )
        if source.matches("*.npy"):
            return FrameTimes(source, 1000 * _read_npy(source))
        return FrameTimes(source, 1000 * _read_numbers(source, "# timestamps [seconds]")[0])

    def fixations(self) -> Fixations:
        source = self.export.find("fixations.csv")
        if not source:
            raise BadInput(
                f"There is no fixations.csv in {self.export.shown}. "
                "Export again from Pupil Player with the Fixation Detector on."
            )
        table, (start_s, duration_ms, x, y) = read_fixation_table(
            source, "id", "start_timestamp", "duration", "norm_pos_x", "norm_pos_y"
        )
        refuse_rows(table, duration_ms < 0, "duration is negative.")
        starts = table.columns["start_timestamp"]
        ends = [
            str(Decimal(start) + Decimal(str(round(duration, 6))) / 1000)
            for start, duration in zip(starts, duration_ms, strict=True)
        ]
        return Fixations(source, table.columns["id"], starts, ends, 1000 * start_s, 1000 * start_s + duration_ms, x, y)

    def gaze(self) -> Gaze:
        if not (source := self._gaze_file):
            return Gaze()
        time_column = "world_timestamp" if source.has_columns("world_timestamp") else "gaze_timestamp"
        time_s, x, y, confidence = _read_numbers(source, time_column, "norm_pos_x", "norm_pos_y", "confidence")
        is_lost = ~(confidence > 0) | np.isnan(x + y)
        return Gaze(1000 * time_s, np.where(is_lost, np.nan, x), np.where(is_lost, np.nan, y), confidence)

    @property
    def _gaze_file(self) -> File | None:
        return self.export.find("gaze_positions.csv")

    @cached_property
    def _video_folder(self) -> Folder:
        """The raw video is better than the exported one, which has Player's overlays burnt in."""
        video, times = _video_and_times(self.root)
        if self.root == self.export or not video or not times or self.root.find("world_[0-9][0-9][0-9].*"):
            return self.export
        if not all(_video_and_times(self.export)):
            return self.root
        from gazenote_extractor.video import can_decode  # only this choice needs a decoder to find recordings

        return self.root if can_decode(video) else self.export


def is_numbered_export(path: Path) -> bool:
    return path.name.isdecimal() and path.parent.name.lower() == "exports"


def _number(export: Folder, root: Folder) -> int:
    return -1 if export == root else int(export.path.name)


def _is_export(folder: Folder) -> bool:
    table = folder.find("fixations.csv") or folder.find("gaze_positions.csv")
    return table is not None and (table.has_columns("norm_pos_x") or table.has_columns("start_timestamp", "duration"))


def _has_fixations(export: Folder) -> bool:
    if not (source := export.find("fixations.csv")):
        return False
    try:
        with source.open() as file:
            return bool(next(read_batches(file, source.shown, ["id"], max_rows=1, batch_rows=1)).row_numbers)
    except BadInput:
        return True  # a faulty table is reported, not passed over for an older one


def _video_and_times(folder: Folder) -> tuple[File | None, File | None]:
    video = next((video for video in folder.scene_videos if video.path.stem.lower() == "world"), None)
    return video, folder.find("world_timestamps.npy") or folder.find("world_timestamps.csv")


def _read_npy(source: File) -> Floats:
    try:
        values = np.lib.format.open_memmap(source.path, mode="r")  # unlike np.load, trusts no stated length
    except (ValueError, OSError) as error:
        raise BadInput(f"{source.shown} is damaged or is not a NumPy file. Copy it again.") from error
    if values.ndim != 1 or values.dtype.kind != "f" or len(values) > MAX_SAMPLES or not np.isfinite(values).all():
        raise BadInput(f"{source.shown} does not hold one time in seconds for each frame.")
    return np.array(values, dtype=np.float64)


def _read_numbers(source: File, time_column: str, *value_columns: str) -> Floats:
    """[column, row]. Every row has a time, but a value can be missing."""
    columns = [time_column, *value_columns]
    batches = []
    with source.open() as file:
        for batch in read_batches(file, source.shown, columns, max_rows=MAX_SAMPLES, batch_rows=_BATCH_ROWS):
            table = batch.with_decimal_points(*columns)
            batches.append(np.array([table.numbers(name, allow_missing=name != time_column) for name in columns]))
            beat()
    return np.concatenate(batches, axis=1)
