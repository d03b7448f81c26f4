"""Finds each recording's video by its name, where a folder holds several recordings."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gazenote.names import name_key
from gazenote_extractor.files import File, Folder

_DEVICES_OWN_NAMES = {"scenevideo", "fullstream"}  # every recording's video is called so
_SHORTEST_NAME_PART = 4


@dataclass(frozen=True)
class Wanted:
    name: str
    other_names: Sequence[str] = ()  # that its video may have, the likeliest first. One that others share is no use.


@dataclass(frozen=True)
class Match:
    videos: list[File]  # that fit best
    fault: str = ""
    warning: str = ""
    is_guess: bool = False

    @property
    def video(self) -> File | None:
        return None if self.fault else self.videos[0]


def match_videos(folder: Folder, recordings: Sequence[Wanted], inner: Sequence[Folder] = ()) -> list[Match]:
    """Among the videos in the folder and in the `inner` ones. A video goes only to the recording that it fits best."""
    videos = _Videos(folder, inner)
    uses = Counter(name for recording in recordings for name in set(map(_words, recording.other_names)))
    taken: set[File] = set()
    matches: dict[int, Match] = {}
    searches = {number: videos.search(recording, uses) for number, recording in enumerate(recordings)}
    for is_by_part in [False] * (1 + max((len(recording.other_names) for recording in recordings), default=0)) + [True]:
        claims = {}
        for number, recording in enumerate(recordings):
            if number not in matches:
                found = videos.containing(recording.name) if is_by_part else next(searches[number], [])
                claims[number] = [video for video in found if video not in taken]
        claim_counts = Counter(video for claimed in claims.values() for video in claimed)
        taken.update(claim_counts)
        for number, claimed in claims.items():
            if claimed:
                matches[number] = _match(recordings[number].name, claimed, claim_counts[claimed[0]], is_by_part)
    if len(recordings) == 1 == len(folder.scene_videos) and not matches:
        return [Match(folder.scene_videos, is_guess=True)]
    return [matches.get(number) or _no_match(folder, recording.name) for number, recording in enumerate(recordings)]


def is_named(folder: Folder, name: str) -> bool:
    return _words(folder.path.name) == _words(name)


class _Videos:
    def __init__(self, folder: Folder, inner: Sequence[Folder]) -> None:
        self._by_name: dict[str, list[File]] = defaultdict(list)
        for place in folder, *inner:
            for video in place.scene_videos:
                names = {_words(video.path.stem)}
                if place is not folder:
                    names = names - _DEVICES_OWN_NAMES | {_words(place.path.name)}
                for name in filter(None, names):
                    self._by_name[name].append(video)

    def called(self, name: str) -> list[File]:
        return self._by_name.get(_words(name), [])

    def search(self, recording: Wanted, uses: Counter[str]) -> Iterator[list[File]]:
        yield self.called(recording.name)
        for name in recording.other_names:
            yield self.called(name) if uses[_words(name)] == 1 else []

    def containing(self, name: str) -> list[File]:
        if len(part := _words(name)) < _SHORTEST_NAME_PART and " " not in part:
            return []
        found = (video for whole, videos in self._by_name.items() if f" {part} " in f" {whole} " for video in videos)
        return list(dict.fromkeys(found))


def _words(name: str) -> str:
    """`Recording1` and `recording_01` are the same name."""
    return " ".join(word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d_]+", name_key(name)))


def _match(name: str, videos: list[File], claim_count: int, is_by_part: bool) -> Match:
    if len(videos) > 1:
        shown = ", ".join(video.shown for video in videos[:5])
        return Match(videos, f"{len(videos)} videos fit the recording “{name}” ({shown}). Keep only its scene video.")
    if claim_count > 1:
        fault = f"{videos[0].shown} fits {claim_count} recordings. Name each video exactly as its recording: “{name}”."
        return Match(videos, fault)
    warning = f"{videos[0].shown} was taken as the video because its name contains “{name}”."
    return Match(videos, warning=warning if is_by_part else "")


def _no_match(folder: Folder, name: str) -> Match:
    remedy = f"Put its scene video there, named like “{name}.mp4”."
    return Match([], f"There is no video for the recording “{name}” in {folder.shown}. {remedy}")
