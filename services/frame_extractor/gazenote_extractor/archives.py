"""Finds the recordings under paths on the user's machine, those in zips too. A zip counts as a folder of its name."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from gazenote.errors import BadInput
from gazenote.vendor_files import is_archive
from gazenote_extractor.discovery import Found, find_recordings, named_together
from gazenote_extractor.files import File, Folder
from gazenote_extractor.scratch import scratch_folder
from gazenote_extractor.zips import Allowance, unpack


class Failure(NamedTuple):
    name: str
    error: str


@dataclass
class Search:
    found: list[Found] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)  # zips that cannot be used, and paths without a recording
    zips: dict[Path, Path] = field(default_factory=dict)  # by the folders that they were unpacked to

    def path_of(self, found: Found) -> Path:
        """Where the user has it."""
        for folder, archive in self.zips.items():
            if found.root.is_relative_to(folder):
                return archive / found.root.relative_to(folder)
        return found.root


@contextmanager
def recordings_under(
    paths: Iterable[str | os.PathLike[str]], report: Callable[[str], None] = lambda _: None
) -> Iterator[Search]:
    """What was unpacked is gone after the block."""
    with ExitStack() as cleanup:
        searcher = _Searcher(cleanup, report)
        for path in paths:
            searcher.add(Path(path))
        yield replace(searcher.search, found=named_together(searcher.search.found))


class _Searcher:
    def __init__(self, cleanup: ExitStack, report: Callable[[str], None]) -> None:
        self.search = Search()
        self._cleanup = cleanup
        self._report = report

    def add(self, path: Path) -> None:
        whole = Path(os.path.abspath(path))  # noqa: PTH100 (resolve renames links)
        if whole.suffix.lower() == ".zip" and whole.is_file():
            zips, places = [File(whole, whole.name)], [self._mirror(_folder_for(whole))]
        else:
            zips = list(_zips_in(Folder(whole, whole.parent), set())) if whole.is_dir() else []
            places = [path, self._mirror(whole)] if zips else [path]
        failures = [failure for archive in zips for failure in self._open(archive)]
        found, errors = [], []
        for place in places:
            try:
                found += find_recordings(place)
            except BadInput as error:
                errors.append(str(error).replace(str(place), str(path)))
        self.search.found += found
        self.search.failures += failures if found or failures else [Failure(str(path), errors[-1])]

    @cached_property
    def _scratch(self) -> Path:
        return self._cleanup.enter_context(scratch_folder())

    def _mirror(self, path: Path) -> Path:
        """The whole path is kept, so that equal names are told apart by the folders that the user knows."""
        return self._scratch / path.relative_to(path.anchor)

    def _open(self, archive: File) -> Iterator[Failure]:
        folder, allowance = self._mirror(_folder_for(archive.path)), Allowance(archive.path.stat().st_size)
        if self.search.zips.get(folder) == archive.path:  # under two of the paths
            return
        self.search.zips[folder] = archive.path
        try:
            inner_zips = unpack(archive.path, archive.shown, folder, allowance, self._report)
        except BadInput as error:
            yield Failure(archive.shown, str(error))
            return
        for inner in inner_zips:
            shown = f"{archive.shown}/{inner.relative_to(folder).as_posix()}"
            yield from self._open_inner(inner, shown, allowance)

    def _open_inner(self, archive: Path, shown: str, allowance: Allowance) -> Iterator[Failure]:
        folder = _folder_for(archive)
        archive = archive.rename(self._scratch / uuid4().hex)
        try:
            too_deep = unpack(archive, shown, folder, allowance, self._report)
        except BadInput as error:
            yield Failure(shown, str(error))
        else:
            for deep in too_deep:
                deep.unlink()
                name = f"{shown}/{deep.relative_to(folder).as_posix()}"
                yield Failure(name, f"{name} is a zip in a zip in a zip. Unpack the outer one first.")
        archive.unlink()


def _folder_for(archive: Path) -> Path:
    """Without `.zip`, unless something has that name, as it does once the user has unpacked it too."""
    folder = archive.with_name(archive.stem.lstrip(".") or "unnamed")
    return archive if folder.exists() else folder


def _zips_in(folder: Folder, seen: set[Path]) -> Iterator[File]:
    if (real_path := folder.path.resolve()) not in seen:  # links can form a loop
        seen.add(real_path)
        yield from (file for file in folder.files if is_archive(file.path))
        for inner in folder.folders:
            yield from _zips_in(inner, seen)
