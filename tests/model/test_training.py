import threading

import numpy as np
import pytest
import torch

from gazenote.model import GREEN_FROM
from gazenote_model import evidence, model, predict, training
from gazenote_model.predict import Predictor
from gazenote_model.versions import VersionStore
from tests.model.harness import FULL, QUICK
from tests.model.made_up import Study, rows_for

pytestmark = pytest.mark.usefixtures("one_thread")

SCATTERED = np.random.default_rng(0).integers(0, 4, 640)
IN_RUNS = np.random.default_rng(1).integers(0, 4, 160).repeat(np.random.default_rng(2).integers(2, 9, 160))[:640]


def first(count, truth=SCATTERED):
    return dict(enumerate(truth[:count].tolist()))


def shares(trained):
    return {piece.kind: piece.share for piece in trained.validation.evidence}


@pytest.fixture(scope="module")
def easy(one_thread):
    return Study(rows_for({"detail": SCATTERED, "shape": SCATTERED}))


@pytest.fixture(scope="module")
def base(easy):
    return easy.train(first(80))


@pytest.fixture(scope="module")
def runs(one_thread):
    study = Study(rows_for({"colour": IN_RUNS}, blur=0.6))
    return study, study.train(first(240, IN_RUNS))


def test_a_full_fit_is_the_same_while_another_thread_uses_torch(easy, base):
    done = threading.Event()

    def disturb():
        while not done.wait(0.001):
            torch.rand(64, 64).square().sum()

    thread = threading.Thread(target=disturb)
    thread.start()
    try:
        again = easy.train(first(80))
    finally:
        done.set()
        thread.join()
    np.testing.assert_equal(easy.predict(again), easy.predict(base))


def test_a_stored_version_predicts_as_the_one_in_memory(easy, base, monkeypatch):
    expected = easy.predict(base)
    monkeypatch.setattr(easy, "predictor", Predictor(easy.features, VersionStore(easy.store), easy.lane, easy.lane))
    np.testing.assert_equal(easy.predict(base), expected)


def test_twins_are_told_apart_by_their_surroundings_which_count_for_little_elsewhere(base):
    pairs = SCATTERED // 2
    study = Study(rows_for({"detail": pairs, "shape": pairs, "surroundings": SCATTERED}))
    trained = study.train(first(120))
    assert (study.predict(trained)[0] == SCATTERED)[120:].mean() > 0.93
    assert shares(trained)["surroundings"] > 3 * shares(base)["surroundings"]
    assert sum(shares(trained).values()) == pytest.approx(1)


def test_time_counts_only_where_looks_come_in_runs_and_not_across_gaps(runs, easy, base):
    study, trained = runs
    in_time, alone = ((study.predict(trained, gap_ms)[0] == IN_RUNS)[240:].mean() for gap_ms in (50, 5000))
    assert in_time > alone + 0.03
    assert shares(trained)["time"] > 0.1 > shares(base)["time"]
    np.testing.assert_equal(easy.predict(base)[0], easy.predict(base, gap_ms=5000)[0])


def test_labels_are_evidence_for_their_neighbours_in_time(runs):
    study, trained = runs
    given = np.arange(240, 640, 2)
    hinted = study.predict(trained, labelled_positions=given, labelled_aois=map(str, IN_RUNS[given]))
    errors = [(suggested != IN_RUNS)[given + 1].sum() for suggested, _ in (hinted, study.predict(trained))]
    assert errors[0] < errors[1]


def test_a_long_recording_has_no_seams(runs, monkeypatch):
    study, trained = runs
    whole = study.predict(trained)
    monkeypatch.setattr(predict, "_WINDOW", 50)
    np.testing.assert_allclose(study.predict(trained), whole, atol=1e-5)


def test_confidence_is_a_probability_where_the_evidence_is_weak():
    study = Study(rows_for({"colour": SCATTERED}))
    suggested, confidences = study.predict(study.train(first(240)))
    accuracy = (suggested == SCATTERED)[240:].mean()
    assert 0.5 < accuracy < 0.93
    assert confidences[240:].mean() == pytest.approx(accuracy, abs=0.06)


def test_wrong_labels_do_little_harm_and_are_listed(easy):
    wrong = range(7, 200, 20)
    trained = easy.train(first(200) | {position: (SCATTERED[position] + 1) % 4 for position in wrong})
    assert (easy.predict(trained)[0] == SCATTERED)[200:].mean() > 0.97
    slips = {slip.example.fixation.position: int(slip.suggested_aoi) for slip in trained.validation.slips}
    assert len(slips.items() & {(position, SCATTERED[position]) for position in wrong}) >= 9
    assert len(slips) <= 12


def test_aois_that_it_cannot_tell_apart_or_cannot_test_are_not_reliable():
    looks = SCATTERED.clip(max=2)
    study = Study(rows_for({"detail": looks, "shape": looks}))
    validation = study.train(first(200) | {300: 9}).validation
    assert (validation.aois, validation.reliable_aois) == (["0", "1", "2", "3", "9"], ["0", "1"])
    assert np.reshape(validation.confusion, (5, 5)).sum(1).tolist() == [*np.bincount(SCATTERED[:200]), 0]


