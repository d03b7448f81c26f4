"""The gRPC face of the three calls: tokens in, status codes out."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, TypeAlias
from uuid import UUID

import grpc
import torch

from gazenote import project_tokens
from gazenote.blobs import open_store
from gazenote.errors import BadInput
from gazenote.model.v1 import model_pb2 as pb
from gazenote.model.v1.model_pb2_grpc import ModelServiceServicer
from gazenote_model import training
from gazenote_model.embed import Embedder
from gazenote_model.encoder import INPUT_PX
from gazenote_model.errors import NotFound, NotReady, Overloaded
from gazenote_model.features import FeatureStore
from gazenote_model.frnet import Features
from gazenote_model.lanes import Lane
from gazenote_model.predict import Predictor
from gazenote_model.settings import ModelSettings
from gazenote_model.train import Trainer
from gazenote_model.weights import load_encoder

Context: TypeAlias = "grpc.aio.ServicerContext[Any, Any]"

_STATUS_CODES: dict[type[Exception], grpc.StatusCode] = {
    project_tokens.InvalidToken: grpc.StatusCode.UNAUTHENTICATED,
    BadInput: grpc.StatusCode.INVALID_ARGUMENT,
    NotFound: grpc.StatusCode.NOT_FOUND,
    Overloaded: grpc.StatusCode.RESOURCE_EXHAUSTED,
    NotReady: grpc.StatusCode.UNAVAILABLE,
}


class ModelService(ModelServiceServicer):
    _embedder: Embedder
    _trainer: Trainer
    _predictor: Predictor

    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._is_ready = False

    async def load(self) -> None:
        store = open_store(self._settings.blob_url)
        features = FeatureStore(store, self._settings.feature_cache_mib << 20)
        # Only the encoder's products are large enough to gain from every core. On one thread, the head is not
        # held up by a descheduled partner while the encoder runs, and gives the same sums on any number of cores.
        encoder_lane = Lane("embedding", torch.get_num_threads())
        quick_lane, full_lane, predict_lane = Lane("a quick update", 1), Lane("a full fit", 1), Lane("prediction", 1)
        encoder = await encoder_lane.run(load_encoder, self._settings.encoder_file, self._settings.device)
        tokens = await encoder_lane.run(encoder, torch.zeros(4, 3, INPUT_PX, INPUT_PX, dtype=torch.uint8))
        await quick_lane.run(_warm_up_head, tokens)
        self._embedder = Embedder(store, features, encoder, encoder_lane)
        self._trainer = Trainer(store, features, quick_lane, full_lane)
        self._predictor = Predictor(store, features, predict_lane)
        self._is_ready = True

    async def Embed(self, request: pb.EmbedRequest, context: Context) -> pb.EmbedResponse:  # noqa: N802
        async with self._call(context) as project_id:
            return await self._embedder.embed(project_id, request)

    async def Train(self, request: pb.TrainRequest, context: Context) -> pb.TrainResponse:  # noqa: N802
        async with self._call(context) as project_id:
            return await self._trainer.train(project_id, request)

    async def Predict(self, request: pb.PredictRequest, context: Context) -> pb.PredictResponse:  # noqa: N802
        async with self._call(context) as project_id:
            return await self._predictor.predict(project_id, request)

    @asynccontextmanager
    async def _call(self, context: Context) -> AsyncIterator[UUID]:
        try:
            project_id = self._authenticate(context)
            if not self._is_ready:
                raise NotReady("The model server is still loading its encoder.")
            yield project_id
        except tuple(_STATUS_CODES) as error:
            await context.abort(_STATUS_CODES[type(error)], str(error))

    def _authenticate(self, context: Context) -> UUID:
        metadata: dict[str, Any] = dict(context.invocation_metadata() or ())
        scheme, _, token = metadata.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise project_tokens.InvalidToken("Send a project token as `authorization: Bearer TOKEN` metadata.")
        return project_tokens.verify(token, self._settings.signing_key.get_secret_value())


def _warm_up_head(tokens: torch.Tensor) -> None:
    """torch imports much of itself on an optimizer's first step, which no request should wait for."""
    features = Features(tokens, torch.zeros(len(tokens), 2))
    examples = training.Examples(features, torch.arange(len(tokens)) % 2, ["a", "b"], background_aoi="a")
    training.full_fit(examples).probabilities(features)
