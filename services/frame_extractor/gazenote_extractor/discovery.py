"""Finds recordings in folders. Clients use it to choose what to upload, so it imports no decoder."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from gazenote.errors import BadInput
from gazenote.names import as_text
from gazenote_extractor.files import Folder
from gazenote_extractor.heartbeat import beat
from gazenote_extractor.readers import READERS
from gazenote_extractor.readers.base import Reader, require_a_video
from gazenote_extractor.readers.plain import PlainReader, has_plain_fixations
from gazenote_extractor.readers.pupil.exports import is_numbered_export
from gazenote_extractor.readers.unsupported import UnsupportedReader


@dataclass(frozen=True)
class Found:
    name: str
    reader: Reader

    @property
    def root(self) -> Path:
        return self.reader.root.path

    @property
    def files(self) -> list[Path]:
        return [file.path for file in self.reader.files]

    @property
    def place(self) -> str:
        """Tells it from the others of one search."""
        return _place(self.reader)

    def check(self) -> None:
        """Raises what is plain without the video's content, so that it can be told before gigabytes are sent."""
        self.reader.fixations()
        require_a_video(self.reader.video_parts())


def find_recordings(path: Path) -> list[Found]:
    """`path` is a study's folder, a recording's, one of its exports, or a file in a recording."""
    if not path.exists():
        raise BadInput(f"{path} does not exist.")
    whole_path = Path(os.path.abspath(path))  # noqa: PTH100 (resolve renames links)
    start = whole_path.parent if path.is_file() else whole_path
    if start.name.lower() == "exports" and any(map(is_numbered_export, start.iterdir())):
        start = start.parent
    folder = Folder(start, base=(start.parents[1] if is_numbered_export(start) else start).parent)
    if path.is_file():
        readers = _recognise(folder)
        of_file = [reader for reader in readers if whole_path in (file.path for file in reader.files)]
        return _named(of_file or list(readers), folder, str(path))
    return _named(_search(folder), folder, str(path))


def find_uploaded_recordings(path: Path, places: Collection[str] | None = None) -> list[Found]:
    """`path` holds an upload's files, and its own name means nothing to the user. `places` are a scan's."""
    folder = Folder(path, base=path)
    if places is None:
        return _named(_search(folder), folder, folder.shown)
    visited = _walk(folder, set())
    readers = (reader for inner, own in visited for reader in own or [PlainReader(inner, tables=[])])
    return [Found(_place(reader), reader) for reader in readers if _place(reader) in places]


def sharing_files(found: list[Found]) -> list[list[Found]]:
    """In groups, so that a table of many recordings is sent and read once."""
    groups: dict[int, list[Found]] = {}
    group_of: dict[Path, int] = {}
    for number, one in enumerate(found):
        others = sorted({group_of[path] for path in one.files if path in group_of})
        number = others[0] if others else number
        joining = [*(member for other in others[1:] for member in groups.pop(other)), one]
        groups.setdefault(number, []).extend(joining)
        group_of |= {path: number for member in joining for path in member.files}
    return list(groups.values())


def _place(reader: Reader) -> str:
    return as_text(reader.root.relative_path + (f"//{reader.name}" if reader.name else ""))


def _recognise(folder: Folder) -> Sequence[Reader]:
    readers: list[type[Reader]] = [PlainReader] if has_plain_fixations(folder) else [*READERS, UnsupportedReader]
    return next(filter(None, (reader.recognise(folder) for reader in readers)), [])


def _search(top: Folder) -> list[Reader]:
    visited = list(_walk(top, set()))
    readers = _without_leftovers([reader for _, own in visited for reader in own])
    # A lone video in a folder beside plain recordings has lost its table. That should not go unnoticed.
    studies = {reader.root.path.parent for reader in readers if isinstance(reader, PlainReader)}
    return readers + [
        PlainReader(folder, tables=[])
        for folder, own in visited
        if not own and folder.path.parent in studies and len(folder.scene_videos) == 1
    ]


def _without_leftovers(readers: list[Reader]) -> list[Reader]:
    """Drops tables above whole recordings, such as a study's export, and what is left of the originals inside one."""
    whole = {
        reader.root.path
        for reader in readers
        if not isinstance(reader, UnsupportedReader) and any(file.is_video for file in reader.files)
    }
    above = {parent for path in whole for parent in path.parents} - whole
    converted = {r.root.path for r in readers if isinstance(r, PlainReader) and r.root.path in whole}
    video_sizes = {
        file.path.stat().st_size for r in readers if r.root.path in converted for file in r.files if file.is_video
    }

    def is_original(reader: Reader) -> bool:
        """One with a video of its own is another recording, and must not vanish."""
        if isinstance(reader, UnsupportedReader):
            return bool(whole.intersection(reader.root.path.parents))
        if isinstance(reader, PlainReader) or not converted.intersection(reader.root.path.parents):
            return False
        return {file.path.stat().st_size for file in reader.files if file.is_video} <= video_sizes

    return [reader for reader in readers if reader.root.path not in above and not is_original(reader)]


def _walk(folder: Folder, seen: set[Path]) -> Iterator[tuple[Folder, Sequence[Reader]]]:
    if (real_path := folder.path.resolve()) in seen:  # links can form a loop
        return
    seen.add(real_path)
    beat()
    readers = _recognise(folder)
    yield folder, readers
    claimed = {inner for reader in readers for inner in reader.inner_folders}
    for inner in folder.folders:
        if inner not in claimed:
            yield from _walk(inner, seen)


def _named(readers: list[Reader], top: Folder, place: str) -> list[Found]:
    if not readers:
        raise _nothing_found(top, place)
    return _with_distinct_names(readers, [_name_parts(reader) for reader in readers])


def named_together(found: list[Found]) -> list[Found]:
    """The results of several searches: each recording once, and equal names told apart as within one search."""
    readers = list({(*one.files, one.reader.name): one.reader for one in found}.values())
    return _with_distinct_names(readers, [(*reader.root.path.parts[1:], *_own_name(reader)) for reader in readers])


def _with_distinct_names(readers: list[Reader], paths: list[tuple[str, ...]]) -> list[Found]:
    depths = [1] * len(readers)
    while True:
        names = ["/".join(parts[-depth:]) for parts, depth in zip(paths, depths, strict=True)]
        counts = Counter(names)
        clashing = [i for i, name in enumerate(names) if counts[name] > 1 and depths[i] < len(paths[i])]
        if not clashing:
            return sorted(map(Found, names, readers), key=lambda found: found.name)
        for i in clashing:
            depths[i] += 1


def _name_parts(reader: Reader) -> tuple[str, ...]:
    if parts := (*reader.root.path.relative_to(reader.root.base).parts, *_own_name(reader)):
        return parts
    return (max(reader.files, key=lambda file: file.is_video).path.stem,)


def _own_name(reader: Reader) -> list[str]:
    """A name that is only its video's gives way to the folder's, if the folder holds no other video."""
    is_alone = [video.path.stem for video in reader.root.scene_videos] == [reader.name]
    return [reader.name] if reader.name and not (is_alone and not reader.root.folders) else []


def _nothing_found(top: Folder, place: str) -> BadInput:
    while not top.files and len(top.folders) == 1 and not top.folders[0].path.is_symlink():
        top = top.folders[0]
    lines = [f"No recording was found in {place}. These formats are supported, in folders at any depth:"]
    lines += [f"- {reader.format}: {reader.looks_for}" for reader in READERS]
    if top.scene_videos:
        lines.append(f"{top.scene_videos[0].shown} has no fixations.csv beside it.")
    return BadInput("\n".join(lines))
