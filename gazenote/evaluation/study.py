"""A study's recordings and labels. Its fixations are numbered in one sequence: by recording, then by time."""

import csv
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gazenote.errors import BadInput
from gazenote.extraction import FixationTable
from gazenote.label_tables import Names, match_labels, read_label_table
from gazenote.model import MAX_AOIS
from gazenote.names import BACKGROUND, CANNOT_TELL, UNCODABLE, name_after, name_key, tidy
from gazenote_extractor.discovery import find_recordings
from gazenote_extractor.footage import Footage
from gazenote_extractor.recording import read_recording

Mask: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.int64]
Progress: TypeAlias = Callable[[str], None]

BACKGROUND_INDEX = 0
NO_LABEL = -1


@dataclass(frozen=True)
class Recording:
    name: str
    fingerprint: str
    footage: Footage
    fixations: FixationTable
    warnings: list[str]

    @property
    def fixation_count(self) -> int:
        return len(self.fixations.frames)


@dataclass(frozen=True)
class Study:
    name: str
    recordings: list[Recording]  # by name
    aois: list[str]  # the background first, then by name
    labels: Indices  # into `aois`; NO_LABEL also for `uncodable`
    uncodable_count: int
    merges: dict[str, str]  # what an AOI of the table became

    @cached_property
    def spans(self) -> list[tuple[Recording, slice]]:
        ends = accumulate((recording.fixation_count for recording in self.recordings), initial=0)
        return [(recording, slice(*span)) for recording, span in zip(self.recordings, pairwise(ends), strict=True)]

    @cached_property
    def is_labelled(self) -> Mask:
        return np.not_equal(self.labels, NO_LABEL)

    @cached_property
    def is_scorable(self) -> Mask:
        """Has a label, and a frame for a model to look at."""
        has_frame = [frame is not None for recording in self.recordings for frame in recording.fixations.frames]
        return self.is_labelled & np.array(has_frame, np.bool_)


def read_study(folder: Path, label_file: Path, merges: Sequence[str], progress: Progress) -> Study:
    with label_file.open("rb") as file:
        table = read_label_table(file, label_file.name)
    recordings = _read_recordings(folder, progress)
    vendor_ids = {recording.name: recording.fixations.vendor_ids for recording in recordings}
    matched = match_labels(table, vendor_ids, [BACKGROUND, UNCODABLE])
    coded = {(label.recording, label.vendor_id): label.aoi for label in matched if label.aoi != UNCODABLE}

    found = {BACKGROUND, *coded.values()}
    merged = _parse_merges(merges, found)
    aois = [BACKGROUND, *sorted({merged.get(aoi, aoi) for aoi in found} - {BACKGROUND})]
    if len(aois) > MAX_AOIS:
        raise BadInput(f"{table.name} has {len(aois):,} AOIs with the background. The limit is {MAX_AOIS}.")
    index_of: dict[str | None, int] = {aoi: aois.index(merged.get(aoi, aoi)) for aoi in found}
    labels = [index_of.get(coded.get((name, id_)), NO_LABEL) for name, ids in vendor_ids.items() for id_ in ids]
    name = name_after(folder.resolve().name)
    return Study(name, recordings, aois, np.array(labels), len(matched) - len(coded), merged)


def _read_recordings(folder: Path, progress: Progress) -> list[Recording]:
    recordings: list[Recording] = []
    for found in find_recordings(folder):
        name = name_after(found.name)
        progress(f"Reading {name}")
        try:
            read = read_recording(found.reader)
        except BadInput as error:
            raise BadInput(f"The recording “{name}” cannot be read. Mend it or move it away. {error}") from error
        warnings = read.warnings + read.fixations.warnings
        recording = Recording(name, read.fingerprint(), read.footage, read.fixations, warnings)
        for other in recordings:
            if other.fingerprint == recording.fingerprint:
                raise BadInput(f"“{other.name}” and “{name}” are the same recording. Move one of them away.")
            if other.name == name:
                raise BadInput(f"Two recordings are called “{name}”. Rename one of them.")
        recordings.append(recording)
    return sorted(recordings, key=lambda recording: recording.name)


def _parse_merges(merges: Sequence[str], aois: Collection[str]) -> dict[str, str]:
    known = Names(aois)
    spellings = {name_key(aoi): aoi for aoi in aois}
    merged: dict[str, str] = {}
    for merge in merges:
        new, _, listed = map(tidy, merge.partition("="))
        if not new or not listed:
            raise BadInput(f"--merge {merge}: write it as NEW=A,B.")
        if name_key(new) in (UNCODABLE, CANNOT_TELL):
            raise BadInput(f"--merge {merge}: “{new}” is not an AOI that a model can learn.")
        new = spellings.setdefault(name_key(new), name_after(new))
        for cell in next(csv.reader([listed], skipinitialspace=True)):
            aoi = known.find(cell)
            if aoi is None:
                raise BadInput(f"--merge {merge}: no label has the AOI “{cell}”. There are: {', '.join(sorted(aois))}.")
            if aoi == BACKGROUND != new:
                raise BadInput(f"--merge {merge}: the background keeps its name. Write {BACKGROUND}=A,B.")
            if merged.setdefault(aoi, new) != new:
                raise BadInput(f"--merge {merge}: “{aoi}” is merged into “{merged[aoi]}” already.")
    for new in merged.values():
        if merged.get(new, new) != new:
            raise BadInput(f"--merge: “{new}” is itself merged into “{merged[new]}”. List all its parts there.")
    return {aoi: new for aoi, new in merged.items() if aoi != new}
