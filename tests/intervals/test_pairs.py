"""Intervals from events, and the fixations in an interval."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazenote.schemas import EventPairs, NewInterval, RecordingEvent
from gazenote_api.intervals.pairs import pair
from gazenote_api.midpoints import Midpoints


def paired(names, times=None, **wish):
    """The events are a millisecond apart from 1 on, in a recording from 0 to 100."""
    times = times or range(1, len(names) + 1)
    events = [RecordingEvent(name=name, time_ms=time, vendor_time="") for name, time in zip(names, times, strict=True)]
    return pair(events, EventPairs(**wish), 0, 100)


@pytest.mark.parametrize(
    ("names", "wish", "spans", "unpaired"),
    [
        (
            "trial_a_start,trial_B_start,Trial_a_END,trial_b_end,trial_c_end",
            {"start": "trial_*_start", "end": "trial_*_end"},
            [("a", 1, 3), ("B", 2, 4)],
            (0, 1),
        ),
        (
            "Tea (2) IntervalStart,Tea (2) IntervalEnd,Tea (2) IntervalStart,Tea (2)  IntervalEnd",
            {"start": "* IntervalStart", "end": "* IntervalEnd", "name": "task *"},
            [("task Tea (2)", 1, 2), ("task Tea (2) (2)", 3, 4)],
            (0, 0),
        ),
        # The second trial's end is lost. The third is still the third.
        ("go,stop,go,go,stop", {"start": "go", "end": "stop"}, [("trial 1", 1, 2), ("trial 3", 4, 5)], (1, 0)),
        ("show A,key,key,show B,key", {"start": "show *", "end": "key"}, [("A", 1, 2), ("B", 4, 5)], (0, 1)),
        ("t1,t1_end,t2,t2_end", {"start": "t*", "end": "t*_end"}, [("1", 1, 2), ("2", 3, 4)], (0, 0)),
        ("t1,t2,other,t3", {"start": "t*", "end": "T*"}, [("1", 1, 2), ("2", 2, 4)], (1, 0)),
        (
            "mark,mark,mark,mark,mark",
            {"start": "mark", "end": "mark", "alternate": True, "name": "pause"},
            [("pause", 1, 2), ("pause (2)", 3, 4)],
            (1, 0),
        ),
        ("x,go 1,go 2", {"end": "go *", "kind": "exclusion"}, [("before go 1", 0, 2)], (0, 0)),
        ("stop,stop,x", {"start": "stop", "kind": "exclusion"}, [("after stop", 2, 100)], (0, 0)),
        ("a.b,axb,end", {"start": "a.b", "end": "end"}, [("trial 1", 1, 3)], (0, 0)),
        ("stop,go", {"start": "go", "end": "stop"}, [], (1, 1)),
    ],
)
def test_events_pair_up(names, wish, spans, unpaired):
    found = paired(names.split(","), **wish)
    assert [(span.name, span.start_ms, span.end_ms) for span in found.spans] == spans
    assert (found.unpaired_start_count, found.unpaired_end_count) == unpaired


def test_a_trial_can_start_at_the_moment_that_the_last_one_ends():
    found = paired(["go", "go", "stop", "stop"], [1, 5, 5, 9], start="go", end="stop")
    assert [(span.start_ms, span.end_ms) for span in found.spans] == [(1, 5), (5, 9)]


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.sampled_from("<>"), st.sampled_from(["a", "b", "", "\x01", "é" * 300]), st.integers(0, 9)))
)
def test_every_event_is_in_one_valid_interval_or_is_counted(events):
    names, times = [side + text for side, text, _ in events], [time for *_, time in events]
    found = paired(names, times, start="<*", end=">*")
    start_count = sum(side == "<" for side, *_ in events)
    assert len(found.spans) + found.unpaired_start_count == start_count
    assert len(found.spans) + found.unpaired_end_count == len(events) - start_count
    assert len({NewInterval(**span._asdict()).name for span in found.spans}) == len(found.spans)
    of_a = [span for span in found.spans if span.name.startswith("a")]
    assert all(one.end_ms <= after.start_ms for one, after in pairwise(of_a))


spans = st.tuples(st.integers(0, 20), st.integers(0, 20)).map(sorted)


@settings(max_examples=60)
@given(st.lists(spans).map(sorted), st.lists(spans, max_size=4))
def test_an_interval_holds_the_fixations_whose_midpoint_is_in_it(fixations, intervals):
    times = Midpoints([start for start, _ in fixations], [end for _, end in fixations])
    held = [{p for p, span in enumerate(fixations) if start <= sum(span) / 2 < end} for start, end in intervals]
    assert [set(times.between(*interval)) for interval in intervals] == held
    texts = times.texts((*interval, str(number)) for number, interval in enumerate(intervals))
    assert [sorted(filter(None, text.split("; "))) for text in texts] == [
        [str(number) for number, positions in enumerate(held) if position in positions]
        for position in range(len(fixations))
    ]
