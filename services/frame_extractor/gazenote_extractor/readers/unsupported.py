"""Layouts that gazenote knows but cannot read. Naming them keeps them from being misread or passed over."""

from dataclasses import dataclass
from typing import Self

from gazenote.errors import BadInput
from gazenote.vendor_files import is_wanted
from gazenote_extractor.files import File, Folder
from gazenote_extractor.readers.base import Fixations, Reader, VideoPart

_TO_PLAIN = (
    "Put its scene video in a folder with a fixations.csv that has the columns "
    "fixation_id, start_ms, end_ms, x_px, y_px (the plain format)."
)
_PUPIL_RAW = "Pupil Core raw recording"
_REMEDIES = {_PUPIL_RAW: "Open it in Pupil Player, switch on the Fixation Detector, export, and import it again."}

_BY_FILE_NAME = {
    "Tobii Glasses 3 recording": ("recording.g3", "gazedata.gz", "scenevideo.mp4"),
    "Tobii Glasses 2 recording": ("livedata.json.gz", "fullstream.mp4"),
    "Neon recording": ("neon scene camera v1 ps*",),
    "Pupil Invisible recording": ("pi world v1 ps*",),
    _PUPIL_RAW: ("info.player.json", "world_timestamps.npy"),
}
_BY_COLUMN = {
    "Pupil Cloud or Neon Player export": ("start timestamp [ns]", "timestamp [ns]", "fixation status"),
    "Tobii Pro Lab export": ("Recording timestamp", "Recording timestamp [ms]", "Recording timestamp [μs]"),
    "SMI BeGaze export": ("Event Start Trial Time [ms]", "Table Header for Fixations"),
}


def _kind_of_table(file: File) -> str | None:
    return next((kind for kind, columns in _BY_COLUMN.items() if any(map(file.has_columns, columns))), None)


def _cost_as_marker(file: File) -> tuple[bool, int]:
    """The best proof of a layout is a small file of a kind that uploads carry."""
    return not is_wanted(file.path), file.path.stat().st_size


def is_known_vendor_table(file: File) -> bool:
    return _kind_of_table(file) is not None


@dataclass
class UnsupportedReader(Reader):
    root: Folder
    kind: str
    marker: File

    @classmethod
    def recognise(cls, folder: Folder) -> list[Self]:
        files = sorted(folder.files, key=_cost_as_marker)
        for file in files:
            if file.matches("*.csv", "*.tsv", "*event*.txt") and (kind := _kind_of_table(file)):
                return [cls(folder, kind, file)]
        for kind, patterns in _BY_FILE_NAME.items():
            for file in files:
                if file.matches(*patterns):
                    return [cls(folder, kind, file)]
        return []

    @property
    def files(self) -> list[File]:
        return [self.marker]

    @property
    def format_name(self) -> str:
        return f"{self.kind} (not supported)"

    def video_parts(self) -> list[VideoPart]:
        raise self._refusal()

    def fixations(self) -> Fixations:
        raise self._refusal()

    def _refusal(self) -> BadInput:
        remedy = _REMEDIES.get(self.kind, _TO_PLAIN)
        return BadInput(f"{self.marker.shown} belongs to a {self.kind}, which gazenote cannot read. {remedy}")
