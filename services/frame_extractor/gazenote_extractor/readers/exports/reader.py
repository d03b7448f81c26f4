"""Pairs the recordings that a folder's tables list with the folder's videos."""

from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Self

from gazenote.errors import BadInput
from gazenote.names import name_after, name_key
from gazenote.schemas import VendorClock
from gazenote.vendor_files import is_wanted
from gazenote_extractor.files import File, Folder
from gazenote_extractor.readers.base import Event, Fixations, Gaze, Reader, VideoPart
from gazenote_extractor.readers.plain import has_plain_fixations
from gazenote_extractor.readers.pupil import PUPIL_READERS
from gazenote_extractor.readers.video_matching import Match, Wanted, is_named, match_videos


@dataclass
class Content:
    clock: VendorClock
    fixations: Fixations | None = None
    gaze: Gaze = field(default_factory=Gaze)
    events: list[Event] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    facts: dict[str, int | float | str] = field(default_factory=dict)


@dataclass(frozen=True)
class Entry:
    """A recording as one table lists it."""

    source: File
    name: str
    read: Callable[[], Content]
    participant: str = ""
    video_name: str = ""  # without a suffix
    details: dict[str, str] = field(default_factory=dict)  # by column


@dataclass
class ExportReader(Reader):
    video_zero_ms: ClassVar[float | None]

    root: Folder
    entries: list[Entry]  # of one name, each from another table
    match: Match

    @classmethod
    @abstractmethod
    def is_export(cls, file: File) -> bool: ...

    @classmethod
    @abstractmethod
    def list_entries(cls, source: File) -> list[Entry]: ...

    @classmethod
    def recognise(cls, folder: Folder) -> list[Self]:
        by_name: dict[str, list[Entry]] = defaultdict(list)
        for source in folder.files:
            if is_wanted(source.path) and cls.is_export(source):
                for entry in cls._named_entries(source):
                    by_name[name_key(entry.name)].append(entry)
        if not by_name:
            return []
        wanted = [
            Wanted(first.name, [first.video_name, first.source.path.stem, first.participant])
            for first, *_ in by_name.values()
        ]
        matches = match_videos(folder, wanted, [inner for inner in folder.folders if not _is_of_other_tracker(inner)])
        return [cls(folder, entries, match) for entries, match in zip(by_name.values(), matches, strict=True)]

    @classmethod
    def _named_entries(cls, source: File) -> list[Entry]:
        try:
            entries = cls.list_entries(source)
        except BadInput as error:
            entries = [Entry(source, "", _raising(error))]
        names = [name_after(entry.name or source.path.stem) for entry in entries]
        counts, numbers = Counter(map(name_key, names)), Counter[str]()
        for index, name in enumerate(names):
            numbers[key := name_key(name)] += 1
            names[index] = f"{name} (no. {numbers[key]})" if counts[key] > 1 else name
        return [replace(entry, name=name) for entry, name in zip(entries, names, strict=True)]

    @property
    def name(self) -> str:
        return self.entries[0].name

    @property
    def files(self) -> list[File]:
        return [*(entry.source for entry in self.entries), *self.match.videos]

    @property
    def is_loose(self) -> bool:
        return True

    @property
    def is_guess(self) -> bool:
        return self.match.is_guess

    @property
    def inner_folders(self) -> list[Folder]:
        """The raw recording that gives its video is not imported a second time."""
        homes = {video.path.parent for video in self.match.videos}
        return [inner for inner in self.root.folders if inner.path in homes and is_named(inner, self.name)]

    def video_parts(self) -> list[VideoPart]:
        if self.match.warning:
            self.warn(self.match.warning)
        return [VideoPart(self.match.video, zero_ms=self.video_zero_ms, fault=self.match.fault)]

    def fixations(self) -> Fixations | None:
        return self._content.fixations

    def gaze(self) -> Gaze:
        return self._content.gaze

    def events(self) -> list[Event]:
        return self._content.events

    def clock(self) -> VendorClock:
        return self._content.clock

    def participant(self) -> str | None:
        return next((entry.participant for entry in self.entries if entry.participant), None)

    def facts(self) -> dict[str, int | float | str]:
        return self._content.facts

    def read(self) -> Content:
        return self.only(self.entries).read()

    def only(self, entries: Sequence[Entry]) -> Entry:
        if len(entries) > 1:
            shown = ", ".join(entry.source.shown for entry in entries[:5])
            raise BadInput(
                f"{len(entries)} tables have a recording called “{self.name}” ({shown}). "
                "Keep one of them, or give each a folder of its own."
            )
        return entries[0]

    @cached_property
    def _content(self) -> Content:
        content = self.read()
        for warning in content.warnings:
            self.warn(warning)
        return content


def zero_is_assumed(source: File, what: str) -> str:
    return (
        f"{source.shown} does not say when the video starts. It is taken to start at {what}. "
        "If the gaze leads or lags the picture, shift it in time."
    )


def _is_of_other_tracker(folder: Folder) -> bool:
    """Its video is not the export's, even if the folder has the recording's or the participant's name."""
    return has_plain_fixations(folder) or any(reader.recognise(folder) for reader in PUPIL_READERS)


def _raising(error: BadInput) -> Callable[[], Content]:
    def read() -> Content:
        raise error

    return read
