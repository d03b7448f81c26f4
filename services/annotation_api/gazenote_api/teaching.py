"""Which fixations are most worth labelling now."""

from uuid import UUID

import numpy as np

from gazenote.keys import RecordingKeys
from gazenote.schemas import NamedFixation
from gazenote_api.store import aois, fixations, recordings, suggestions
from gazenote_api.store.database import Db


async def next_fixations(db: Db, project_id: UUID, count: int) -> list[NamedFixation]:
    """Smallest margin between the two likeliest AOIs first. Those with no suggestion follow in a shuffled order."""
    live_aois = await aois.names(db, project_id)
    shuffle = np.random.default_rng(0)
    candidates: list[tuple[float, int, UUID]] = []
    for recording in await recordings.of_project(db, project_id):
        if recording.state != "ready":
            continue
        margins = 1 + shuffle.random(recording.fixation_count)
        ranked = await suggestions.ranking(db, RecordingKeys(project_id, recording.id, recording.revision), live_aois)
        if ranked:
            first, second = ranked.probabilities[:, :2].T
            margins = np.where(ranked.has_suggestion, abs(first - second), margins)
        margins[await fixations.positions_not_to_ask(db, recording.id)] = np.inf
        best = np.argsort(margins, kind="stable")[:count]
        candidates += [(margins[i], i, recording.id) for i in best.tolist() if margins[i] < np.inf]
    chosen = sorted(candidates, key=lambda candidate: candidate[0])[:count]
    return await fixations.describe(db, [id_ for _, _, id_ in chosen], [position for _, position, _ in chosen])
