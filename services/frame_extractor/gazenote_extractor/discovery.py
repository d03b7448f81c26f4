"""Finds recordings in folders. Clients use it to choose what to upload, so it imports no decoder."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gazenote.errors import BadInput
from gazenote_extractor.files import Folder
from gazenote_extractor.heartbeat import beat
from gazenote_extractor.readers import READERS
from gazenote_extractor.readers.base import Reader
from gazenote_extractor.readers.plain import PlainReader
from gazenote_extractor.readers.pupil_player import is_numbered_export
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


def find_recordings(path: Path) -> list[Found]:
    """`path` is a study's folder, a recording's, one of its exports, or a file in a recording."""
    if not path.exists():
        raise BadInput(f"{path} does not exist.")
    start = Path(os.path.abspath(path.parent if path.is_file() else path))  # noqa: PTH100 (resolve renames links)
    if start.name.lower() == "exports" and any(map(is_numbered_export, start.iterdir())):
        start = start.parent
    folder = Folder(start, base=(start.parents[1] if is_numbered_export(start) else start).parent)
    if path.is_file():
        return _named([reader] if (reader := _recognise(folder)) else [], folder, str(path))
    return _named(_search(folder), folder, str(path))


def find_uploaded_recordings(path: Path) -> list[Found]:
    """`path` holds an upload's files. Its own name means nothing to the user."""
    folder = Folder(path, base=path)
    return _named(_search(folder), folder, folder.shown)


def _recognise(folder: Folder) -> Reader | None:
    readers: list[type[Reader]] = [*READERS, UnsupportedReader]
    return next(filter(None, (reader.recognise(folder) for reader in readers)), None)


def _search(top: Folder) -> list[Reader]:
    visited = list(_walk(top, set()))
    readers = _without_leftovers([reader for _, reader in visited if reader])
    # A lone video in a folder beside plain recordings has lost its table. That should not go unnoticed.
    studies = {reader.root.path.parent for reader in readers if isinstance(reader, PlainReader)}
    return readers + [
        PlainReader(folder, tables=[])
        for folder, reader in visited
        if not reader and folder.path.parent in studies and len(folder.scene_videos) == 1
    ]


def _without_leftovers(readers: list[Reader]) -> list[Reader]:
    """Drops tables above whole recordings, such as a study's export, and the vendor's originals kept inside one."""
    whole = {
        reader.root.path
        for reader in readers
        if not isinstance(reader, UnsupportedReader) and any(file.is_video for file in reader.files)
    }
    above = {parent for path in whole for parent in path.parents} - whole
    return [
        reader
        for reader in readers
        if reader.root.path not in above
        and not (isinstance(reader, UnsupportedReader) and whole.intersection(reader.root.path.parents))
    ]


def _walk(folder: Folder, seen: set[Path]) -> Iterator[tuple[Folder, Reader | None]]:
    if (real_path := folder.path.resolve()) in seen:  # links can form a loop
        return
    seen.add(real_path)
    beat()
    reader = _recognise(folder)
    yield folder, reader
    for inner in folder.folders:
        if not reader or inner not in reader.inner_folders:
            yield from _walk(inner, seen)


def _named(readers: list[Reader], top: Folder, place: str) -> list[Found]:
    if not readers:
        raise _nothing_found(top, place)
    return _with_distinct_names(readers, [_name_parts(reader) for reader in readers])


def named_together(found: list[Found]) -> list[Found]:
    """The results of several searches: each recording once, and equal names told apart as within one search."""
    readers = list({tuple(one.files): one.reader for one in found}.values())
    return _with_distinct_names(readers, [reader.root.path.parts[1:] for reader in readers])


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
    if parts := reader.root.path.relative_to(reader.root.base).parts:
        return parts
    try:
        return (reader.video().path.stem,)
    except BadInput:
        return (reader.files[0].path.stem,)


def _nothing_found(top: Folder, place: str) -> BadInput:
    while not top.files and len(top.folders) == 1 and not top.folders[0].path.is_symlink():
        top = top.folders[0]
    lines = [f"No recording was found in {place}. These formats are supported, in folders at any depth:"]
    lines += [f"- {reader.format}: {reader.looks_for}" for reader in READERS]
    if top.find("*.zip"):
        lines.append("Unpack zip files first.")
    if top.scene_videos:
        lines.append(f"{top.scene_videos[0].shown} has no fixations.csv beside it.")
    return BadInput("\n".join(lines))
