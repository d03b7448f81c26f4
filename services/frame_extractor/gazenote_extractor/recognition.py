"""Which reader gets which folder. What looks like a recording is either read or reported."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from gazenote_extractor.files import Folder
from gazenote_extractor.heartbeat import beat
from gazenote_extractor.readers import READERS
from gazenote_extractor.readers.base import Reader
from gazenote_extractor.readers.exports.reader import ExportReader
from gazenote_extractor.readers.locked import LockedFolder
from gazenote_extractor.readers.plain import PlainReader, has_plain_fixations
from gazenote_extractor.readers.unsupported import UnsupportedReader

_TABLES = ("*.csv", "*.tsv", "*.xlsx")


def search(top: Folder) -> list[Reader]:
    visited = list(walk(top, set()))
    readers = _without_leftovers([reader for _, own in visited for reader in own])
    unclaimed = [folder for folder, own in visited if not own]
    readers += [locked for folder in unclaimed for locked in LockedFolder.recognise(folder)]
    return readers + [PlainReader(folder, tables=[]) for folder in _unknown_recordings(unclaimed, readers)]


def walk(folder: Folder, seen: set[Path]) -> Iterator[tuple[Folder, Sequence[Reader]]]:
    if (real_path := folder.path.resolve()) in seen:  # links can form a loop
        return
    seen.add(real_path)
    beat()
    readers = recognise(folder)
    yield folder, readers
    claimed = {inner for reader in readers for inner in reader.inner_folders}
    for inner in folder.folders:
        if inner not in claimed:
            yield from walk(inner, seen)


def recognise(folder: Folder) -> Sequence[Reader]:
    """The first format that knows the folder gets it. Loose files share it with other vendors' exports."""
    formats: list[type[Reader]] = [PlainReader] if has_plain_fixations(folder) else [*READERS, UnsupportedReader]
    first: Sequence[Reader] = next(filter(None, (format_.recognise(folder) for format_ in formats)), [])
    if not first or not all(reader.is_loose for reader in first):
        return first
    later = [format_ for format_ in formats[formats.index(type(first[0])) + 1 :] if issubclass(format_, ExportReader)]
    others = [reader for format_ in later for reader in format_.recognise(folder)]
    return _without_rivals([*first, *others]) if others else first


def _without_rivals(readers: list[Reader]) -> list[Reader]:
    """Of two formats that list the same recording, the first keeps it, unless it only guessed."""
    kept: list[Reader] = []
    for reader in sorted(readers, key=lambda reader: reader.is_guess):
        of_other_formats = (other for other in kept if type(other) is not type(reader))
        rival = next((o for o in of_other_formats if o.name == reader.name or {*o.files} & {*reader.files}), None)
        if not rival:
            kept.append(reader)
        elif isinstance(reader, ExportReader):
            rival.warn(f"Left out “{reader.name}” of {reader.files[0].shown}, which has no other video than this one.")
    return kept


def _without_leftovers(readers: list[Reader]) -> list[Reader]:
    """Drops a study's own tables above whole recordings, and what is left of the originals inside one."""
    whole = {reader.root.path for reader in readers if not isinstance(reader, UnsupportedReader) and _videos(reader)}
    above = {parent for path in whole for parent in path.parents} - whole
    converted = {r.root.path for r in readers if isinstance(r, PlainReader) and r.root.path in whole}
    video_sizes = {video.stat().st_size for r in readers if r.root.path in converted for video in _videos(r)}

    def is_of_study(reader: Reader) -> bool:
        are_tables = all(file.matches(*_TABLES) and not file.matches("world_timestamps.csv") for file in reader.files)
        return reader.root.path in above and are_tables and not reader.is_loose

    def is_original(reader: Reader) -> bool:
        """One with a video of its own is another recording, and must not vanish."""
        if isinstance(reader, UnsupportedReader):
            return bool(whole.intersection(reader.root.path.parents))
        if isinstance(reader, PlainReader) or not converted.intersection(reader.root.path.parents):
            return False
        return {video.stat().st_size for video in _videos(reader)} <= video_sizes

    return [reader for reader in readers if not is_of_study(reader) and not is_original(reader)]


def _unknown_recordings(unclaimed: list[Folder], readers: list[Reader]) -> Iterator[Folder]:
    """Among other recordings: a lone video with a table that no reader knows, or beside plain ones with none."""
    used = {video for reader in readers for video in _videos(reader)}
    owned = {reader.root.path for reader in readers if not reader.is_loose}
    above = {parent for reader in readers for parent in reader.root.path.parents}
    plain_studies = {reader.root.path.parent for reader in readers if isinstance(reader, PlainReader)}
    for folder in unclaimed if readers else []:
        if len(folder.scene_videos) == 1 and folder.scene_videos[0].path not in used:
            is_apart = folder.path not in above and owned.isdisjoint(folder.path.parents)
            if folder.path.parent in plain_studies or (is_apart and folder.find(*_TABLES)):
                yield folder


def _videos(reader: Reader) -> list[Path]:
    return [file.path for file in reader.files if file.is_video]
