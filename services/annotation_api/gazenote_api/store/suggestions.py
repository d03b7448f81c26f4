"""Each recording's suggestions, packed in one row."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from uuid import UUID

import numpy as np
from asyncpg import Record
from numpy.typing import NDArray

from gazenote.keys import RecordingKeys
from gazenote.model.green import is_green
from gazenote.model.v1 import model_pb2 as pb
from gazenote.schemas import Suggestions
from gazenote_api.store import aois, exclusions
from gazenote_api.store.database import Db

NO_AOI = 0
# The model is torn between two AOIs where the second is this likely, and the two together that likely.
_TORN_SECOND, _TORN_BOTH = 0.2, 0.75
_SELECT = """
    SELECT s.*, r.excluded_positions, (
        SELECT reliable_aoi_ids FROM full_fits WHERE model_id = s.model_id AND number <= s.model_version
        ORDER BY number DESC LIMIT 1
    ) FROM suggestions s JOIN recordings r ON (r.id, r.revision) = (s.recording_id, s.revision)
"""


@dataclass(frozen=True)
class Ranking:
    model_version: int
    reliable_aoi_ids: list[int]
    aoi_ids: NDArray[np.int64]  # [fixation, rank]
    probabilities: NDArray[np.float32]  # [fixation, rank]; 0 throughout where there is no suggestion
    likeness: NDArray[np.uint8]  # to the fixation before; may be empty

    @property
    def has_suggestion(self) -> NDArray[np.bool_]:
        return np.not_equal(self.aoi_ids[:, 0], NO_AOI)

    def confidences(self, rank: int = 0) -> NDArray[np.float64]:
        """As users see them, so that what is green follows from what they see."""
        return self.probabilities[:, rank].astype(np.float64).round(4)

    def is_green(self, thresholds: Mapping[int, float]) -> NDArray[np.bool_]:
        suggested = self.aoi_ids[:, 0]
        distinct, which = np.unique(suggested, return_inverse=True)
        green_from = np.array([thresholds.get(aoi_id, 1.0) for aoi_id in distinct.tolist()])[which]
        return is_green(self.confidences(), np.isin(suggested, self.reliable_aoi_ids), green_from)


async def put(
    db: Db,
    recording: RecordingKeys,
    model_version: int,
    embedded_count: int,
    reply: pb.PredictResponse,
    settled_positions: list[int],
) -> None:
    """Does nothing if newer suggestions are there, or if the model or the recording has gone meanwhile.

    The settled fixations, labelled or excluded, have no part in the estimated accuracy.
    """
    rest = np.delete(np.frombuffer(reply.probabilities, "<f4")[:: reply.rank_count], settled_positions)
    await db.execute(
        """
        INSERT INTO suggestions (recording_id, revision, model_id, model_version, embedded_count, aoi_ids, rank_count,
            aoi_indices, probabilities, likeness, rest_count, confidence_sum)
        SELECT r.id, r.revision, m.id, $3, $4, $5, $6, $7, $8, $9, $10, $11
        FROM recordings r JOIN annotation_models m USING (project_id)
        WHERE r.id = $1 AND r.revision = $2 AND m.current_version IS NOT NULL
        ON CONFLICT (recording_id) DO UPDATE SET revision = $2, model_version = $3, embedded_count = $4, aoi_ids = $5,
            rank_count = $6, aoi_indices = $7, probabilities = $8, likeness = $9, rest_count = $10,
            confidence_sum = $11, made_at = now()
        WHERE suggestions.model_version <= $3
        """,
        recording.recording_id,
        recording.revision,
        model_version,
        embedded_count,
        [int(aoi) for aoi in reply.aois],
        reply.rank_count,
        reply.aoi_indices,
        reply.probabilities,
        reply.likeness,
        np.count_nonzero(rest),
        float(rest.sum()),
    )
    await db.execute(
        """
        UPDATE model_versions v SET estimated_accuracy = (
            SELECT sum(confidence_sum) / nullif(sum(rest_count), 0) FROM suggestions WHERE model_id = m.id
        ) FROM annotation_models m WHERE m.project_id = $1 AND (v.model_id, v.number) = (m.id, $2)
        """,
        recording.project_id,
        model_version,
    )


async def ranking(db: Db, recording: RecordingKeys, live_aois: Collection[int]) -> Ranking | None:
    query = f"{_SELECT} WHERE r.id = $1 AND r.revision = $2"
    row = await db.fetchrow(query, recording.recording_id, recording.revision)
    return _unpack(row, live_aois) if row else None


async def rankings(db: Db, project_id: UUID, live_aois: Collection[int]) -> dict[UUID, Ranking]:
    query = f"{_SELECT} WHERE project_id = $1"
    return {row["recording_id"]: _unpack(row, live_aois) for row in await db.fetch(query, project_id)}


def _unpack(row: Record, live_aois: Collection[int]) -> Ranking:
    """An AOI that was removed after the training is not suggested, and an excluded fixation has no suggestion."""
    # Index -1 reaches the last entry.
    lookup = np.array([*(aoi_id if aoi_id in live_aois else NO_AOI for aoi_id in row["aoi_ids"]), NO_AOI])
    aoi_ids = lookup[np.frombuffer(row["aoi_indices"], "<i2").reshape(-1, row["rank_count"])]
    aoi_ids[exclusions.unpack(row["excluded_positions"])] = NO_AOI
    probabilities = np.frombuffer(row["probabilities"], "<f4").reshape(aoi_ids.shape) * (aoi_ids[:, :1] != NO_AOI)
    reliable = [aoi_id for aoi_id in row["reliable_aoi_ids"] or [] if aoi_id in live_aois]
    return Ranking(row["model_version"], reliable, aoi_ids, probabilities, np.frombuffer(row["likeness"], np.uint8))


async def of_recording(db: Db, recording: RecordingKeys) -> Suggestions:
    ranked = await ranking(db, recording, await aois.names(db, recording.project_id))
    if ranked is None:
        return Suggestions(
            model_version=None,
            aoi_ids=[],
            confidences=[],
            alternative_aoi_ids=[],
            alternative_confidences=[],
            reliable_aoi_ids=[],
        )
    first, second = ranked.confidences(0), ranked.confidences(1)
    is_torn = (second >= _TORN_SECOND) & (first + second >= _TORN_BOTH) & (ranked.aoi_ids[:, 1] != NO_AOI)
    return Suggestions(
        model_version=ranked.model_version,
        aoi_ids=_with_nulls(ranked.aoi_ids[:, 0]),
        confidences=first.tolist(),
        alternative_aoi_ids=_with_nulls(np.where(is_torn, ranked.aoi_ids[:, 1], NO_AOI)),
        alternative_confidences=(second * is_torn).tolist(),
        reliable_aoi_ids=ranked.reliable_aoi_ids,
    )


def _with_nulls(aoi_ids: NDArray[np.int64]) -> list[int | None]:
    return [aoi_id or None for aoi_id in aoi_ids.tolist()]
