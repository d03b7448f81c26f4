from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gazenote.model.teaching import Candidates, choose

COUNT = 400
PAST_SPOT_CHECKS = 100  # with so many answers, the next 19 are all chosen on their merits


def well_labelled():
    """Two participants and four AOIs with 25 labels each. The model is sure of AOI 1 everywhere."""
    labels = np.zeros(COUNT, int)
    labels[150:250] = np.arange(100) % 4 + 1
    study = Candidates(
        suggested=np.tile([1, 2], (COUNT, 1)),
        confidences=np.tile([0.95, 0.03], (COUNT, 1)),
        likeness=np.zeros(COUNT, np.uint8),
        participants=np.arange(COUNT) // 200,
        labels=labels,
        answer_count=PAST_SPOT_CHECKS,
    )
    return study, labels == 0


def test_the_most_torn_come_first():
    study, is_open = well_labelled()
    study.confidences[[7, 300, 90]] = [0.5, 0.5], [0.6, 0.4], [0.7, 0.3]
    assert choose(study, is_open, 3).rows.tolist() == [7, 300, 90]


def test_one_look_is_asked_for_once_even_across_calls():
    study, is_open = well_labelled()
    study.confidences[10:15], study.likeness[11:15] = [0.5, 0.5], 250
    study.confidences[300] = 0.55, 0.4
    assert choose(study, is_open, 2).rows.tolist() == [10, 300]
    assert choose(study, is_open, 1, is_pending=np.arange(COUNT) == 12).rows.tolist() == [300]


def test_one_confusion_does_not_crowd_out_another():
    study, is_open = well_labelled()
    study.confidences[:100] = 0.5, 0.5
    study.suggested[300], study.confidences[300] = (3, 4), (0.52, 0.45)
    assert 300 in choose(study, is_open, 10).rows


def test_a_rare_aoi_and_an_unseen_participant_get_a_turn():
    study, is_open = well_labelled()
    study.confidences[:100] = 0.6, 0.4
    study.suggested[300], study.confidences[300] = (5, 1), (0.8, 0.2)
    study.participants[390:] = 2
    choice = choose(study, is_open, 10)
    assert choice.rows[choice.for_rare_aoi].tolist() == [300]
    assert (choice.rows[choice.for_unseen_participant] >= 390).tolist() == [True]


def test_early_on_every_fifth_is_drawn_whatever_the_model_thinks():
    study, is_open = well_labelled()
    study.confidences[:20] = 0.5, 0.5
    choice = choose(replace(study, answer_count=2), is_open, 15)
    assert np.flatnonzero(choice.is_spot_check).tolist() == [2, 7, 12]
    assert (choice.rows[~choice.is_spot_check] < 20).all()
    assert (choice.rows[choice.is_spot_check] >= 20).any()


@given(st.integers(0, 60), st.integers(0, 80), st.integers(0, 1000))
def test_it_gives_open_fixations_once_and_those_without_a_suggestion_last(size, count, seed):
    random = np.random.default_rng(seed)
    has_suggestion = random.random(size) < 0.7
    labels = random.integers(1, 4, size) * (random.random(size) < 0.3)
    study = Candidates(
        suggested=random.integers(1, 4, (size, 2)) * has_suggestion[:, None],
        confidences=-np.sort(-random.dirichlet([1, 1, 1], size))[:, :2] * has_suggestion[:, None],
        likeness=random.integers(0, 256, size).astype(np.uint8),
        participants=random.integers(0, 3, size),
        labels=labels,
        answer_count=seed,
    )
    is_pending = (labels == 0) & (random.random(size) < 0.2)
    rows = choose(study, labels == 0, count, is_pending).rows.tolist()
    free = set(np.flatnonzero((labels == 0) & ~is_pending).tolist())
    assert set(rows) <= free
    assert len(set(rows)) == len(rows) == min(count, len(free))
    assert has_suggestion[rows].tolist() == sorted(has_suggestion[rows].tolist(), reverse=True)
