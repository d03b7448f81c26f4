"""Layouts that gazenote knows but cannot read. Naming them keeps them from being misread or passed over."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from gazenote.errors import BadInput
from gazenote.vendor_files import is_wanted
from gazenote_extractor.files import File, Folder
from gazenote_extractor.readers.base import Fixations, Reader, VideoPart
from gazenote_extractor.readers.sniffing import words_in


@dataclass(frozen=True)
class _Layout:
    kind: str
    remedy: str
    is_marker: Callable[[File], bool]


def _is_pro_lab_metrics(file: File) -> bool:
    has = words_in(file)
    is_of_events = has("Event_type") and has("FixationPointX")
    return is_of_events or (has("TOI") and has("Duration_of_interval", "Number_of_fixations", "Number_of_whole"))


_LAYOUTS = [
    _Layout(
        "Tobii Pro Lab metrics export",
        "Choose “Data export” in Pro Lab, which has positions in the scene video.",
        _is_pro_lab_metrics,
    ),
    _Layout(
        "Tobii recording without its gaze",
        "Copy the recording's whole folder, or put a Pro Lab data export beside the video.",
        lambda file: file.matches("scenevideo.mp4", "fullstream.mp4"),
    ),
    _Layout(
        "native SMI recording",
        "Export its events or samples as text from BeGaze, and put that file beside the video.",
        lambda file: file.matches("*.idf", "*-[0-9]*-recording.avi"),
    ),
    _Layout(
        "recording from Pupil Mobile or from Pupil Capture before 1.16",
        "Open it once in Pupil Player, which upgrades it.",
        lambda file: file.matches("info.csv") and words_in(file)("Start Time (Synced)", "Capture Software"),
    ),
]


def is_known_vendor_table(file: File) -> bool:
    """Whether a file with one of the plain format's names is a vendor's."""
    return words_in(file)("timestamp [ns]", "fixation status") or _is_pro_lab_metrics(file)


@dataclass
class UnsupportedReader(Reader):
    root: Folder
    layout: _Layout
    marker: File

    @classmethod
    def recognise(cls, folder: Folder) -> list[Self]:
        files = sorted(folder.files, key=lambda file: not is_wanted(file.path))  # an upload carries only those
        return [cls(folder, layout, file) for layout in _LAYOUTS for file in files if layout.is_marker(file)][:1]

    @property
    def files(self) -> list[File]:
        return [self.marker]

    @property
    def format_name(self) -> str:
        return f"{self.layout.kind} (not supported)"

    def video_parts(self) -> list[VideoPart]:
        raise self._refusal()

    def fixations(self) -> Fixations:
        raise self._refusal()

    def _refusal(self) -> BadInput:
        kind, remedy = self.layout.kind, self.layout.remedy
        return BadInput(f"{self.marker.shown} belongs to a {kind}, which gazenote cannot read. {remedy}")
