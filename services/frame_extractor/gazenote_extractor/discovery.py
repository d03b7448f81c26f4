"""Finds recordings in folders. Clients use it to choose what to upload, so it imports no decoder."""

import os
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from gazenote.errors import BadInput
from gazenote.names import as_text
from gazenote_extractor.files import Folder
from gazenote_extractor.readers import READERS
from gazenote_extractor.readers.base import Reader, require_a_video
from gazenote_extractor.readers.plain import PlainReader
from gazenote_extractor.readers.pupil.exports import is_numbered_export
from gazenote_extractor.recognition import recognise, search, walk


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
        readers = recognise(folder)
        of_file = [reader for reader in readers if whole_path in (file.path for file in reader.files)]
        return _named(of_file or list(readers), folder, str(path))
    return _named(search(folder), folder, str(path))


def find_uploaded_recordings(path: Path, places: Collection[str] | None = None) -> list[Found]:
    """`path` holds an upload's files, and its own name means nothing to the user. `places` are a scan's."""
    folder = Folder(path, base=path)
    if places is None:
        return _named(search(folder), folder, folder.shown)
    visited = walk(folder, set())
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


def _named(readers: list[Reader], top: Folder, place: str) -> list[Found]:
    if not readers:
        raise _nothing_found(top, place)
    return _with_distinct_names(readers, [_name_parts(reader) for reader in readers])


def named_together(found: list[Found]) -> list[Found]:
    """The results of several searches: each recording once, and equal names told apart as within one search."""
    readers = list({(one.root, *one.files, one.reader.name): one.reader for one in found}.values())
    return _with_distinct_names(readers, [(*reader.root.path.parts[1:], *_own_name(reader)) for reader in readers])


def _with_distinct_names(readers: list[Reader], paths: list[tuple[str, ...]]) -> list[Found]:
    path_counts, depths = Counter(paths), [1] * len(readers)
    paths = [  # a folder, and a recording of its name in a table beside it
        (*parts[:-1], f"{parts[-1]} ({reader.format})") if reader.is_loose and path_counts[parts] > 1 else parts
        for reader, parts in zip(readers, paths, strict=True)
    ]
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
        lines.append(f"{top.scene_videos[0].shown} has no fixations or gaze beside it in any of these formats.")
    return BadInput("\n".join(lines))
