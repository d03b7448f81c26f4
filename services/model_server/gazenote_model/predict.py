"""The Predict call."""

from uuid import UUID

import numpy as np
import torch
from numpy.typing import NDArray
from obstore.store import ObjectStore

from gazenote.chunks import CHUNK_SIZE, chunk_count
from gazenote.model.v1 import model_pb2 as pb
from gazenote_model import validation, versions
from gazenote_model.classifier import Classifier
from gazenote_model.errors import NotFound
from gazenote_model.features import RECIPE, Block, FeatureStore
from gazenote_model.frnet import Features
from gazenote_model.lanes import Lane

_MAX_RANKS = 3


class Predictor:
    def __init__(self, store: ObjectStore, features: FeatureStore, lane: Lane) -> None:
        self._store = store
        self._features = features
        self._lane = lane

    async def predict(self, project_id: UUID, request: pb.PredictRequest) -> pb.PredictResponse:
        validation.check_predict(request)
        recording = validation.recording_keys(project_id, request.recording)
        fixation_count = len(request.start_ms)
        keys = [recording.features(RECIPE, index) for index in range(chunk_count(fixation_count))]
        missing = set(range(len(keys)))
        async with self._lane.turn():
            classifier = await versions.load(self._store, project_id, request.model, request.version)
            if classifier is None:
                raise NotFound(f"Model {request.model} has no usable version {request.version}. Train it again.")
            ranking = _Ranking(classifier, len(keys))
            async for blocks in self._features.read_in_groups(keys):
                if blocks:
                    await self._lane.run(ranking.add, blocks)
                    missing.difference_update(blocks)
        return pb.PredictResponse(
            aois=classifier.aois,
            rank_count=ranking.rank_count,
            aoi_indices=_pack(ranking.aoi_indices, fixation_count),
            probabilities=_pack(ranking.probabilities, fixation_count),
            missing_chunks=[pb.Chunk(recording=request.recording, index=index) for index in sorted(missing)],
        )


class _Ranking:
    """The likeliest AOIs as [chunk, slot, rank]."""

    def __init__(self, classifier: Classifier, chunk_count: int) -> None:
        self._classifier = classifier
        self.rank_count = min(_MAX_RANKS, len(classifier.aois))
        self.aoi_indices = np.full((chunk_count, CHUNK_SIZE, self.rank_count), -1, "<i2")
        self.probabilities = np.zeros(self.aoi_indices.shape, "<f4")

    def add(self, blocks: dict[int, Block]) -> None:
        tokens, gaze, has_crop = map(torch.cat, zip(*blocks.values(), strict=True))
        top = self._classifier.probabilities(Features(tokens, gaze)).topk(self.rank_count)
        by_chunk = (len(blocks), CHUNK_SIZE, self.rank_count)
        self.aoi_indices[list(blocks)] = top.indices.where(has_crop[:, None], -1).view(by_chunk).numpy()
        self.probabilities[list(blocks)] = top.values.where(has_crop[:, None], 0).view(by_chunk).numpy()


def _pack(ranks: NDArray[np.generic], fixation_count: int) -> bytes:
    return ranks.reshape(-1, ranks.shape[-1])[:fixation_count].tobytes()
