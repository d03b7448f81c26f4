from itertools import combinations

import pytest
import torch

from gazenote_model.evidence import MAP_TOKENS
from gazenote_model.frnet import Head, auxiliary_loss, pool
from gazenote_model.space import MAP_DIM, POINT_DIM, Points

CLASSES = torch.tensor([2, 0, 1, 2, 2, 1, *[2] * 10])


@pytest.fixture
def head():
    head, generator = Head().requires_grad_(False), torch.Generator().manual_seed(1)
    for tensor in head.state_dict().values():
        tensor.uniform_(0.2 if tensor.ndim == 0 else -0.1, 0.4 if tensor.ndim == 0 else 0.1, generator=generator)
    return head


def random_points(count, seed):
    generator = torch.Generator().manual_seed(seed)
    return Points(*(torch.randn(count, *shape, generator=generator) for shape in ([POINT_DIM], [MAP_TOKENS, MAP_DIM])))


def test_logits_are_the_error_of_rebuilding_each_query_by_ridge_regression(head):
    support, queries = head.feature_maps(random_points(len(CLASSES), 0)), head.feature_maps(random_points(5, 1))

    def logit(query, examples):
        # The paper's first form, which solves for the weight of every example token and never forms SᵀS.
        tokens = examples.flatten(0, 1).double()
        ridge = len(tokens) * (head.alpha.exp() / MAP_DIM + 1e-6)
        weights = query @ tokens.T @ torch.inverse(tokens @ tokens.T + ridge * torch.eye(len(tokens)))
        return -head.log_gamma.exp() * (head.beta.exp() * weights @ tokens - query).square().sum(1).mean()

    expected = [[logit(query, support[index == CLASSES]) for index in range(3)] for query in queries.double()]
    torch.testing.assert_close(head.logits(queries, pool(support, CLASSES, 3)), torch.tensor(expected).float())


def test_the_auxiliary_loss_is_the_similarity_of_tokens_across_classes(head):
    support = head.feature_maps(random_points(len(CLASSES), 0))
    pools = [support[index == CLASSES].flatten(0, 1) for index in range(3)]
    expected = sum((first @ second.T).square().mean() for first, second in combinations(pools, 2))
    torch.testing.assert_close(auxiliary_loss(pool(support, CLASSES, 3)), expected)


def test_tokens_have_unit_length(head):
    torch.testing.assert_close(head.feature_maps(random_points(2, 0)).norm(dim=-1), torch.ones(2, MAP_TOKENS))
