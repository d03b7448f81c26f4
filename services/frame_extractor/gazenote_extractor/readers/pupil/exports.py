"""Where Pupil Player and early Neon Players put their exports: `<recording>/exports/000`, `001` and so on."""

from collections.abc import Callable
from pathlib import Path

from gazenote_extractor.files import Folder


def is_numbered_export(path: Path) -> bool:
    return path.name.isdecimal() and path.parent.name.lower() == "exports"


def passed_over(root: Folder, used: Folder | None, *, is_one_recording: bool) -> list[Folder]:
    """The exports that someone may have meant: renamed ones, and those that nothing shows to be of one recording."""
    inner = root.inner("exports")
    return [
        export
        for export in (inner.folders if inner else [])
        if export != used and export.find("fixations.csv")
        if not (is_one_recording and is_numbered_export(export.path))
    ]


def locate_export(
    folder: Folder, is_export: Callable[[Folder], bool], has_fixations: Callable[[Folder], bool]
) -> tuple[Folder, Folder] | None:
    """The recording's folder and its newest export, for choice one with fixations. They may be the same folder."""
    if is_numbered_export(folder.path):  # the user chose this export among the recording's
        return (Folder(folder.path.parents[1], folder.base), folder) if is_export(folder) else None
    inner = folder.inner("exports")
    numbered = [export for export in inner.folders if is_numbered_export(export.path)] if inner else []
    newest_first = [*sorted(numbered, key=lambda export: -int(export.path.name)), folder]
    exports = list(filter(is_export, newest_first))
    return (folder, next(filter(has_fixations, exports), exports[0])) if exports else None
