import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from gazenote.model.v1 import model_pb2 as pb
from gazenote_model import places
from gazenote_model.lesson import Lesson
from gazenote_model.sampling import fair_sample
from tests.model.harness import train_request
from tests.model.made_up import recording_message

seeded = settings(derandomize=True, deadline=None, database=None)
positions = st.sets(st.integers(0, 299))


@seeded
@given(st.lists(st.integers(0, 5)), st.integers(0, 30))
def test_a_fair_sample_thins_only_the_commonest_classes(classes, size):
    classes = torch.tensor(classes, dtype=torch.int64)
    rows = fair_sample(classes, size, torch.Generator().manual_seed(0))
    taken, available = classes[rows].bincount(minlength=6), classes.bincount(minlength=6)
    assert len(rows.unique()) == len(rows) == min(size, len(classes))
    assert ((taken == available) | (taken >= taken.max() - 1)).all()


@seeded
@given(st.lists(st.tuples(positions, st.integers(0, 300), st.integers(0, 300)), max_size=4))
def test_the_unlabelled_sample_is_every_embedded_fixation_without_a_label_or_exclusion_if_they_are_few(recordings):
    request = train_request()
    for number, (labelled, *_) in enumerate(recordings):
        request.recordings.append(
            pb.RecordingLabels(
                recording=recording_message(number), positions=sorted(labelled), aoi_indices=[1] * len(labelled)
            )
        )
    counts = [count for _, count, _ in recordings]
    excluded = places.places_of(sorted(set(range(first)) - labelled) for labelled, _, first in recordings)
    sample = Lesson.of(request).unlabelled_sample(counts, excluded, torch.Generator().manual_seed(0))
    assert sorted(divmod(place, places.SOURCE_SPAN) for place in sample.tolist()) == [
        (number, position)
        for number, (labelled, count, first) in enumerate(recordings)
        for position in range(first, count)
        if position not in labelled
    ]


@seeded
@given(positions)
def test_folds_hold_out_whole_blocks_of_time(labelled):
    at = torch.arange(300)
    is_labelled = torch.isin(at, torch.tensor(sorted(labelled)))
    folds = places.folds(at, (at % 3).where(is_labelled, -1), at >= 0, 4)
    assert torch.equal(folds >= 0, is_labelled)
    assert all(len(block[block >= 0].unique()) <= 1 for block in folds.split(4))
    assert len(folds[is_labelled].unique()) == min(4, len({position // 4 for position in labelled}))


def test_a_long_labelled_recording_is_held_out_in_long_blocks():
    at = torch.arange(2048)
    folds = places.folds(at, at % 2, at >= 0, 4)
    assert folds.unique_consecutive(return_counts=True)[1].tolist() == [64] * 32


def test_example_images_leave_the_fixations_spread_over_the_folds():
    at = torch.cat([torch.arange(64), places.SOURCE_SPAN * torch.arange(1, 21)])
    assert places.folds(at, at % 2, at < 64, 4)[:64].bincount().tolist() == [16] * 4


def test_the_blocks_of_a_rare_aoi_go_to_different_folds():
    at = torch.arange(2048)
    is_rare = at % 512 == 0
    assert sorted(places.folds(at, (at % 2).where(~is_rare, 2), at >= 0, 4)[is_rare].tolist()) == [0, 1, 2, 3]


@seeded
@given(st.lists(st.integers(0, 2), min_size=1))
def test_a_visit_is_never_split_between_folds(labels):
    classes, at = torch.tensor(labels), torch.arange(len(labels))
    assert not places.folds(at, classes, at >= 0, 4).diff()[classes.diff() == 0].any()
