"""The annotator's schedule, against a model whose mistakes are known."""

from types import SimpleNamespace

import numpy as np

from gazenote.evaluation.effort import Annotation
from gazenote.evaluation.product import Fit
from gazenote.evaluation.study import NO_LABEL, Study

COUNT = 1000


class WrongWhereTorn:
    """Is wrong about every fifth fixation, and unsure of just those."""

    def __init__(self, labels):
        self.labels = labels
        self.lessons = []

    def fit(self, given):
        self.lessons.append(given.copy())
        is_wrong = np.arange(len(given)) % 5 == 0
        suggestions = np.where(is_wrong, 1 - self.labels, self.labels)
        first = np.where(is_wrong, 0.55, 0.99).astype(np.float32)
        ranked = np.stack([suggestions, 1 - suggestions], 1), np.stack([first, 1 - first], 1)
        return Fit(*ranked, np.zeros(len(given), np.uint8), [], 0)


def annotation():
    """Two labelled recordings, and one without labels."""
    labels = np.array([0, 1] * (COUNT // 2) + [NO_LABEL] * (COUNT // 2))
    recording = SimpleNamespace(fixation_count=COUNT // 2, fixations=SimpleNamespace(frames=range(COUNT // 2)))
    model = WrongWhereTorn(labels)
    study = Study("study", [recording] * 3, ["background", "cup"], labels, 0, {})
    return Annotation(model, study, seed=0, progress=lambda _: None), model


def test_the_queue_is_followed_in_growing_batches_until_the_target():
    annotator, model = annotation()
    curve = annotator.follow_queue()
    assert [point.label_count for point in curve.points] == [*range(6, 107, 10), 117, 129, 142, 156, 172]
    assert curve.points[-2].accuracy < 0.95 <= curve.reached.accuracy
    assert curve.reached.share == 172 / COUNT
    asked = np.flatnonzero(model.lessons[-1] & ~model.lessons[0])
    assert 0 < np.count_nonzero(asked % 5) <= 17  # only the spot checks
    assert asked.max() < COUNT


def test_recording_order_finds_the_target_closely_in_few_fits():
    annotator, model = annotation()
    curve = annotator.follow_recordings()
    assert 0.74 < curve.reached.share < 0.78  # three quarters of the mistakes must be mended
    assert len(model.lessons) <= 10
    assert model.lessons[-1][:700].all()
