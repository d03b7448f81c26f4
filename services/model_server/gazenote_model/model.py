"""A model version: all that it takes to predict, to show similar examples and to be updated quickly."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Generator, Tensor

from gazenote_model import training
from gazenote_model.calibration import Calibration
from gazenote_model.classifier import Classifier
from gazenote_model.lesson import Lesson
from gazenote_model.places import is_first
from gazenote_model.sampling import fair_sample, rank_in_class, with_few_labels
from gazenote_model.space import Points, Space
from gazenote_model.training import Examples, FullFit

# A version remembers this many labelled rows, so a quick update takes no longer in a larger project.
REMEMBERED_LABELS = 2048

_SIMILAR_PER_AOI = 4
_SIMILAR_COUNT = 32


@dataclass(frozen=True)
class Model:
    lesson: Lesson
    space: Space
    classifier: Classifier
    memory: Examples

    @classmethod
    def of(cls, fit: FullFit, lesson: Lesson) -> Self:
        kept = with_few_labels(fit.examples.classes, REMEMBERED_LABELS, Generator().manual_seed(0))
        return cls(lesson, fit.space, fit.classifier, fit.examples.take(kept))

    def wants(self, lesson: Lesson, generator: Generator) -> Tensor:
        """The places whose features an update needs: those of the new labels."""
        is_new = lesson.is_news_to(self.lesson)
        return lesson.places[is_new][fair_sample(lesson.classes[is_new], REMEMBERED_LABELS // 2, generator)]

    def updated(self, lesson: Lesson, places: Tensor, rows: Tensor) -> "Model | None":
        """After a quick update with the rows that it wanted. None if there is too little left to learn from."""
        old_places = lesson.translate(self.memory.places, self.lesson)
        old = ((old_places >= 0) & ~torch.isin(old_places, places)).nonzero()[:, 0]
        old_classes = lesson.classes_at(old_places[old])
        old = old[
            with_few_labels(
                old_classes, max(REMEMBERED_LABELS - len(places), REMEMBERED_LABELS // 2), Generator().manual_seed(0)
            )
        ]

        places, order = torch.cat([old_places[old], places]).sort(stable=True)
        points = Points(*map(torch.cat, zip(self.memory.points.take(old), self.space.place(rows), strict=True)))
        memory = Examples(points.take(order), places, lesson.classes_at(places), len(lesson.aois))
        if not training.can_learn(memory.classes):
            return None
        gains, bias = self.classifier.calibration
        known_bias = dict(zip(self.lesson.aois, bias.tolist(), strict=True))
        calibration = Calibration(gains, torch.tensor([known_bias.get(aoi, 0.0) for aoi in lesson.aois]))
        classifier = training.quick_update(memory, order >= len(old), self.classifier.head, calibration)
        return Model(lesson, self.space, classifier, memory)

    def similar(self, row: Tensor, own_place: int) -> list[tuple[int, int]]:
        """The place and class of the labelled rows nearest to this one, with a few of each class."""
        places = self.memory.places
        others = self.memory.take((self.memory.classes >= 0) & (places != own_place) & is_first(places))
        order = torch.cdist(self.space.place(row[None]).centres, others.points.centres)[0].argsort(stable=True)
        chosen = order[rank_in_class(others.classes[order]) < _SIMILAR_PER_AOI][:_SIMILAR_COUNT]
        return list(zip(others.places[chosen].tolist(), others.classes[chosen].tolist(), strict=True))
