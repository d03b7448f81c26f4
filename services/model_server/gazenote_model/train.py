"""The Train call: gathers the features that a training needs, trains on them and stores the version."""

from uuid import UUID

import torch
from torch import Generator, Tensor

from gazenote.chunks import CHUNK_SIZE
from gazenote.keys import ExampleKeys, RecordingKeys
from gazenote.model.v1 import model_pb2 as pb
from gazenote_model import evidence, report, training, validation
from gazenote_model.features import RECIPE, Block, FeatureStore
from gazenote_model.lanes import Lane
from gazenote_model.lesson import Lesson, worth_of
from gazenote_model.model import Model
from gazenote_model.places import SOURCE_SPAN, places_of
from gazenote_model.sampling import fair_sample
from gazenote_model.versions import VersionStore

# Bounds a full fit's time and memory (12 kB each). Past it, the commonest AOIs are thinned.
MAX_EXAMPLES = 20_000
_MAX_IMAGES_WITH_ALL_VIEWS = 2000


class Trainer:
    def __init__(self, features: FeatureStore, versions: VersionStore, quick_lane: Lane, full_lane: Lane) -> None:
        self._features = features
        self._versions = versions
        self._quick_lane = quick_lane
        self._full_lane = full_lane

    async def train(self, project_id: UUID, request: pb.TrainRequest) -> pb.TrainResponse:
        validation.check_train(request)
        lesson, base = Lesson.of(request), None
        excluded = places_of(labels.excluded_positions for labels in request.recordings)
        if request.kind == pb.TRAINING_KIND_QUICK_UPDATE and request.base_version:
            base = await self._versions.load(project_id, request.model, request.base_version)
        if base and not base.suits(lesson, excluded):
            base = None
        response = pb.TrainResponse(kind=pb.TRAINING_KIND_QUICK_UPDATE if base else pb.TRAINING_KIND_FULL_FIT)
        lane = self._quick_lane if base else self._full_lane
        async with lane.turn():
            gathering = await lane.run(_Gathering, request, lesson, excluded, base)
            async for blocks in self._features.read_in_groups(gathering.keys(project_id)):
                await lane.run(gathering.add, blocks)
            gathering.note_missing(response)
            model = await lane.run(_learn, gathering, base, request, response)
        if model:
            response.version = await self._versions.save(project_id, request.model, model)
            response.example_count = len(model.lesson.places)
        return response


def _learn(
    gathering: "_Gathering", base: Model | None, request: pb.TrainRequest, response: pb.TrainResponse
) -> Model | None:
    lesson, places, rows = gathering.result()
    classes, model = lesson.classes_at(places), None
    if base:
        model = base.updated(lesson, places, rows)
    elif training.can_learn(classes):
        is_fixation = lesson.is_fixation(places)
        fit = training.full_fit(rows, places, classes, len(lesson.aois), is_fixation, worth_of(places, request))
        response.validation.CopyFrom(report.of(fit, lesson))
        model = Model.of(fit, lesson)
    return model and model.with_experience(worth_of(lesson.places, request))


class _Gathering:
    """Copies the wanted rows out of blocks as they arrive, so that the blocks need not all be in memory."""

    def __init__(self, request: pb.TrainRequest, lesson: Lesson, excluded: Tensor, base: Model | None) -> None:
        self._lesson = lesson
        generator = Generator().manual_seed(0)
        if base:
            wanted = lesson.places[lesson.is_news_to(base.lesson)]
        else:
            embedded_counts = [labels.embedded_count for labels in request.recordings]
            unlabelled = lesson.unlabelled_sample(embedded_counts, excluded, generator)
            wanted = torch.cat([lesson.places[fair_sample(lesson.classes, MAX_EXAMPLES, generator)], unlabelled])
        self._wanted = wanted.sort().values
        chunks, sizes = (self._wanted // CHUNK_SIZE).unique_consecutive(return_counts=True)
        self._starts: list[int] = (chunks * CHUNK_SIZE).tolist()
        self._missing = dict(enumerate(self._wanted.split(sizes.tolist()) if len(wanted) else []))
        self._views = slice(None if len(request.examples) <= _MAX_IMAGES_WITH_ALL_VIEWS else 1)
        self._found = [(wanted[:0], torch.empty(0, evidence.WIDTH, dtype=torch.float16))]

    def keys(self, project_id: UUID) -> list[str]:
        return [
            ExampleKeys(project_id, UUID(id_)).features(RECIPE)
            if revision is None
            else RecordingKeys(project_id, UUID(id_), revision).features(RECIPE, index)
            for id_, revision, index in map(self._origin, range(len(self._starts)))
        ]

    def add(self, blocks: dict[int, Block]) -> None:
        for number, block in blocks.items():
            places = self._missing.pop(number)
            if self._lesson.is_fixation(places[0]):
                places = places[block.has_crop[places % CHUNK_SIZE]]
                self._found.append((places, block.rows[places % CHUNK_SIZE]))
            else:
                views = block.rows[self._views]
                self._found.append((places.expand(len(views)), views))

    def note_missing(self, response: pb.TrainResponse) -> None:
        for id_, revision, index in map(self._origin, self._missing):
            if revision is None:
                response.missing_example_ids.append(id_)
            else:
                response.missing_chunks.add(recording=pb.Recording(id=id_, revision=revision), index=index)

    def result(self) -> tuple[Lesson, Tensor, Tensor]:
        """The lesson without the labels that have no features, and the places that were found with their rows."""
        places, rows = map(torch.cat, zip(*self._found, strict=True))
        self._found.clear()
        return self._lesson.without(self._wanted[~torch.isin(self._wanted, places)]), places, rows

    def _origin(self, number: int) -> tuple[str, int | None, int]:
        source, position = divmod(self._starts[number], SOURCE_SPAN)
        return *self._lesson.sources[source], position // CHUNK_SIZE
