import threading

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from gazenote_model.encoder import CROP_SHAPE, TOKEN_DIM
from gazenote_model.frnet import Features, pool
from gazenote_model.training import Examples, fair_sample, full_fit, quick_update

pytestmark = pytest.mark.usefixtures("one_thread")


def examples(counts, seed=0):
    """AOIs named by number, each a direction of its own under noise. "0" is the background."""
    generator = torch.Generator().manual_seed(seed)
    directions = torch.randn(50, TOKEN_DIM, generator=torch.Generator().manual_seed(99))[list(counts)]
    classes = torch.arange(len(counts)).repeat_interleave(torch.tensor(list(counts.values())))
    tokens = directions[classes, None] + 2 * torch.randn(len(classes), *CROP_SHAPE, generator=generator)
    features = Features(tokens.half(), torch.rand(len(classes), 2, generator=generator))
    return Examples(features, classes, [str(aoi) for aoi in counts], background_aoi="0")


def accuracy(classifier, aois):
    test = examples(dict.fromkeys(aois, 10), seed=1)
    return (classifier.probabilities(test.features).argmax(1) == test.classes).float().mean()


@pytest.fixture(scope="module")
def base(one_thread):
    return full_fit(examples({0: 20, 1: 10, 2: 10}))


def test_a_full_fit_is_the_same_while_another_thread_uses_torch(base):
    done = threading.Event()

    def disturb():
        while not done.wait(0.001):
            torch.rand(64, 64).square().sum()

    thread = threading.Thread(target=disturb)
    thread.start()
    try:
        again = full_fit(examples({0: 20, 1: 10, 2: 10}))
    finally:
        done.set()
        thread.join()
    assert torch.equal(again.pools.grams, base.pools.grams)


def test_training_finds_a_small_difference_among_large_ones():
    def twins(seed):
        made = examples({1: 100, 2: 100}, seed)
        generator = torch.Generator().manual_seed(seed)
        distractions = 3 * torch.randn(200, 1, TOKEN_DIM, generator=generator)
        distractions[..., 100:] = 0
        made.features.tokens.copy_(distractions)
        made.features.tokens[..., 100:140] = made.classes[:, None, None] - 0.5
        return Examples(made.features, made.classes, ["0", "1"], background_aoi="0")

    test = twins(1)
    assert (full_fit(twins(0)).probabilities(test.features).argmax(1) == test.classes).float().mean() > 0.95


def test_a_quick_update_keeps_the_weights_but_pools_only_the_labels_it_is_given(base):
    fewer = examples({0: 20, 1: 10, 2: 3})
    updated = quick_update(fewer, base)
    assert 0 < (updated.head.from_token - base.head.from_token).abs().max() < 0.02
    expected = pool(updated.head.feature_maps(fewer.features), fewer.classes, 3)
    torch.testing.assert_close(updated.pools, expected)


def test_a_quick_update_learns_an_added_aoi_and_drops_a_removed_one(base):
    updated = quick_update(examples({0: 20, 3: 5, 2: 10}), base)
    assert updated.aois == ["0", "3", "2"]
    assert accuracy(updated, [0, 3, 2]) > 0.9


def test_forty_aois_with_one_example_each_are_told_apart():
    assert accuracy(full_fit(examples(dict.fromkeys(range(40), 1))), range(40)) > 0.9


def test_three_labels_do_not_make_it_sure(base):
    test = examples({0: 10, 1: 10}, seed=1).features
    assert full_fit(examples({0: 2, 1: 1})).probabilities(test).max() <= 0.8
    assert base.probabilities(test).max() > 0.85


def test_identical_crops_with_different_labels_give_even_odds():
    blank = Features(torch.ones(4, *CROP_SHAPE).half(), torch.full((4, 2), 0.5))
    classifier = full_fit(Examples(blank, torch.tensor([0, 0, 1, 1]), ["0", "1"], background_aoi="0"))
    torch.testing.assert_close(classifier.probabilities(blank), torch.full((4, 2), 0.5), atol=0.05, rtol=0)


def test_an_untaught_background_wins_just_where_no_aoi_reaches_forty_percent():
    classifier = full_fit(examples(dict.fromkeys(range(1, 7), 3)))
    features = examples(dict.fromkeys(range(1, 13), 5), seed=1).features
    logits = classifier.head.logits(classifier.head.feature_maps(features), classifier.pools) + classifier.bias
    is_unsure = logits.softmax(1).amax(1) < 0.4
    probabilities = classifier.probabilities(features)
    assert 0 < is_unsure.sum() < len(is_unsure)
    assert torch.equal(probabilities.argmax(1) == classifier.aois.index("0"), is_unsure)
    torch.testing.assert_close(probabilities.sum(1), torch.ones(len(is_unsure)))


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.integers(0, 5)), st.integers(0, 30))
def test_a_fair_sample_thins_only_the_commonest_classes(classes, size):
    classes = torch.tensor(classes, dtype=torch.int64)
    rows = fair_sample(classes, size, torch.Generator().manual_seed(0))
    taken, available = classes[rows].bincount(minlength=6), classes.bincount(minlength=6)
    assert len(rows.unique()) == len(rows) == min(size, len(classes))
    assert ((taken == available) | (taken >= taken.max() - 1)).all()
