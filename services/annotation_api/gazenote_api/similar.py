"""The labelled examples that look most like a fixation."""

from uuid import UUID

from gazenote.model.v1 import model_pb2 as pb
from gazenote.schemas import LabelledExample
from gazenote_api.backend import Backend
from gazenote_api.errors import NotFound
from gazenote_api.model_client import recording_message
from gazenote_api.store import fixations, labelled_examples, models, recordings
from gazenote_api.store.lessons import MODEL_NAME


async def to_fixation(backend: Backend, project_id: UUID, recording_id: UUID, position: int) -> list[LabelledExample]:
    """With the labels that they have now."""
    recording = await recordings.keys(backend.pool, project_id, recording_id)
    if not await fixations.describe(backend.pool, [recording_id], [position]):
        raise NotFound("fixation")
    weights = await models.current_weights(backend.pool, project_id)
    if weights is None:
        return []
    fixation = pb.Fixation(recording=recording_message(recording), position=position)
    request = pb.FindSimilarRequest(model=MODEL_NAME, version=weights, fixation=fixation)
    reply = await backend.model_server.find_similar(project_id, request)
    return [now.example for now in await labelled_examples.look_up(backend.pool, project_id, reply.examples) if now]
