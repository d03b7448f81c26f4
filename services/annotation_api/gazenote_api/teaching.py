"""The fixations that are still to be labelled, and which of them are most worth it."""

from collections.abc import AsyncIterator
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from gazenote.keys import RecordingKeys
from gazenote.model.teaching import reluctance
from gazenote.schemas import NamedFixation
from gazenote_api.store import aois, fixations, recordings, suggestions
from gazenote_api.store.database import Db
from gazenote_api.store.suggestions import Ranking


async def open_fixations(db: Db, project_id: UUID) -> AsyncIterator[tuple[UUID, NDArray[np.bool_], Ranking | None]]:
    """For each ready recording: its id, which fixations have a picture and no label, and its suggestions."""
    live_aois = await aois.names(db, project_id)
    for recording in await recordings.of_project(db, project_id):
        if recording.state == "ready":
            is_open = np.ones(recording.fixation_count, bool)
            is_open[await fixations.positions_not_to_ask(db, recording.id)] = False
            keys = RecordingKeys(project_id, recording.id, recording.revision)
            yield recording.id, is_open, await suggestions.ranking(db, keys, live_aois)


async def next_fixations(db: Db, project_id: UUID, count: int) -> list[NamedFixation]:
    candidates: list[tuple[float, int, UUID]] = []
    async for recording_id, is_open, ranked in open_fixations(db, project_id):
        scores = reluctance(ranked.probabilities if ranked else np.zeros((len(is_open), 2), np.float32), is_open)
        best = np.argsort(scores, kind="stable")[:count]
        candidates += [(scores[i], i, recording_id) for i in best.tolist() if scores[i] < np.inf]
    chosen = sorted(candidates, key=lambda candidate: candidate[0])[:count]
    return await fixations.describe(db, [id_ for _, _, id_ in chosen], [position for _, position, _ in chosen])
