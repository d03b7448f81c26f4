import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from gazenote.schemas import DispersionDetection, FlowDetection, VelocityDetection
from gazenote_extractor.detection import detect
from gazenote_extractor.detection.lens import Lens
from gazenote_extractor.detection.motion import Motion
from gazenote_extractor.gaze import Samples
from tests.detection.scenes import SIZE_PX, samples

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

LONGEST_STEP_MS = 150

randoms = st.integers(0, 2**32).map(np.random.default_rng)
least_ms = st.sampled_from([0, 20, 80])
joining = {"min_ms": least_ms, "join_gap_ms": st.floats(0, LONGEST_STEP_MS), "join_deg": st.floats(0, 30)}
detections = st.one_of(
    st.builds(VelocityDetection, window_ms=st.floats(0.001, 200), follow_head=st.booleans(), **joining),
    st.builds(DispersionDetection, max_deg=st.floats(0.001, 30), min_ms=least_ms, max_ms=st.sampled_from([80, None])),
    st.builds(FlowDetection, motion_gain=st.floats(0, 10), **joining),
)


def odd_gaze(random):
    count = int(2 ** random.uniform(0, 10)) - 1
    steps_ms = random.uniform(1, 40) * random.choice(
        [1, 0, 1e-6, 3, 20, 1e8], count, p=[0.8, 0.1, 0.05, 0.03, 0.01, 0.01]
    )
    px = np.cumsum(random.normal(size=(count, 2)) * random.choice([1, 200], (count, 1), p=[0.95, 0.05]), axis=0)
    px[random.random(count) < 0.01] = 9e8
    px[random.random(count) < random.choice([0, 0.1, 0.9])] = np.nan
    return Samples(np.cumsum(steps_ms) - 100, *px.T, random.choice([0.3, 1], count, p=[0.05, 0.95]))


@settings(max_examples=200)
@given(randoms, detections)
def test_fixations_are_in_order_long_enough_among_their_samples_and_span_no_gap(random, detection):
    gaze = odd_gaze(random)
    frame_ms = np.cumsum(random.choice([0, 33, 5000], random.integers(1, 100), p=[0.05, 0.9, 0.05])).astype(float)
    motion = Motion(frame_ms, random.normal(size=(len(frame_ms), 2, 3)) * (0.001, 0.001, 3))

    found = detect(gaze, SIZE_PX, None, detection, motion)

    durations_ms = found.end_ms - found.start_ms
    assert (found.start_ms[1:] > found.end_ms[:-1]).all()
    assert (durations_ms > max(0, detection.min_ms - 0.001)).all()
    assert (durations_ms < (getattr(detection, "max_ms", None) or np.inf) + 0.001).all()
    usable = gaze.is_valid & (gaze.confidence > detection.min_confidence)
    time_ms, px = gaze.time_ms[usable], np.column_stack([gaze.x_px, gaze.y_px])[usable]
    for start_ms, end_ms, *position in zip(*vars(found).values(), strict=True):
        from_ms, to_ms = time_ms[time_ms <= start_ms][-1], time_ms[time_ms >= end_ms - 1e-9][0]
        around = (time_ms >= from_ms) & (time_ms <= to_ms)
        assert np.diff(time_ms[around]).max(initial=0) <= LONGEST_STEP_MS + 10
        assert (px[around].min(axis=0) - 0.01 <= position).all()
        assert (px[around].max(axis=0) + 0.01 >= position).all()


@settings(max_examples=40)
@given(randoms, st.floats(0.2, 2), st.sampled_from([0, 80, 400]), st.sampled_from([400, None]))
def test_dispersion_finds_what_comparing_every_pair_finds(random, max_deg, min_ms, max_ms):
    time_ms = np.cumsum(random.integers(1, 6, 400)).astype(float)
    px = 700 + np.cumsum(random.normal(0, random.uniform(0.2, 2), (400, 2)), axis=0)
    directions, chord = Lens.of(None, SIZE_PX).directions(px), 2 * np.sin(np.radians(max_deg) / 2)

    def fits(first, last):
        is_brief = last < 400 and time_ms[last] - time_ms[first] <= (max_ms or np.inf)
        return is_brief and pdist(directions[first : last + 1]).max() <= chord

    expected, first = [], 0
    while first < 400:
        last = max(first + 1, time_ms.searchsorted(time_ms[first] + min_ms))
        if fits(first, last):
            while fits(first, last + 1):
                last += 1
            expected.append((time_ms[first], time_ms[last]))
            first = last
        first += 1

    detection = DispersionDetection(max_deg=max_deg, min_ms=min_ms, max_ms=max_ms)
    found = detect(samples(time_ms, px), SIZE_PX, None, detection, None)
    assert list(zip(found.start_ms, found.end_ms, strict=True)) == expected
