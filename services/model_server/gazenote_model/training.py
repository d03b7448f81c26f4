"""The two kinds of training. Both draw from a generator of their own, so other threads cannot disturb them."""

from copy import deepcopy
from dataclasses import dataclass, replace
from typing import NamedTuple

import torch
from torch import Generator, Tensor
from torch.nn import functional

from gazenote_model import episodes, places
from gazenote_model.calibration import Calibration, calibrate
from gazenote_model.classifier import BACKGROUND, Classifier
from gazenote_model.frnet import Head, pool
from gazenote_model.neighbours import Neighbours
from gazenote_model.sampling import with_few_labels
from gazenote_model.space import Points, Space, fit_space

_SURE_GUESS = 0.99
_GUIDING_LABELS = 1024
_QUICK_GUIDING_LABELS = 512  # beside the new ones
_FOLDS = 4


@dataclass(frozen=True)
class Examples:
    """Labelled and unlabelled rows, in the order of their places."""

    points: Points
    places: Tensor
    classes: Tensor  # -1 where there is no label
    class_count: int

    def take(self, rows: Tensor) -> "Examples":
        return Examples(self.points.take(rows), self.places[rows], self.classes[rows], self.class_count)


class FullFit(NamedTuple):
    space: Space
    examples: Examples
    classifier: Classifier
    held_out: Tensor  # probabilities [row, class] from a model that did not see the row's block of time; NaN if none
    time_share: float  # of the held-out labels' loss, how much the hints of time take away


def can_learn(classes: Tensor) -> bool:
    """It takes a label of an AOI, and something to tell it from: another label, or fixations that have none."""
    return bool((classes > BACKGROUND).any()) and len(classes.unique()) > 1


def full_fit(
    rows: Tensor, row_places: Tensor, classes: Tensor, class_count: int, is_fixation: Tensor, worth: Tensor
) -> FullFit:
    """`worth` is how much each row's label says about how sure the model may be."""
    generator = Generator().manual_seed(0)
    guides = with_few_labels(classes, _GUIDING_LABELS, generator)
    space = fit_space(rows, classes, guides, generator)
    examples = Examples(space.place(rows), row_places, classes, class_count)
    learner = _Learner(examples, guides, generator)

    scores, hints = _hold_out(learner, examples, is_fixation)
    # Example images are more like one another than like the study, so they say little about confidence.
    tested = ~scores[:, 0].isnan() & is_fixation
    calibration = calibrate(scores[tested], hints[tested], classes[tested], worth[tested])
    classifier = replace(learner.learn(classes, Head(), episodes.FROM_SCRATCH), calibration=calibration)
    held_out, timeless = classifier.probabilities(scores, hints), classifier.probabilities(scores, 0 * hints)
    with_time, without = (functional.nll_loss(each[tested].log(), classes[tested]) for each in (held_out, timeless))
    return FullFit(space, examples, classifier, held_out, float((1 - with_time / without).nan_to_num().clamp(min=0)))


def quick_update(examples: Examples, is_new: Tensor, head: Head, calibration: Calibration) -> Classifier:
    # A seed that moves with the labels keeps a run of updates from replaying the same episodes.
    generator = Generator().manual_seed(int((examples.classes >= 0).sum()))
    guides = with_few_labels(examples.classes.where(~is_new, -1), _QUICK_GUIDING_LABELS, generator)
    learner = _Learner(examples, guides, generator)
    return replace(learner.learn(examples.classes, deepcopy(head), episodes.ONWARD), calibration=calibration)


def _hold_out(learner: "_Learner", examples: Examples, is_fixation: Tensor) -> tuple[Tensor, Tensor]:
    """Each label's scores and hints from a model that was trained without its fold."""
    classes = examples.classes
    scores, hints = torch.full((2, len(classes), examples.class_count), torch.nan)
    follows, folds = places.follows(examples.places), places.folds(examples.places, classes, is_fixation, _FOLDS)
    for fold in range(_FOLDS):
        shown = classes.where(folds != fold, -1)
        # An AOI whose labels all lie in this fold cannot be tested.
        tested = (folds == fold) & torch.isin(classes, shown)
        if tested.any() and can_learn(shown[learner.guides]):
            classifier = learner.learn(shown, Head(), episodes.FROM_SCRATCH)
            fold_scores = classifier.scores(examples.points)
            scores[tested], hints[tested] = fold_scores[tested], classifier.hints(fold_scores, follows, shown)[tested]
    return scores, hints


class _Learner:
    def __init__(self, examples: Examples, guides: Tensor, generator: Generator) -> None:
        self._examples = examples
        self.guides = guides
        self._generator = generator
        self._neighbours = Neighbours(examples.points.centres[guides], places.follows(examples.places[guides]))

    def learn(self, labels: Tensor, head: Head, schedule: episodes.Schedule) -> Classifier:
        """Trains the head on the labels and on the surest guesses."""
        class_count = self._examples.class_count
        guiding = labels[self.guides]
        if not (labels == BACKGROUND).any():
            guiding[self._neighbours.strangers(guiding)] = BACKGROUND
        guesses, stay = self._neighbours.guess(guiding, class_count, thorough=schedule is episodes.FROM_SCRATCH)
        sureness, guessed = guesses.max(1)
        classes = labels.index_put([self.guides], guessed.where(sureness > _SURE_GUESS, -1))

        points, classes = self._examples.points.take(classes >= 0), classes[classes >= 0]
        episodes.train(head, points, classes, schedule, self._generator)
        with torch.no_grad():
            pools = pool(head.feature_maps(points), classes, class_count)
        visits = labels[(labels >= 0) & places.starts_visit(self._examples.places, labels)]
        sizes, visit_counts = (part.bincount(minlength=class_count).float() for part in (classes, visits))
        return Classifier(head, pools, sizes, visit_counts, stay, Calibration.neutral(class_count))
