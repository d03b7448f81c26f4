"""How the worker feeds the encoder. A stand-in plays the model server, because a CPU is never fast enough for this."""

import asyncio

import grpc
import pytest

from gazenote.keys import RecordingKeys
from gazenote.model.v1 import model_pb2 as pb
from gazenote.model.v1 import model_pb2_grpc
from gazenote_api import backend
from gazenote_api.store.due_work import FixationsToEmbed, Work
from gazenote_api.worker.embedding import MAX_CALLS, Embedder
from tests.api.helpers import worker_settings, write_recording
from tests.stack import run_apart

COUNT = 64 * 4 + 6


class StandIn(model_pb2_grpc.ModelServiceServicer):
    def expect(self, call_count, *, embedded_count, failing_chunk=None):
        """No call is answered before that many are in flight."""
        self.requests, self._together = [], asyncio.Barrier(call_count)
        self._embedded_count, self._failing_chunk = embedded_count, failing_chunk

    async def Embed(self, request, context):  # noqa: N802
        self.requests.append(request)
        await asyncio.wait_for(self._together.wait(), 30)
        if request.fixations.chunk.index == self._failing_chunk:
            await context.abort(grpc.StatusCode.INTERNAL, "out of memory")
        return pb.EmbedResponse(embedded_count=self._embedded_count)


async def feed(settings, recording, stand_in):
    async def embed_rest():
        await embedder.embed(connected, FixationsToEmbed(*ids, recording, range(await embedded_count(), COUNT)))

    async def embedded_count():
        return await connected.pool.fetchval("SELECT embedded_count FROM recordings WHERE id = $1", ids[1])

    embedder, ids = Embedder(), (recording.project_id, recording.recording_id)
    async with backend.connect(settings) as connected:
        stand_in.expect(1, embedded_count=0)
        await embed_rest()
        assert (await embedded_count(), embedder.call_count(64)) == (64, 1), "cached features say nothing of speed"

        stand_in.expect(1, embedded_count=10**9)
        await embed_rest()
        assert embedder.call_count(64) == MAX_CALLS

        examples = await connected.pool.fetch(
            """
            INSERT INTO example_images (id, project_id, aoi_id, digest, gaze_x, gaze_y)
            SELECT gen_random_uuid(), $1, id, digest::bytea, x, y
            FROM aois, (VALUES ('cut', 0.25, 0.5), ('photo', NULL, NULL)) examples(digest, x, y)
            WHERE project_id = $1 AND kind = 'background' RETURNING id
            """,
            ids[0],
        )
        stand_in.expect(2, embedded_count=10**9)
        await embedder.embed(connected, Work(ids[0], examples[0]["id"]))
        sent = {r.example_id: r.example_gaze if r.HasField("example_gaze") else None for r in stand_in.requests}
        assert [sent[str(row["id"])] for row in examples] == [pb.Gaze(x=0.25, y=0.5), None]
        assert (
            await connected.pool.execute("DELETE FROM example_images WHERE project_id = $1 AND embedded", ids[0])
            == "DELETE 2"
        )

        stand_in.expect(3, embedded_count=10**9, failing_chunk=3)
        with pytest.raises(grpc.aio.AioRpcError, match="out of memory"):
            await embed_rest()
        assert (await embedded_count(), embedder.call_count(64)) == (192, 1)
        chunks = sorted((request.fixations for request in stand_in.requests), key=lambda chunk: chunk.chunk.index)
        assert [(chunk.chunk.index, len(chunk.gaze_x)) for chunk in chunks] == [(2, 64), (3, 64), (4, 6)]
        assert [x * 320 for chunk in chunks for x in chunk.gaze_x] == pytest.approx(
            [30 * n % 320 for n in range(129, COUNT + 1)]
        )


async def with_stand_in(stack, recording):
    server, stand_in = grpc.aio.server(), StandIn()
    model_pb2_grpc.add_ModelServiceServicer_to_server(stand_in, server)
    address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    await server.start()
    try:
        await feed(worker_settings(stack, model_server=address), recording, stand_in)
    finally:
        await server.stop(None)


def test_a_fast_encoder_gets_many_calls_at_once_and_a_failure_keeps_what_came_before(stack, project, tmp_path):
    # Without a model server, the real worker embeds nothing.
    with stack.without("model_server"):
        (result,) = project.import_recordings(write_recording(tmp_path / "r1", COUNT))
        try:
            recording = RecordingKeys(project.id, result.recording.id)
            run_apart(with_stand_in(stack, recording))
        finally:
            stack.http.delete(f"{project.path}/recordings/{result.recording.id}").raise_for_status()
