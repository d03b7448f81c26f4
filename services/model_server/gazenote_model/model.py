"""A model version: all that it takes to predict, to show similar examples and to be updated quickly."""

from dataclasses import dataclass, replace
from typing import Self

import torch
from torch import Generator, Tensor

from gazenote_model import training
from gazenote_model.calibration import Calibration
from gazenote_model.classifier import Classifier
from gazenote_model.frnet import Head
from gazenote_model.lesson import Lesson
from gazenote_model.places import is_among, is_first, starts_visit
from gazenote_model.sampling import rank_in_class, with_few_labels
from gazenote_model.space import Points, Space
from gazenote_model.training import Examples, FullFit

# A version remembers this many labelled rows, so a quick update takes no longer in a larger project.
REMEMBERED_LABELS = 2048
MAX_NEW_LABELS = 512

_SIMILAR_PER_AOI = 4
_SIMILAR_COUNT = 32


@dataclass(frozen=True)
class Model:
    lesson: Lesson
    space: Space
    classifier: Classifier
    # The last full fit's. A chain of updates, each from the one before, would outgrow that fit's calibration.
    fitted_head: Head
    memory: Examples

    @classmethod
    def of(cls, fit: FullFit, lesson: Lesson) -> Self:
        kept = with_few_labels(fit.examples.classes, REMEMBERED_LABELS, Generator().manual_seed(0))
        return cls(lesson, fit.space, fit.classifier, fit.classifier.head, fit.examples.take(kept))

    def with_experience(self, worth: Tensor) -> Self:
        """Counts the visits among the lesson's labels, each for its `worth`."""
        places, classes = self.lesson.places, self.lesson.classes
        visits = classes.bincount(worth * starts_visit(places, classes), minlength=len(self.lesson.aois))
        return replace(self, classifier=replace(self.classifier, visit_counts=visits))

    def suits(self, lesson: Lesson, excluded: Tensor) -> bool:
        """Whether so little has changed that a quick update can follow it."""
        if is_among(lesson.translate(self.memory.places, self.lesson), excluded).any():
            return False
        new_count = int(lesson.is_news_to(self.lesson).sum())
        has_most_labels = 2 * (len(lesson.places) - new_count) >= len(self.lesson.places)
        return new_count <= MAX_NEW_LABELS and has_most_labels and set(self.lesson.sources) <= set(lesson.sources)

    def updated(self, lesson: Lesson, places: Tensor, rows: Tensor) -> "Model | None":
        """After a quick update with the new labels' rows. None if there is too little left to learn from."""
        old_places = lesson.translate(self.memory.places, self.lesson)
        old_classes = lesson.classes_at(old_places)
        is_undone = (self.memory.classes >= 0) & (old_classes < 0)
        old = (~is_undone & ~torch.isin(old_places, places)).nonzero()[:, 0]
        room = max(REMEMBERED_LABELS - len(places), REMEMBERED_LABELS // 2)
        old = old[with_few_labels(old_classes[old], room, Generator().manual_seed(0))]

        places, order = torch.cat([old_places[old], places]).sort(stable=True)
        points = Points(*map(torch.cat, zip(self.memory.points.take(old), self.space.place(rows), strict=True)))
        memory = Examples(points.take(order), places, lesson.classes_at(places), len(lesson.aois))
        if not training.can_learn(memory.classes):
            return None
        gains, bias = self.classifier.calibration
        known_bias = dict(zip(self.lesson.aois, bias.tolist(), strict=True))
        calibration = Calibration(gains, torch.tensor([known_bias.get(aoi, 0.0) for aoi in lesson.aois]))
        classifier = training.quick_update(memory, order >= len(old), self.fitted_head, calibration)
        # The memory is fair to rare AOIs, but how common an AOI is comes from all its labels.
        forgotten = lesson.classes[~torch.isin(lesson.places, places)].bincount(minlength=len(lesson.aois))
        classifier = replace(classifier, pool_sizes=classifier.pool_sizes + forgotten * (classifier.pool_sizes > 0))
        return Model(lesson, self.space, classifier, self.fitted_head, memory)

    def similar(self, row: Tensor, own_place: int) -> list[tuple[int, int]]:
        """The place and class of the labelled rows nearest to this one, with a few of each class."""
        places, classes = self.memory.places, self.memory.classes
        order = torch.cdist(self.space.place(row[None]).centres, self.memory.points.centres)[0].argsort(stable=True)
        order = order[((classes >= 0) & (places != own_place) & is_first(places))[order]]
        chosen = order[rank_in_class(classes[order]) < _SIMILAR_PER_AOI][:_SIMILAR_COUNT]
        return list(zip(places[chosen].tolist(), classes[chosen].tolist(), strict=True))
