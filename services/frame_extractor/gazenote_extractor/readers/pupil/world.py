"""The scene video in Pupil Player's layout: world.mp4, world_001.mp4 and so on, each with its timestamps."""

import re
from dataclasses import dataclass

import numpy as np

from gazenote.errors import BadInput
from gazenote_extractor.files import File, Folder
from gazenote_extractor.frame_index import Floats
from gazenote_extractor.readers.base import MAX_SAMPLES, FrameTimes, VideoPart
from gazenote_extractor.readers.pupil.columns import read_numbers
from gazenote_extractor.readers.pupil.details import present
from gazenote_extractor.readers.pupil.reader import timed_part

_PART = re.compile(r"world(?:_([0-9]{3}))?(?:_timestamps\.(?:npy|csv)|\.mp4\.writing|(\.\w+))")
_LAST_SECOND = 1e12


@dataclass(frozen=True)
class WorldPart:
    folder: Folder
    stem: str

    @property
    def video(self) -> File | None:
        return next((video for video in self.folder.scene_videos if video.path.stem.lower() == self.stem), None)

    @property
    def times(self) -> File | None:
        return self.folder.find(f"{self.stem}_timestamps.npy") or self.folder.find(f"{self.stem}_timestamps.csv")

    @property
    def is_complete(self) -> bool:
        return bool(self.video and self.times)

    @property
    def files(self) -> list[File]:
        return present(self.video, self.times)

    def read(self, *, is_exported: bool = False) -> VideoPart:
        place = self.folder.shown
        remedy = (
            "Export again from Pupil Player with the World Video Exporter on, or import the whole recording's folder."
            if is_exported
            else "Copy the whole recording."
        )
        no_video = f"There is no {self.stem}.mp4 in {place}. {remedy}"
        if unclosed := self.folder.find(f"{self.stem}.mp4.writing"):
            no_video = f"{unclosed.shown} cannot be read, because the recording broke off before the file was closed."
        no_times = (
            f"There is no {self.stem}_timestamps.{'csv' if is_exported else 'npy'} in {place}, "
            f"so fixations cannot be matched to the frames of {self.stem}.mp4. {remedy}"
        )
        return timed_part(self.video, self.times, _read_times, no_video=no_video, no_times=no_times)


def world_parts(folder: Folder) -> list[WorldPart]:
    """Up to the last of which there is a trace."""
    matches = ((file, _PART.fullmatch(file.path.name.lower())) for file in folder.files)
    last = max((int(match[1] or 0) for file, match in matches if match and (file.is_video or not match[2])), default=0)
    return [WorldPart(folder, f"world_{number:03}" if number else "world") for number in range(last + 1)]


def seconds_to_ms(seconds: Floats) -> Floats:
    """NaN for what cannot be a time."""
    return 1000 * np.where(np.abs(seconds) < _LAST_SECOND, seconds, np.nan)


def _read_times(source: File) -> FrameTimes:
    is_npy = source.matches("*.npy")
    seconds = _read_npy(source) if is_npy else read_numbers(source, "# timestamps [seconds]", allow_missing=False)[0]
    return FrameTimes(source, seconds_to_ms(seconds))


def _read_npy(source: File) -> Floats:
    try:
        values = np.lib.format.open_memmap(source.path, mode="r")  # unlike np.load, trusts no stated length
    except Exception as error:  # a damaged header raises whatever Python's parser does
        raise BadInput(f"{source.shown} is damaged or is not a NumPy file. Copy it again.") from error
    if values.ndim != 1 or values.dtype.kind != "f" or len(values) > MAX_SAMPLES or not np.isfinite(values).all():
        raise BadInput(f"{source.shown} does not hold one time in seconds for each frame.")
    return np.array(values, dtype=np.float64)
