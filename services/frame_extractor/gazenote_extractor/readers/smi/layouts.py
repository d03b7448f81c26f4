"""What BeGaze's layouts have in common."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PureWindowsPath

import numpy as np

from gazenote.errors import BadInput
from gazenote.vendor_files import VIDEO_SUFFIXES
from gazenote_extractor.files import File
from gazenote_extractor.readers.base import Event, Fixations
from gazenote_extractor.readers.exports.reader import Content, Entry
from gazenote_extractor.readers.exports.runs import as_texts, distinct_ids
from gazenote_extractor.readers.exports.split_table import Arrays, Key, Rows, SplitTable, those_with, where
from gazenote_extractor.readers.time_units import Unit, in_ms

REMEDY = "Export again from BeGaze with this column."
MESSAGE = "# Message:"
MARKER_COLUMNS = {"content": "Content", "annotation": "Annotation Name"}  # that can name an event

_IMAGE_SUFFIXES = {".bmp", ".gif", ".jpeg", ".jpg", ".png"}
_SUBJECT = re.compile(rb'(?i)\bSubject:"?[\t,;][ "]*([^\t\r\n,;"]*)')


def is_fixation(category: str) -> bool:
    return category.casefold().startswith(("fixation", "visual intake"))


def entry_of_file(source: File, kind: str, read: Callable[[], Content]) -> Entry:
    """For an export of one recording, which is named after it and has a preamble."""
    with source.open() as file:
        subject = _SUBJECT.search(file.read(2**14))
    name = re.sub(r"(?i)[ _-]+(events|samples)$", "", source.path.stem)
    return _entry(source, kind, name, read, subject[1].decode(errors="replace") if subject else "")


def entries_of_table(source: File, kind: str, table: SplitTable, read: Callable[[Rows], Content]) -> list[Entry]:
    """A recording's stimulus is its video. Rows of a still image repeat the gaze as it was mapped onto that."""
    stimuli = {key: PureWindowsPath(*values.get("Stimulus", [])) for key, values in table.recordings().items()}
    has_videos = any(stimulus.suffix.lower() in VIDEO_SUFFIXES for stimulus in stimuli.values())
    scenes = {
        key: stimulus
        for key, stimulus in stimuli.items()
        if (stimulus.suffix.lower() in VIDEO_SUFFIXES if has_videos else stimulus.suffix.lower() not in _IMAGE_SUFFIXES)
    }
    if not scenes:
        raise BadInput(f"{source.shown} has positions on still images only. Export those on the scene video.")

    def read_scene(key: Key) -> Content:
        content = read(table.rows_of(key))
        if other_count := len(stimuli) - len(scenes):
            content.warnings.append(f"Left out {other_count:,} trials in {source.shown} whose stimulus is no video.")
        return content

    return [
        _entry(source, kind, stimulus.stem, partial(read_scene, key), *table.recordings()[key].get("Participant", []))
        for key, stimulus in scenes.items()
    ]


def _entry(source: File, kind: str, name: str, read: Callable[[], Content], participant: str = "") -> Entry:
    return Entry(source, name, read, participant, name.removesuffix("-recording") + "-export", {"kind": kind})


def listed_fixations(source: File, rows: Arrays, unit: Unit, zero: float, warnings: list[str]) -> Fixations:
    """From a row for each fixation, eye and AOI."""
    if not len(rows["time"]):
        raise BadInput(f"{source.shown} has no rows of the category Fixation or Visual Intake for this recording.")
    if "eye" in rows:
        eye, count = _best_eye(rows["eye"].tolist()), len(rows["eye"])
        rows = where(rows, those_with(rows["eye"], eye.__eq__))
        if other_count := count - len(rows["eye"]):
            warnings.append(f"Kept the fixations of the eye “{eye}” in {source.shown}, and left out {other_count:,}.")
    rows = where(rows, np.append(True, (np.diff(rows["time"]) != 0) | (np.diff(rows["end"]) != 0)))
    has_index = "index" in rows and not np.isnan(rows["index"]).any()
    ids = distinct_ids(rows["index"] if has_index else np.arange(1.0, len(rows["time"]) + 1))
    start_ms, end_ms = (in_ms(rows[edge] - zero, unit) for edge in ("time", "end"))
    return Fixations(source, ids, as_texts(rows["time"]), as_texts(rows["end"]), start_ms, end_ms, rows["x"], rows["y"])


def _best_eye(eyes: Sequence[str]) -> str:
    counts = Counter(eyes)
    return max(sorted(counts), key=lambda eye: (eye.casefold().startswith("b"), counts[eye]))


def user_events(rows: Arrays, unit: Unit, zero: float) -> list[Event]:
    if "category" not in rows:
        return []
    rows = where(rows, those_with(rows["category"], is_user_event))
    texts = zip(*(rows[name] for name in (*MARKER_COLUMNS, "category") if name in rows), strict=True)
    names = [next(text for text in cells if text not in ("", "-")).removeprefix(MESSAGE).strip() for cells in texts]
    return list(map(Event, names, in_ms(rows["time"] - zero, unit).tolist(), as_texts(rows["time"])))


def is_user_event(category: str) -> bool:
    return category.casefold().replace(" ", "").startswith(("userevent", "annotation", "#message:"))
