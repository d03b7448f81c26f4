"""A Train request as tensors: which places have which label, and which unlabelled ones are worth a look."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self
from uuid import UUID

import numpy as np
import torch
from torch import Generator, Tensor

from gazenote.model.v1 import model_pb2 as pb
from gazenote_model.places import SOURCE_SPAN, is_among, joined, places_of, run_starts

# A recording's id and revision, or an example image's id and None.
Source = tuple[str, int | None]

_UNLABELLED_COUNT = 1200
_NEIGHBOUR_COUNT = 400
_NEIGHBOUR_OFFSETS = (-2, -1, 1, 2)
_RUN_LENGTH = 16
# Labels in bulk are given to what is typical, or to what the model suggested, so they flatter it.
_BULK_WORTH = 0.1


@dataclass(frozen=True)
class Lesson:
    sources: list[Source]  # in the request's order, so that ids have no effect on the model
    aois: list[str]  # the background first
    places: Tensor  # of the labels, ascending
    classes: Tensor  # indices into `aois`

    @classmethod
    def of(cls, request: pb.TrainRequest) -> Self:
        sources: list[Source] = [source_of(labels.recording) for labels in request.recordings]
        sources += [(str(UUID(example.example_id)), None) for example in request.examples]
        places = places_of([*(labels.positions for labels in request.recordings), *[[0]] * len(request.examples)])

        aois = list(dict.fromkeys([request.background_aoi, *request.aois]))
        indices = [np.array(labels.aoi_indices, np.int64) for labels in request.recordings]
        indices.append(np.array([example.aoi_index for example in request.examples], np.int64))
        return cls(sources, aois, places, torch.tensor([aois.index(aoi) for aoi in request.aois])[joined(indices)])

    def classes_at(self, places: Tensor) -> Tensor:
        """-1 where there is no label."""
        if not len(self.places):
            return torch.full_like(places, -1)
        found = torch.searchsorted(self.places, places).clamp(max=len(self.places) - 1)
        return self.classes[found].where(self.places[found] == places, -1)

    def is_fixation(self, places: Tensor) -> Tensor:
        return places < self._recording_count * SOURCE_SPAN

    @cached_property
    def _recording_count(self) -> int:
        return sum(revision is not None for _, revision in self.sources)

    def without(self, places: Tensor) -> "Lesson":
        """Without the labels at these places, and without the AOIs that then have none."""
        kept = ~is_among(self.places, places)
        taught, classes = torch.cat([torch.tensor([0]), self.classes[kept]]).unique(return_inverse=True)
        return Lesson(self.sources, [self.aois[index] for index in taught.tolist()], self.places[kept], classes[1:])

    def translate(self, places: Tensor, other: "Lesson") -> Tensor:
        """Another lesson's places as this one numbers them. They are negative where it lacks their source."""
        numbers = {source: number for number, source in enumerate(self.sources)}
        lookup = torch.tensor([numbers.get(source, -1) for source in other.sources])
        return lookup[places // SOURCE_SPAN] * SOURCE_SPAN + places % SOURCE_SPAN

    def is_news_to(self, earlier: "Lesson") -> Tensor:
        """Whether each label is one that the earlier lesson lacked."""
        lookup = torch.tensor([earlier.aois.index(aoi) if aoi in earlier.aois else -2 for aoi in self.aois])
        return earlier.classes_at(earlier.translate(self.places, self)) != lookup[self.classes]

    def example(self, place: int, class_: int) -> pb.Example:
        id_, revision = self.sources[place // SOURCE_SPAN]
        if revision is None:
            return pb.Example(example_id=id_, aoi=self.aois[class_])
        fixation = pb.Fixation(recording=pb.Recording(id=id_, revision=revision), position=place % SOURCE_SPAN)
        return pb.Example(fixation=fixation, aoi=self.aois[class_])

    def unlabelled_sample(self, embedded_counts: list[int], excluded: Tensor, generator: Generator) -> Tensor:
        """Some of the labels' neighbours in time, and then runs of fixations from anywhere in the study."""
        ends = torch.zeros(len(self.sources) + 1, dtype=torch.int64)  # the last is for the places before the first
        ends[: len(embedded_counts)] = torch.tensor(embedded_counts, dtype=torch.int64)

        def around(anchors: Tensor, offsets: Tensor) -> Tensor:
            shuffled = anchors[torch.randperm(len(anchors), generator=generator)[: 4 * _UNLABELLED_COUNT]]
            places = (shuffled[:, None] + offsets).flatten()
            is_embedded = places % SOURCE_SPAN < ends[places // SOURCE_SPAN]
            return places[is_embedded & (self.classes_at(places) < 0) & ~is_among(places, excluded)]

        neighbours = around(self.places, torch.tensor(_NEIGHBOUR_OFFSETS))[:_NEIGHBOUR_COUNT].unique()
        runs = around(run_starts(embedded_counts, _RUN_LENGTH, excluded), torch.arange(_RUN_LENGTH))
        return torch.cat([neighbours, runs[~torch.isin(runs, neighbours)]])[:_UNLABELLED_COUNT]


def worth_of(places: Tensor, request: pb.TrainRequest) -> Tensor:
    """How much the label at each place says about how sure a model may be."""
    in_bulk = places_of(labels.bulk_positions for labels in request.recordings)
    return torch.where(is_among(places, in_bulk), _BULK_WORTH, 1.0)


def source_of(recording: pb.Recording) -> Source:
    return str(UUID(recording.id)), recording.revision
