"""Checks of a request's fields. Ids and names go into blob keys, so only these functions let them in."""

import re
from collections.abc import Sequence
from uuid import UUID

import numpy as np

from gazenote.errors import BadInput
from gazenote.keys import RecordingKeys
from gazenote.model import MAX_AOIS
from gazenote.model.v1 import model_pb2 as pb

MAX_FIXATIONS = 1_000_000  # in a recording
MAX_LABELS = 5_000_000
MAX_STUDY_FIXATIONS = 100_000_000
MAX_RANKS = 10_000_000  # in an answer
_DEFAULT_RANK_COUNT = 3


def require(condition: object, message: str) -> None:
    if not condition:
        raise BadInput(message)


def uuid(text: str, field: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise BadInput(f"{field} must be a UUID, not {text[:80]!r}.") from None


def name(text: str, field: str) -> str:
    require(re.fullmatch(r"[A-Za-z0-9_-]{1,100}", text), f"{field} must be 1 to 100 letters, digits, '-' and '_'.")
    return text


def recording_keys(project_id: UUID, recording: pb.Recording) -> RecordingKeys:
    return RecordingKeys(project_id, uuid(recording.id, "recording.id"), recording.revision)


def check_train(request: pb.TrainRequest) -> None:
    name(request.model, "model")
    if request.base_version:
        name(request.base_version, "base_version")
    kinds = (pb.TRAINING_KIND_QUICK_UPDATE, pb.TRAINING_KIND_FULL_FIT)
    require(request.kind in kinds, "kind must be a quick update or a full fit.")
    aoi_count = len(request.aois)
    require(aoi_count <= MAX_AOIS, f"A model can have {MAX_AOIS} AOIs at most, not {aoi_count}.")
    require(len(set(request.aois)) == aoi_count, "aois holds an AOI twice.")
    require(request.background_aoi in request.aois, "background_aoi must be one of aois.")
    label_count = sum(len(labels.positions) for labels in request.recordings) + len(request.examples)
    require(label_count <= MAX_LABELS, f"A training can have {MAX_LABELS:,} labels at most, not {label_count:,}.")
    _check_recordings(request.recordings)
    for labels in request.recordings:
        _check_labels(labels, aoi_count)
    for example in request.examples:
        require(example.aoi_index < aoi_count, f"The aoi_index of example {example.example_id} is not in aois.")
    example_ids = {uuid(example.example_id, "example_id") for example in request.examples}
    require(len(example_ids) == len(request.examples), "examples holds an example image twice.")


def check_predict(request: pb.PredictRequest) -> None:
    require(len(request.start_ms) == len(request.end_ms), "start_ms and end_ms must be equally long.")
    require(len(request.start_ms) <= MAX_FIXATIONS, f"A recording can have {MAX_FIXATIONS:,} fixations at most.")
    require(len(request.start_ms) * rank_count(request) <= MAX_RANKS, f"An answer holds {MAX_RANKS:,} ranks at most.")
    positions = request.labelled_positions
    require(len(positions) == len(request.labelled_aois), "labelled_positions and labelled_aois must be equally long.")
    require(max(positions, default=-1) < len(request.start_ms), "One of labelled_positions is past the last fixation.")
    last_excluded = max(request.excluded_positions, default=-1)
    require(last_excluded < len(request.start_ms), "One of excluded_positions is past the last fixation.")


def check_groups(request: pb.FindGroupsRequest) -> None:
    require(1 <= request.group_count <= 100, "group_count must be from 1 to 100.")
    require(1 <= request.group_size <= 100, "group_size must be from 1 to 100.")
    _check_recordings(request.recordings)


def rank_count(request: pb.PredictRequest) -> int:
    return min(request.rank_count or _DEFAULT_RANK_COUNT, MAX_AOIS)


def _check_recordings(recordings: Sequence[pb.RecordingLabels]) -> None:
    fixation_count = sum(labels.embedded_count for labels in recordings)
    require(fixation_count <= MAX_STUDY_FIXATIONS, f"A study can have {MAX_STUDY_FIXATIONS:,} fixations at most.")
    for labels in recordings:
        where = f"Recording {uuid(labels.recording.id, 'recording.id')}"
        lists = {field: np.array(getattr(labels, field), np.int64) for field in ("positions", "excluded_positions")}
        for field, positions in lists.items():
            require((np.diff(positions) > 0).all(), f"{where}: {field} must ascend.")
            require((positions < MAX_FIXATIONS).all(), f"{where}: {field} must be under {MAX_FIXATIONS:,}.")
        require(
            not np.isin(lists["positions"], lists["excluded_positions"]).any(),
            f"{where}: one of positions is excluded.",
        )
        require(labels.embedded_count <= MAX_FIXATIONS, f"{where}: embedded_count must be {MAX_FIXATIONS:,} at most.")
    distinct = {(UUID(labels.recording.id), labels.recording.revision) for labels in recordings}
    require(len(distinct) == len(recordings), "recordings holds a recording twice.")


def _check_labels(labels: pb.RecordingLabels, aoi_count: int) -> None:
    where = f"Recording {UUID(labels.recording.id)}"
    is_even = len(labels.positions) == len(labels.aoi_indices)
    require(is_even, f"{where}: positions and aoi_indices must be equally long.")
    require(max(labels.aoi_indices, default=0) < aoi_count, f"{where}: one of aoi_indices is not in aois.")
