"""The Predict and FindSimilar calls."""

from uuid import UUID

import numpy as np
import torch
from torch.nn import functional

from gazenote.chunks import CHUNK_SIZE, chunk_count
from gazenote.model.v1 import model_pb2 as pb
from gazenote_model import runs, validation
from gazenote_model.errors import NotFound
from gazenote_model.features import RECIPE, Block, FeatureStore
from gazenote_model.lanes import Lane
from gazenote_model.lesson import source_of
from gazenote_model.model import Model
from gazenote_model.places import SOURCE_SPAN, places_of
from gazenote_model.space import POINT_DIM
from gazenote_model.versions import VersionStore

# After a longer gap, the gaze may have been anywhere.
_MAX_GAP_MS = 1500
_WINDOW = 8192


class Predictor:
    def __init__(self, features: FeatureStore, versions: VersionStore, lane: Lane, similar_lane: Lane) -> None:
        self._features = features
        self._versions = versions
        self._lane = lane
        self._similar_lane = similar_lane

    async def predict(self, project_id: UUID, request: pb.PredictRequest) -> pb.PredictResponse:
        validation.check_predict(request)
        recording = validation.recording_keys(project_id, request.recording)
        keys = [recording.features(RECIPE, index) for index in range(chunk_count(len(request.start_ms)))]
        missing = set(range(len(keys)))
        async with self._lane.turn():
            scoring = await self._lane.run(_Scoring, await self._model(project_id, request), len(keys))
            async for blocks in self._features.read_in_groups(keys):
                if blocks:
                    await self._lane.run(scoring.add, blocks)
                    missing.difference_update(blocks)
            response = await self._lane.run(scoring.rank, request)
        response.missing_chunks.extend(pb.Chunk(recording=request.recording, index=index) for index in sorted(missing))
        return response

    async def find_similar(self, project_id: UUID, request: pb.FindSimilarRequest) -> pb.FindSimilarResponse:
        recording, position = request.fixation.recording, request.fixation.position
        index, slot = divmod(position, CHUNK_SIZE)
        key = validation.recording_keys(project_id, recording).features(RECIPE, index)
        async with self._similar_lane.turn():
            model, block = await self._model(project_id, request), await self._features.read(key)
            if block is None or not block.has_crop[slot]:
                return pb.FindSimilarResponse()
            sources, source = model.lesson.sources, source_of(recording)
            own_place = sources.index(source) * SOURCE_SPAN + position if source in sources else -1
            found = await self._similar_lane.run(model.similar, block.rows[slot], own_place)
        return pb.FindSimilarResponse(examples=[model.lesson.example(place, class_) for place, class_ in found])

    async def _model(self, project_id: UUID, request: pb.PredictRequest | pb.FindSimilarRequest) -> Model:
        name, version = validation.name(request.model, "model"), validation.name(request.version, "version")
        model = await self._versions.load(project_id, name, version)
        if model is None:
            raise NotFound(f"Model {name} has no usable version {version}. Train it again.")
        return model


class _Scoring:
    """Scores each crop alone as its block arrives, and then ranks the AOIs with the hints of time."""

    def __init__(self, model: Model, chunk_count: int) -> None:
        self._model = model
        self._scores = torch.zeros(chunk_count, CHUNK_SIZE, len(model.lesson.aois))
        self._has_crop = torch.zeros(chunk_count, CHUNK_SIZE, dtype=torch.bool)
        self._likeness = torch.zeros(chunk_count, CHUNK_SIZE)
        self._last_direction = torch.zeros(1, POINT_DIM)

    def add(self, blocks: dict[int, Block]) -> None:
        rows, has_crop = map(torch.cat, zip(*blocks.values(), strict=True))
        points = self._model.space.place(rows)
        self._scores[list(blocks)] = self._model.classifier.scores(points).unflatten(0, (-1, CHUNK_SIZE))
        directions = torch.cat([self._last_direction, functional.normalize(points.centres)])
        self._likeness[list(blocks)] = (directions[1:] * directions[:-1]).sum(1).view(-1, CHUNK_SIZE)
        self._last_direction = directions[-1:]
        self._has_crop[list(blocks)] = has_crop.view(-1, CHUNK_SIZE)

    def rank(self, request: pb.PredictRequest) -> pb.PredictResponse:
        classifier, aois, count = self._model.classifier, self._model.lesson.aois, len(request.start_ms)
        scores, has_crop = self._scores.flatten(0, 1)[:count], self._has_crop.flatten()[:count]
        gaps_ms = torch.from_numpy(np.array(request.start_ms) - np.roll(np.array(request.end_ms), 1))
        is_evidence = has_crop.index_fill(0, places_of([request.excluded_positions]), False)
        follows = (gaps_ms <= _MAX_GAP_MS) & is_evidence & is_evidence.roll(1)
        class_of = {aoi: index for index, aoi in enumerate(aois)}
        classes = np.full(count, -1)
        classes[np.array(request.labelled_positions, int)] = [class_of.get(aoi, -1) for aoi in request.labelled_aois]

        rank_count = min(validation.rank_count(request), len(aois))
        indices, probabilities = np.full((count, rank_count), -1, "<i2"), np.zeros((count, rank_count), "<f4")
        for start in range(0, count, _WINDOW):
            seen = slice(max(0, start - runs.REACH), start + _WINDOW + runs.REACH)
            hints = classifier.hints(scores[seen], follows[seen], torch.from_numpy(classes[seen]))
            rows = slice(start, start + _WINDOW)
            top = classifier.probabilities(scores[rows], hints[start - seen.start :][:_WINDOW]).topk(rank_count)
            indices[rows] = top.indices.where(has_crop[rows, None], -1)
            probabilities[rows] = top.values.where(has_crop[rows, None], 0)
        likeness = (255 * self._likeness.flatten()[:count].where(follows, 0).clamp(0, 1)).round().byte()
        return pb.PredictResponse(
            aois=aois,
            rank_count=rank_count,
            aoi_indices=indices.tobytes(),
            probabilities=probabilities.tobytes(),
            likeness=likeness.numpy().tobytes(),
        )
