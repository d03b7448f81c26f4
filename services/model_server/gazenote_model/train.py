"""The Train call: gathers the labels' features, trains on them and stores the version."""

from dataclasses import dataclass
from uuid import UUID

import numpy as np
import torch
from obstore.store import ObjectStore
from torch import Tensor

from gazenote.chunks import CHUNK_SIZE
from gazenote.keys import ExampleKeys
from gazenote.model.v1 import model_pb2 as pb
from gazenote_model import training, validation, versions
from gazenote_model.encoder import CROP_SHAPE
from gazenote_model.features import RECIPE, Block, FeatureStore
from gazenote_model.frnet import Features
from gazenote_model.lanes import Lane

# Bounds a training's time and memory (8 kB each). Past it, the commonest AOIs are thinned.
MAX_EXAMPLES = 20_000


class Trainer:
    def __init__(self, store: ObjectStore, features: FeatureStore, quick_lane: Lane, full_lane: Lane) -> None:
        self._store = store
        self._features = features
        self._quick_lane = quick_lane
        self._full_lane = full_lane

    async def train(self, project_id: UUID, request: pb.TrainRequest) -> pb.TrainResponse:
        validation.check_train(request)
        base = None
        if request.kind == pb.TRAINING_KIND_QUICK_UPDATE and request.base_version:
            base = await versions.load(self._store, project_id, request.model, request.base_version)
        response = pb.TrainResponse(kind=pb.TRAINING_KIND_QUICK_UPDATE if base else pb.TRAINING_KIND_FULL_FIT)
        lane = self._quick_lane if base else self._full_lane
        async with lane.turn():
            examples = await self._gather(project_id, request, response, lane)
            if len(examples.aois) < 2:
                return response
            if base:
                classifier = await lane.run(training.quick_update, examples, base)
            else:
                classifier = await lane.run(training.full_fit, examples)
        response.version = await versions.save(self._store, project_id, request.model, classifier)
        response.example_count = len(examples.classes)
        return response

    async def _gather(
        self, project_id: UUID, request: pb.TrainRequest, response: pb.TrainResponse, lane: Lane
    ) -> training.Examples:
        """Notes in `response` what is not embedded."""
        sources = await lane.run(_sources, project_id, request)
        collector = _Collector(sources)
        async for blocks in self._features.read_in_groups([source.key for source in sources]):
            await lane.run(collector.add, blocks)
        for source in collector.missing.values():
            if isinstance(source.origin, pb.Chunk):
                response.missing_chunks.append(source.origin)
            else:
                response.missing_example_ids.append(source.origin)
        return await lane.run(collector.examples, request)


@dataclass(frozen=True)
class _Source:
    """The labelled rows of one block."""

    origin: pb.Chunk | str  # or an example image's id
    key: str
    slots: Tensor
    aoi_indices: Tensor


def _sources(project_id: UUID, request: pb.TrainRequest) -> list[_Source]:
    """In the request's order, so that ids have no effect on the model."""
    parts = [labels.aoi_indices for labels in request.recordings]
    example_aois = [example.aoi_index for example in request.examples]
    aoi_indices = torch.from_numpy(np.concatenate([np.array(part, np.int64) for part in (*parts, example_aois)]))
    chosen = torch.zeros(len(aoi_indices), dtype=torch.bool)
    chosen[training.fair_sample(aoi_indices, MAX_EXAMPLES, torch.Generator().manual_seed(0))] = True
    *chosen_labels, chosen_examples = chosen.split([*map(len, parts), len(example_aois)])

    sources = []
    for labels, keep in zip(request.recordings, chosen_labels, strict=True):
        sources += _chunk_sources(project_id, labels, keep)
    for example, is_chosen in zip(request.examples, chosen_examples.tolist(), strict=True):
        if is_chosen:
            key = ExampleKeys(project_id, UUID(example.example_id)).features(RECIPE)
            sources.append(_Source(example.example_id, key, torch.tensor([0]), torch.tensor([example.aoi_index])))
    return sources


def _chunk_sources(project_id: UUID, labels: pb.RecordingLabels, keep: Tensor) -> list[_Source]:
    keys = validation.recording_keys(project_id, labels.recording)
    positions, aoi_indices = torch.from_numpy(np.array([labels.positions, labels.aoi_indices], np.int64))[:, keep]
    indices, sizes = (part.tolist() for part in (positions // CHUNK_SIZE).unique_consecutive(return_counts=True))
    if not indices:
        return []
    return [
        _Source(pb.Chunk(recording=labels.recording, index=index), keys.features(RECIPE, index), slots, aois)
        for index, slots, aois in zip(
            indices, (positions % CHUNK_SIZE).split(sizes), aoi_indices.split(sizes), strict=True
        )
    ]


class _Collector:
    """Copies the labelled rows out of blocks as they arrive, so that the blocks need not all be in memory."""

    def __init__(self, sources: list[_Source]) -> None:
        self.missing = dict(enumerate(sources))
        capacity = sum(len(source.slots) for source in sources)
        self._tokens = torch.empty(capacity, *CROP_SHAPE, dtype=torch.float16)
        self._gaze = torch.empty(capacity, 2)
        self._aoi_indices = torch.empty(capacity, dtype=torch.int64)
        self._count = 0

    def add(self, blocks: dict[int, Block]) -> None:
        for index, block in blocks.items():
            source = self.missing.pop(index)
            has_crop = block.has_crop[source.slots]
            slots = source.slots[has_crop]
            rows = slice(self._count, self._count + len(slots))
            self._tokens[rows], self._gaze[rows] = block.features.take(slots)
            self._aoi_indices[rows] = source.aoi_indices[has_crop]
            self._count = rows.stop

    def examples(self, request: pb.TrainRequest) -> training.Examples:
        rows = slice(self._count)
        taught, classes = self._aoi_indices[rows].unique(return_inverse=True)
        aois = [request.aois[index] for index in taught.tolist()]
        return training.Examples(Features(self._tokens, self._gaze).take(rows), classes, aois, request.background_aoi)