def test_a_quick_update_learns_an_added_aoi_and_drops_a_removed_one(easy):
    def labels(aois):
        return {position: aoi for position, aoi in first(80).items() if aoi in aois}

    updated = easy.train(labels([0, 1, 3]), kind=QUICK, base_version=easy.train(labels([0, 1, 2])).version)
    suggested = easy.predict(updated)[0]
    assert (updated.kind, set(suggested)) == (QUICK, {0, 1, 3})
    assert (suggested == SCATTERED)[SCATTERED != 2].mean() > 0.93


def test_a_quick_update_follows_corrected_labels(easy):
    wrong = easy.train(first(200, SCATTERED) | {at: 0 for at in range(200) if SCATTERED[at] == 3})
    updated = easy.train(first(200), kind=QUICK, base_version=wrong.version)
    assert updated.kind == QUICK
    assert (easy.predict(updated)[0] == SCATTERED).mean() > 0.97


def test_a_quick_update_reads_only_new_labels_and_keeps_them_when_it_must_forget_others(easy, monkeypatch):
    monkeypatch.setattr(model, "REMEMBERED_LABELS", 40)
    version, read, keys = easy.train(first(300)).version, easy.features.read, []
    monkeypatch.setattr(easy.features, "read", lambda key: keys.append(key) or read(key))
    updated = easy.train(first(300) | {500: SCATTERED[500]}, kind=QUICK, base_version=version)
    assert (updated.example_count, [key.rpartition("/")[2] for key in keys]) == (301, ["7"])
    memory = easy.predictor._versions._recent.popitem()[1].memory
    assert (memory.classes >= 0).sum() == 40
    assert memory.classes[memory.places == 500].tolist() == [SCATTERED[500]]


def test_a_quick_update_keeps_the_proportions_of_labels_that_it_forgot(monkeypatch):
    monkeypatch.setattr(model, "REMEMBERED_LABELS", 100)
    truth = (np.random.default_rng(3).random(1500) < 0.1).astype(int)
    study = Study(rows_for({"colour": truth}, blur=0.8))
    fitted = updated = study.train(first(1000, truth))
    for count in range(1001, 1006):
        updated = study.train(first(count, truth), kind=QUICK, base_version=updated.version)
    assert study.predict(updated)[0].mean() == pytest.approx(study.predict(fitted)[0].mean(), abs=0.05)


@pytest.mark.parametrize("count", [30, 640])
def test_after_a_large_change_a_quick_update_is_a_full_fit(easy, base, count):
    assert easy.train(first(count), kind=QUICK, base_version=base.version).kind == FULL


def test_with_few_labels_and_no_background_example_the_aois_are_still_suggested(easy):
    suggested = easy.predict(easy.train({at: aoi for at, aoi in first(40).items() if aoi}))[0]
    assert (suggested == SCATTERED).mean() > 0.8


def test_an_aoi_with_one_example_is_suggested_beside_well_labelled_ones(easy):
    labels = {at: aoi for at, aoi in first(200).items() if aoi != 3} | {int(np.argmax(SCATTERED == 3)): 3}
    assert (easy.predict(easy.train(labels))[0] == 3)[SCATTERED == 3].mean() > 0.5


def test_forty_aois_with_one_example_each_are_told_apart():
    truth = np.tile(np.arange(40), 10)
    study = Study(rows_for({"detail": truth, "shape": truth}, blur=0.1))
    assert (study.predict(study.train(first(40, truth)))[0] == truth).mean() > 0.8


def test_a_handful_of_labels_or_no_background_example_make_nothing_green(easy, base):
    assert easy.predict(base)[1].mean() > GREEN_FROM
    assert easy.predict(easy.train({int(np.argmax(aoi == SCATTERED)): aoi for aoi in range(4)}))[1].max() < GREEN_FROM
    suggested, confidences = easy.predict(easy.train({at: aoi for at, aoi in first(120).items() if aoi}))
    assert (suggested == SCATTERED).mean() > 0.8
    assert confidences[suggested > 0].max() < GREEN_FROM


def test_many_labels_from_a_few_long_looks_make_nothing_green():
    truth = np.arange(640) // 30 % 4
    study = Study(rows_for({"detail": truth, "shape": truth}))
    trained = study.train(first(120, truth))
    assert (sum(trained.validation.confusion), trained.validation.reliable_aois) == (0, [])
    assert study.predict(trained)[1].max() < GREEN_FROM


def test_one_very_long_look_beside_a_stray_label_can_be_fitted(easy, monkeypatch):
    monkeypatch.setattr(training, "_GUIDING_LABELS", 8)
    assert easy.train(dict.fromkeys([*range(300), 600], 1)).version


def test_identical_crops_with_different_labels_give_even_odds():
    study = Study(torch.ones(4, evidence.WIDTH).half())
    np.testing.assert_allclose(study.predict(study.train({0: 0, 1: 1, 2: 0, 3: 1}))[1], 0.5, atol=0.05)


def test_labels_in_bulk_teach_as_much_but_make_the_model_less_sure(easy, base):
    in_bulk = easy.train(first(80), bulk_positions=range(80))
    updated = easy.train(first(90), bulk_positions=range(90), kind=QUICK, base_version=in_bulk.version)
    assert easy.predict(base)[1].mean() > 0.9
    for suggested, confidences in map(easy.predict, (in_bulk, updated)):
        assert (suggested == SCATTERED).mean() > 0.95
        assert confidences.max() < 0.8
