from itertools import combinations

import pytest
import torch

from gazenote_model.encoder import CROP_SHAPE, MAP_TOKENS
from gazenote_model.frnet import MAP_DIM, Features, Head, auxiliary_loss, pool

CLASSES = torch.tensor([2, 0, 1, 2, 2, 1, *[2] * 10])


@pytest.fixture
def head():
    head, generator = Head().requires_grad_(False), torch.Generator().manual_seed(1)
    for tensor in head.state_dict().values():
        tensor.uniform_(0.2 if tensor.ndim == 0 else -0.1, 0.4 if tensor.ndim == 0 else 0.1, generator=generator)
    return head


def random_features(count, seed):
    generator = torch.Generator().manual_seed(seed)
    tokens = torch.randn(count, *CROP_SHAPE, generator=generator).half()
    return Features(tokens, torch.rand(count, 2, generator=generator))


def test_logits_are_the_error_of_rebuilding_each_query_by_ridge_regression(head):
    support, queries = head.feature_maps(random_features(len(CLASSES), 0)), head.feature_maps(random_features(5, 1))

    def logit(query, examples):
        # The paper's first form, which solves for the weight of every example token and never forms SᵀS.
        tokens = examples.flatten(0, 1).double()
        ridge = len(tokens) / MAP_DIM * head.alpha.exp() + 1e-6
        weights = query @ tokens.T @ torch.inverse(tokens @ tokens.T + ridge * torch.eye(len(tokens)))
        return -head.log_gamma.exp() * (head.beta.exp() * weights @ tokens - query).square().sum(1).mean()

    expected = [[logit(query, support[index == CLASSES]) for index in range(3)] for query in queries.double()]
    torch.testing.assert_close(head.logits(queries, pool(support, CLASSES, 3)), torch.tensor(expected).float())


def test_the_auxiliary_loss_is_the_similarity_of_tokens_across_classes(head):
    support = head.feature_maps(random_features(len(CLASSES), 0))
    pools = [support[index == CLASSES].flatten(0, 1) for index in range(3)]
    expected = sum((first @ second.T).square().mean() for first, second in combinations(pools, 2))
    torch.testing.assert_close(auxiliary_loss(pool(support, CLASSES, 3)), expected)


def test_tokens_have_unit_length_even_without_a_gaze_position(head):
    features = random_features(2, 0)
    features.gaze[0] = torch.nan
    torch.testing.assert_close(head.feature_maps(features).norm(dim=-1), torch.ones(2, MAP_TOKENS))
