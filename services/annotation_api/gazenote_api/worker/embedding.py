"""Embed calls, as many at once as the model server gets through in a moment."""

import asyncio
import time
from collections.abc import Sequence
from uuid import UUID

from gazenote.chunks import CHUNK_SIZE
from gazenote.model import MAX_CALLS
from gazenote.model.v1 import model_pb2 as pb
from gazenote_api.backend import Backend
from gazenote_api.model_client import recording_message
from gazenote_api.store import features, fixations
from gazenote_api.store.due_work import FixationsToEmbed, Work

_PIECE_S = 0.5


class Embedder:
    """Sizes each piece by the speed of the last, so that a GPU stays fed and other work never waits long on a CPU."""

    def __init__(self) -> None:
        self._crops_per_s = 0.0

    def call_count(self, crops_per_call: int) -> int:
        return max(1, min(MAX_CALLS, int(self._crops_per_s * _PIECE_S / crops_per_call)))

    async def embed(self, backend: Backend, piece: Work) -> None:
        """What was embedded before a call that failed is kept."""
        if isinstance(piece, FixationsToEmbed):
            error = await self._embed_fixations(backend, piece)
        else:
            error = await self._embed_examples(backend, piece)
        if error:
            raise error

    async def _embed_fixations(self, backend: Backend, piece: FixationsToEmbed) -> BaseException | None:
        positions = piece.positions[: CHUNK_SIZE * self.call_count(CHUNK_SIZE)]
        gaze_x, gaze_y = await fixations.relative_gaze(backend.pool, piece.recording, positions)
        chunks = [
            pb.ChunkToEmbed(
                chunk=pb.Chunk(recording=recording_message(piece.recording), index=positions[start] // CHUNK_SIZE),
                gaze_x=gaze_x[start : start + CHUNK_SIZE],
                gaze_y=gaze_y[start : start + CHUNK_SIZE],
            )
            for start in range(0, len(positions), CHUNK_SIZE)
        ]
        done, error = await self._call(backend, piece.project_id, [pb.EmbedRequest(fixations=c) for c in chunks])
        if done:
            async with backend.change(piece.project_id) as db:
                embedded = positions[: CHUNK_SIZE * done]
                await features.note_embedded_fixations(db, piece.recording, embedded)
        return error

    async def _embed_examples(self, backend: Backend, piece: Work) -> BaseException | None:
        images = await features.examples_to_embed(backend.pool, piece.project_id, piece.subject_id, self.call_count(1))
        requests = [
            pb.EmbedRequest(example_id=str(id_), example_gaze=None if x is None else pb.Gaze(x=x, y=y))
            for id_, x, y in images
        ]
        done, error = await self._call(backend, piece.project_id, requests)
        if done:
            async with backend.change(piece.project_id) as db:
                await features.note_embedded_examples(db, piece.project_id, [row["id"] for row in images[:done]])
        return error

    async def _call(
        self, backend: Backend, project_id: UUID, requests: Sequence[pb.EmbedRequest]
    ) -> tuple[int, BaseException | None]:
        """How many calls from the first on succeeded, and why the next did not."""
        started = time.perf_counter()
        calls = (backend.model_server.embed(project_id, request) for request in requests)
        replies = await asyncio.gather(*calls, return_exceptions=True)
        error = next((reply for reply in replies if isinstance(reply, BaseException)), None)
        # Cached features come at once and say nothing of the encoder's speed, so only the encoder's crops count.
        crop_count = sum(reply.embedded_count for reply in replies if isinstance(reply, pb.EmbedResponse))
        self._crops_per_s = 0 if error else crop_count / (time.perf_counter() - started)
        return replies.index(error) if error else len(replies), error
