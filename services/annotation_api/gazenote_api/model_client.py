"""Calls to the model server, each with a deadline and a token for one project."""

from typing import Any, Self
from uuid import UUID

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from gazenote import project_tokens
from gazenote.keys import RecordingKeys
from gazenote.model.v1 import model_pb2 as pb
from gazenote.model.v1.model_pb2_grpc import ModelServiceStub
from gazenote_api.errors import Unavailable

_DEADLINE_S = 600
_INTERACTIVE_DEADLINE_S = 20
_PASSING = {grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.RESOURCE_EXHAUSTED}
_OPTIONS = [
    ("grpc.max_receive_message_length", 64 * 2**20),
    ("grpc.lb_policy_name", "round_robin"),
    # By default gRPC waits up to two minutes before it looks for a restarted server.
    ("grpc.initial_reconnect_backoff_ms", 250),
    ("grpc.max_reconnect_backoff_ms", 1000),
    ("grpc.enable_http_proxy", 0),
]


def recording_message(recording: RecordingKeys) -> pb.Recording:
    return pb.Recording(id=str(recording.recording_id), revision=recording.revision)


class ModelClient:
    def __init__(self, address: str, signing_key: str) -> None:
        self._channel = grpc.aio.insecure_channel(address, _OPTIONS)
        self._stub = ModelServiceStub(self._channel)
        self._health: Any = health_pb2_grpc.HealthStub(self._channel)
        self._signing_key = signing_key

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._channel.close()

    async def is_serving(self) -> bool:
        try:
            reply = await self._health.Check(health_pb2.HealthCheckRequest(), timeout=5)
        except grpc.RpcError:
            return False
        return bool(reply.status == health_pb2.HealthCheckResponse.SERVING)

    async def embed(self, project_id: UUID, request: pb.EmbedRequest) -> pb.EmbedResponse:
        reply: pb.EmbedResponse
        reply = await self._stub.Embed(request, timeout=_DEADLINE_S, metadata=self._credentials(project_id))
        return reply

    async def train(self, project_id: UUID, request: pb.TrainRequest) -> pb.TrainResponse:
        reply: pb.TrainResponse
        reply = await self._stub.Train(request, timeout=_DEADLINE_S, metadata=self._credentials(project_id))
        return reply

    async def predict(self, project_id: UUID, request: pb.PredictRequest) -> pb.PredictResponse:
        reply: pb.PredictResponse
        reply = await self._stub.Predict(request, timeout=_DEADLINE_S, metadata=self._credentials(project_id))
        return reply

    async def find_similar(self, project_id: UUID, request: pb.FindSimilarRequest) -> pb.FindSimilarResponse:
        """A version that is gone has no similar examples."""
        reply: pb.FindSimilarResponse
        try:
            reply = await self._ask_for_person(self._stub.FindSimilar, project_id, request)
        except grpc.aio.AioRpcError as error:
            if error.code() != grpc.StatusCode.NOT_FOUND:
                raise
            reply = pb.FindSimilarResponse()
        return reply

    async def find_groups(self, project_id: UUID, request: pb.FindGroupsRequest) -> pb.FindGroupsResponse:
        reply: pb.FindGroupsResponse = await self._ask_for_person(self._stub.FindGroups, project_id, request)
        return reply

    async def _ask_for_person(self, method: Any, project_id: UUID, request: object) -> Any:
        try:
            return await method(request, timeout=_INTERACTIVE_DEADLINE_S, metadata=self._credentials(project_id))
        except grpc.aio.AioRpcError as error:
            if error.code() in _PASSING:
                raise Unavailable("The model server is not answering. Try again shortly.") from error
            raise

    def _credentials(self, project_id: UUID) -> list[tuple[str, str]]:
        return [("authorization", f"Bearer {project_tokens.sign(project_id, self._signing_key)}")]
