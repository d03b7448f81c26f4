"""What the model learns from. This is read before every quick update, so labels travel packed, never as rows."""

from dataclasses import dataclass
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from gazenote.model.v1 import model_pb2 as pb
from gazenote_api.store import exclusions
from gazenote_api.store.database import Db

MODEL_NAME = "annotation"

_PACKED = "string_agg(int4send(position) || int8send(aoi_id) || boolsend(source = 'bulk'), '')"
_LABEL = np.dtype([("position", ">i4"), ("aoi_id", ">i8"), ("is_bulk", "?")])


@dataclass(frozen=True)
class Lesson:
    """What there is to learn from at one moment."""

    request: pb.TrainRequest
    examples_revision: int
    last_event: int
    aoi_ids: set[int]  # those with an example in the request
    all_embedded: bool  # also the fixations without a label
    most_examples_embedded: bool


async def of_project(db: Db, project_id: UUID) -> Lesson:
    """Needs a repeatable read. The order is by name and time, so that the same labels give the same model."""
    (project,) = await db.fetch(
        "SELECT p.examples_revision, p.last_event, weights FROM projects p"
        " JOIN annotation_models m ON m.project_id = p.id WHERE p.id = $1",
        project_id,
    )
    aois = await db.fetch(
        "SELECT id, kind FROM aois WHERE project_id = $1 AND removed_at IS NULL AND kind <> 'uncodable'"
        " ORDER BY kind, name",
        project_id,
    )
    aoi_ids = np.array([aoi["id"] for aoi in aois])
    request = pb.TrainRequest(
        model=MODEL_NAME,
        base_version=project["weights"],
        aois=map(str, aoi_ids),
        background_aoi=next(str(aoi["id"]) for aoi in aois if aoi["kind"] == "background"),
    )
    parts = await _add_recordings(db, project_id, request, aoi_ids), await _add_images(db, project_id, request, aoi_ids)
    taught = np.concatenate([part.aoi_indices for part in parts])
    return Lesson(
        request,
        project["examples_revision"],
        project["last_event"],
        aoi_ids=set(aoi_ids[np.unique(taught)].tolist()),
        all_embedded=all(part.all_embedded for part in parts),
        most_examples_embedded=2 * len(taught) >= sum(part.example_count for part in parts),
    )


async def labels_of(db: Db, recording_id: UUID) -> tuple[list[int], list[int]]:
    """Ascending positions, and each one's AOI."""
    labels = _unpack(await db.fetchval(f"SELECT {_PACKED} FROM training_labels WHERE recording_id = $1", recording_id))
    return labels["position"].tolist(), labels["aoi_id"].tolist()


async def label_counts(db: Db, project_id: UUID) -> dict[int, int]:
    """Of each AOI that has labels to learn from."""
    rows = await db.fetch("SELECT aoi_id, count(*) FROM training_labels WHERE project_id = $1 GROUP BY 1", project_id)
    return {row["aoi_id"]: row["count"] for row in rows}


@dataclass(frozen=True)
class _Added:
    aoi_indices: NDArray[np.intp]  # of the examples that are embedded, and so went into the request
    example_count: int  # with the others
    all_embedded: bool


async def _add_recordings(db: Db, project_id: UUID, request: pb.TrainRequest, aoi_ids: NDArray[np.int64]) -> _Added:
    """Those with an embedded label, and those that are complete, whose unlabelled fixations teach too."""
    rows = await db.fetch(
        f"""
        WITH packed AS MATERIALIZED (
            SELECT recording_id AS id, {_PACKED} AS labels FROM training_labels WHERE project_id = $1 GROUP BY 1
        )
        SELECT id, revision, embedded_count, state = 'ready' AND embedded_count = fixation_count AS complete, labels,
            excluded_positions
        FROM recordings LEFT JOIN packed USING (id) WHERE project_id = $1 AND state <> 'failed' ORDER BY name
        """,
        project_id,
    )
    taught, label_count = [np.empty(0, np.intp)], 0
    for row in rows:
        labels = _unpack(row["labels"])
        label_count += len(labels)
        embedded = labels[labels["position"] < row["embedded_count"]]
        if len(embedded) or row["complete"]:
            taught.append(_indices(aoi_ids, embedded["aoi_id"]))
            request.recordings.add(
                recording=pb.Recording(id=str(row["id"]), revision=row["revision"]),
                positions=embedded["position"].tolist(),
                aoi_indices=taught[-1].tolist(),
                embedded_count=row["embedded_count"],
                bulk_positions=embedded["position"][embedded["is_bulk"]].tolist(),
                excluded_positions=exclusions.unpack(row["excluded_positions"]).tolist(),
            )
    return _Added(np.concatenate(taught), label_count, all(row["complete"] for row in rows))


async def _add_images(db: Db, project_id: UUID, request: pb.TrainRequest, aoi_ids: NDArray[np.int64]) -> _Added:
    rows = await db.fetch(
        "SELECT id::text, aoi_id, embedded FROM example_images WHERE project_id = $1 AND aoi_id = ANY($2)"
        " ORDER BY created_at, digest",
        project_id,
        aoi_ids.tolist(),
    )
    embedded = [row for row in rows if row["embedded"]]
    taught = _indices(aoi_ids, np.array([row["aoi_id"] for row in embedded], np.int64))
    for row, aoi_index in zip(embedded, taught.tolist(), strict=True):
        request.examples.add(example_id=row["id"], aoi_index=aoi_index)
    return _Added(taught, len(rows), len(embedded) == len(rows))


def _unpack(packed: bytes | None) -> NDArray[np.void]:
    labels = np.frombuffer(packed or b"", _LABEL)
    return labels[labels["position"].argsort()]


def _indices(aoi_ids: NDArray[np.int64], wanted: NDArray[np.int64]) -> NDArray[np.intp]:
    order = aoi_ids.argsort()
    return order[aoi_ids.searchsorted(wanted, sorter=order)]
