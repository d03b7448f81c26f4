"""Each recording's suggestions, packed in one row."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gazenote.keys import RecordingKeys
from gazenote.model.v1 import model_pb2 as pb
from gazenote.schemas import Suggestions
from gazenote_api.store import aois
from gazenote_api.store.database import Db

_NO_AOI = 0


@dataclass(frozen=True)
class Ranking:
    model_version: int
    aoi_ids: NDArray[np.int64]  # [fixation]
    probabilities: NDArray[np.float32]  # [fixation, rank]

    @property
    def has_suggestion(self) -> NDArray[np.bool_]:
        return np.not_equal(self.aoi_ids, _NO_AOI)


async def put(
    db: Db, recording: RecordingKeys, model_version: int, embedded_count: int, reply: pb.PredictResponse
) -> None:
    """Does nothing if newer suggestions are there, or if the model or the recording has gone meanwhile."""
    await db.execute(
        """
        INSERT INTO suggestions (recording_id, revision, model_id, model_version, embedded_count, aoi_ids, rank_count,
            aoi_indices, probabilities)
        SELECT r.id, r.revision, m.id, $3, $4, $5, $6, $7, $8
        FROM recordings r JOIN annotation_models m USING (project_id)
        WHERE r.id = $1 AND r.revision = $2 AND m.current_version IS NOT NULL
        ON CONFLICT (recording_id) DO UPDATE SET revision = $2, model_version = $3, embedded_count = $4, aoi_ids = $5,
            rank_count = $6, aoi_indices = $7, probabilities = $8, made_at = now()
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
    )


async def ranking(db: Db, recording: RecordingKeys, live_aois: Collection[int]) -> Ranking | None:
    """An AOI that was removed after the training is not suggested."""
    query = "SELECT * FROM suggestions WHERE recording_id = $1 AND revision = $2"
    row = await db.fetchrow(query, recording.recording_id, recording.revision)
    if row is None:
        return None
    # Index -1 reaches the last entry.
    lookup = np.array([*(aoi_id if aoi_id in live_aois else _NO_AOI for aoi_id in row["aoi_ids"]), _NO_AOI])
    indices = np.frombuffer(row["aoi_indices"], "<i2").reshape(-1, row["rank_count"])
    probabilities = np.frombuffer(row["probabilities"], "<f4").reshape(indices.shape)
    return Ranking(row["model_version"], lookup[indices[:, 0]], probabilities)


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
    confidences = ranked.probabilities[:, 0].astype(float).round(4) * ranked.has_suggestion
    return Suggestions(
        model_version=ranked.model_version,
        aoi_ids=[aoi_id or None for aoi_id in ranked.aoi_ids.tolist()],
        confidences=confidences.tolist(),
        alternative_aoi_ids=[None] * len(confidences),
        alternative_confidences=[0] * len(confidences),
        reliable_aoi_ids=[],
    )
