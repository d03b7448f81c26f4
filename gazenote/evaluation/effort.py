"""How much of a study a perfect annotator must label until nearly all of it is right."""

import numpy as np

from gazenote.evaluation.product import Fit, Product
from gazenote.evaluation.results import Effort, EffortPoint
from gazenote.evaluation.split import draw_examples
from gazenote.evaluation.study import Indices, Mask, Progress, Study
from gazenote.model.teaching import Candidates, choose

TARGET_ACCURACY = 0.95
STARTING_LABELS_PER_AOI = 3

_SMALLEST_BATCH = 10
_BATCH_SHARE_OF_LABELS = 0.1
_IN_ORDER_STEP_COUNT = 6
_IN_ORDER_HALVINGS = 3


def batch_size(given: Mask) -> int:
    return max(_SMALLEST_BATCH, round(_BATCH_SHARE_OF_LABELS * int(given.sum())))


class Annotation:
    """Simulated on the fixations that can be scored. An instance measures one curve."""

    def __init__(self, product: Product, study: Study, seed: int, progress: Progress) -> None:
        self._product = product
        self._study = study
        self._progress = progress
        self._start = draw_examples(study, study.is_scorable, STARTING_LABELS_PER_AOI, np.random.default_rng(seed))
        self._points: list[EffortPoint] = []

    def follow_queue(self) -> Effort:
        given = self._start.copy()
        while True:
            fit, is_done = self._measure(given)
            if is_done:
                return self._curve()
            given[self._asked_for(fit, given)] = True

    def follow_recordings(self) -> Effort:
        """In long steps, of which the last is then halved a few times."""
        waiting = np.flatnonzero(self._study.is_scorable & ~self._start)

        def suffices(count: int) -> bool:
            given = self._start.copy()
            given[waiting[:count]] = True
            return self._measure(given)[1]

        too_few = enough = 0
        while not suffices(enough):
            too_few, enough = enough, enough + -(-len(waiting) // _IN_ORDER_STEP_COUNT)
        enough = min(enough, len(waiting))
        for _ in range(_IN_ORDER_HALVINGS):
            if enough - too_few > _SMALLEST_BATCH:
                middle = (too_few + enough) // 2
                too_few, enough = (too_few, middle) if suffices(middle) else (middle, enough)
        return self._curve()

    def _measure(self, given: Mask) -> tuple[Fit, bool]:
        fit, is_scorable = self._product.fit(given), self._study.is_scorable
        is_right = given | (fit.aois[:, 0] == self._study.labels)
        point = EffortPoint(
            label_count=given.sum(), share=given[is_scorable].mean(), accuracy=is_right[is_scorable].mean()
        )
        self._points.append(point)
        self._progress(f"{point.share:.1%} labelled, {point.accuracy:.1%} right")
        return fit, point.accuracy >= TARGET_ACCURACY

    def _asked_for(self, fit: Fit, given: Mask) -> Indices:
        study = self._study
        sizes = [recording.fixation_count for recording in study.recordings]
        candidates = Candidates(
            suggested=fit.aois[:, :2] + 1,
            confidences=fit.probabilities[:, :2].astype(np.float64).round(4),
            likeness=fit.likeness,
            participants=np.repeat(np.arange(len(sizes)), sizes),
            labels=np.where(given, study.labels + 1, 0),
            answer_count=int(given.sum()),
        )
        return choose(candidates, study.is_scorable & ~given, batch_size(given)).rows

    def _curve(self) -> Effort:
        points = sorted(self._points, key=lambda point: point.label_count)
        reached = next(point for point in points if point.accuracy >= TARGET_ACCURACY)
        return Effort(target_accuracy=TARGET_ACCURACY, reached=reached, points=points)
