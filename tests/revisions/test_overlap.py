import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazenote_api.revisions.overlap import plan_moves


def moves(old, new, aoi_ids):
    planned = plan_moves(np.array(old, float), np.array(new, float), aoi_ids)
    return {position: aoi_ids[heir] for position, heir in planned.heirs.items()}, planned.lost


@pytest.mark.parametrize(
    ("old", "new", "aoi_ids", "expected", "lost"),
    [
        pytest.param([(0, 200)], [(10, 230)], {0: 1}, {0: 1}, {}, id="moved boundaries"),
        pytest.param([(0, 600)], [(0, 200), (250, 600)], {0: 1}, {0: 1, 1: 1}, {}, id="split"),
        pytest.param([(0, 200), (220, 400)], [(0, 400)], {0: 1, 1: 1}, {0: 1}, {}, id="joined, agreeing"),
        pytest.param([(0, 80), (99, 900)], [(0, 900)], {0: 1, 1: 2}, {}, {0: "clash", 1: "clash"}, id="joined, not"),
        pytest.param([(0, 80), (99, 900)], [(0, 900)], {0: 1}, {}, {0: "merged"}, id="the small part"),
        pytest.param([(0, 80), (99, 900)], [(0, 900)], {1: 2}, {0: 2}, {}, id="the large part"),
        pytest.param([(0, 200)], [(190, 400)], {0: 1}, {}, {0: "gone"}, id="only a sliver"),
        pytest.param([(0, 200), (205, 400)], [(0, 215), (230, 400)], {0: 1, 1: 2}, {0: 1, 1: 2}, {}, id="neighbours"),
        pytest.param([(50, 50)], [(0, 100)], {0: 1}, {0: 1}, {}, id="no length"),
        pytest.param([(0, 900), (100, 150)], [(600, 800)], {0: 1, 1: 2}, {0: 1}, {1: "gone"}, id="nested"),
    ],
)
def test_labels_follow_overlap_in_time(old, new, aoi_ids, expected, lost):
    assert moves(old, new, aoi_ids) == (expected, lost)


def test_a_label_that_joins_automatic_ones_stays_a_persons():
    old, new = np.array([(0, 80), (99, 900)], float), np.array([(0, 900)], float)
    assert plan_moves(old, new, {0: 1, 1: 1}).heirs == {0: 1}
    assert plan_moves(old, new, {0: 1, 1: 1}, automatic={1}).heirs == {0: 0}


spans = st.lists(st.integers(0, 3000), min_size=2, max_size=30, unique=True).map(
    lambda times: list(zip(sorted(times)[::2], sorted(times)[1::2], strict=False))
)


@given(spans, spans, st.data())
def test_each_label_goes_on_or_is_listed_and_none_is_invented(old, new, data):
    aoi_ids = data.draw(st.dictionaries(st.integers(0, len(old) - 1), st.integers(1, 3)))
    given_labels, lost = moves(old, new, aoi_ids)

    def meet(row, position):
        return old[row][0] < new[position][1] and new[position][0] < old[row][1]

    for position, aoi_id in given_labels.items():
        assert any(meet(row, position) for row in aoi_ids.keys() - lost.keys() if aoi_ids[row] == aoi_id)
    for row in aoi_ids.keys() - lost.keys():
        assert any(meet(row, position) and aoi_id == aoi_ids[row] for position, aoi_id in given_labels.items())
    assert moves(old, old, aoi_ids) == (aoi_ids, {})
