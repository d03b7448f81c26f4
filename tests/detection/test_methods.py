from dataclasses import replace

import numpy as np
import pytest

from gazenote.errors import BadInput
from gazenote.schemas import DispersionDetection, FlowDetection, VelocityDetection
from gazenote_extractor.detection import detect
from tests.detection.scenes import PX_PER_DEG, SIZE_PX, gaze_of, looks, path_of, samples

UNCAPPED = DispersionDetection(max_ms=None)
each_method = pytest.mark.parametrize(
    "detection", [VelocityDetection(), UNCAPPED, FlowDetection()], ids=lambda detection: detection.method
)
TRUTH = looks([300, 4000, 250, 400], [(800, 600), (1100, 600), (1100, 300), (1700, -50)])
CENTRE = np.array([800, 600])


def find(gaze, detection):
    return detect(gaze, SIZE_PX, None, detection, None)


def spans(gaze, detection):
    found = find(gaze, detection)
    return list(zip(found.start_ms.tolist(), found.end_ms.tolist(), strict=True))


def assert_finds_truth(gaze, detection, within_ms):
    found = find(gaze, detection)
    np.testing.assert_allclose([found.start_ms, found.end_ms], [TRUTH.start_ms, TRUTH.end_ms], atol=within_ms)
    np.testing.assert_allclose([found.x_px, found.y_px], [TRUTH.x_px, TRUTH.y_px], atol=PX_PER_DEG / 2)


def jump(deg, at_ms=500, step_ms=5):
    time_ms = np.arange(0, 1001, step_ms)
    return samples(time_ms, CENTRE + np.outer(time_ms > at_ms, (deg * PX_PER_DEG, 0)))


def losing(gaze, is_lost):
    return replace(gaze, x_px=np.where(is_lost, np.nan, gaze.x_px), y_px=np.where(is_lost, np.nan, gaze.y_px))


def without(gaze, is_missing):
    return type(gaze)(*(column[~is_missing] for column in vars(gaze).values()))


@each_method
@pytest.mark.parametrize("hz", [25, 30, 50, 120, 200, 1000])
def test_finds_short_and_long_looks_inside_and_outside_the_picture_at_any_rate(detection, hz):
    assert_finds_truth(gaze_of(TRUTH, hz), detection, within_ms=1000 / hz + 15)


@each_method
def test_uneven_and_equal_times_make_no_difference(detection):
    time_ms = np.cumsum(np.random.default_rng(0).choice([0, 0, 0.01, 4, 8, 16], 1200))
    time_ms = time_ms[time_ms < TRUTH.end_ms[-1]]
    assert_finds_truth(samples(time_ms, path_of(TRUTH, time_ms)), detection, within_ms=25)


@each_method
@pytest.mark.parametrize("hz", [100, 1000])
def test_scattered_lost_samples_do_not_split_a_look(detection, hz):
    gaze = gaze_of(TRUTH, hz)
    assert_finds_truth(losing(gaze, np.random.default_rng(0).random(len(gaze.time_ms)) < 0.1), detection, within_ms=35)


@each_method
def test_samples_of_low_confidence_are_passed_over(detection):
    gaze = gaze_of(TRUTH, 200)
    is_poor = np.arange(len(gaze.time_ms)) % 3 == 1
    gaze = replace(gaze, x_px=np.where(is_poor, 0, gaze.x_px), confidence=np.where(is_poor, 0.6, 0.61))
    assert_finds_truth(gaze, detection, within_ms=20)


@each_method
@pytest.mark.parametrize("remove", [losing, without])
def test_a_blink_ends_a_fixation_and_a_moments_loss_does_not(detection, remove):
    gaze = jump(0)
    assert spans(remove(gaze, (gaze.time_ms > 400) & (gaze.time_ms < 550)), detection) == [(0, 400), (550, 1000)]
    assert spans(remove(gaze, (gaze.time_ms > 400) & (gaze.time_ms < 450)), detection) == [(0, 1000)]


@each_method
def test_looks_years_apart_cost_nothing(detection):
    time_ms = np.concatenate([np.arange(0, 201, 5), 1e12 + np.arange(0, 201, 5)])
    assert spans(samples(time_ms, CENTRE), detection) == [(0, 200), (1e12, 1e12 + 200)]


@each_method
@pytest.mark.parametrize("time_ms", [[], [5], [5, 5, 5], [0, 1], [0, 60_000, 120_000]])
def test_too_few_samples_give_no_fixation(detection, time_ms):
    assert spans(samples(time_ms, CENTRE), detection) == []


@each_method
def test_gaze_that_is_all_lost_gives_no_fixation(detection):
    assert spans(losing(jump(0), True), detection) == []


@each_method
def test_a_look_of_just_the_least_duration_counts(detection):
    time_ms = 0.1 + np.arange(0, detection.min_ms + 1, 5)
    assert len(spans(samples(time_ms, CENTRE), detection)) == 1
    assert spans(samples(time_ms[:-1], CENTRE), detection) == []


@pytest.mark.parametrize(
    ("detection", "px_per_s"),
    [
        (VelocityDetection(), 100 * PX_PER_DEG),
        (VelocityDetection(max_deg_per_s=30), 30 * PX_PER_DEG),
        (FlowDetection(), 1200),
    ],
)
@pytest.mark.parametrize("hz", [25, 200, 1000])
def test_the_speed_limit_is_in_its_stated_unit(detection, px_per_s, hz):
    time_ms = np.arange(0, 400, 1000 / hz)
    for share, count in ((0.97, 1), (1.03, 0)):
        gaze = samples(time_ms, CENTRE + np.outer(time_ms / 1000 - 0.2, (share * px_per_s, 0)))
        assert len(spans(gaze, detection)) == count


def test_velocity_sees_a_small_saccade_between_two_samples_or_behind_missing_ones():
    assert spans(jump(2.5, step_ms=20), VelocityDetection()) == [(0, 500), (520, 1000)]
    gaze = jump(4, step_ms=20)
    assert spans(without(gaze, np.isin(gaze.time_ms, (500, 520))), VelocityDetection()) == [(0, 480), (540, 1000)]


def test_velocity_passes_over_one_stray_sample():
    gaze = jump(0, step_ms=20)
    gaze.x_px[20] += 200
    assert spans(gaze, VelocityDetection(join_gap_ms=0)) == [(0, 1000)]


@pytest.mark.parametrize(("deg", "count"), [(0.45, 1), (0.55, 2)])
def test_velocity_joins_across_lost_samples_only_within_its_angle(deg, count):
    gaze = jump(deg)
    assert len(spans(losing(gaze, np.abs(gaze.time_ms - 500) < 25), VelocityDetection())) == count


@pytest.mark.parametrize(("join_deg", "join_gap_ms", "count"), [(2, 20, 1), (0.5, 20, 2), (2, 0, 2)])
def test_flow_joins_across_a_jump_that_is_both_small_and_brief(join_deg, join_gap_ms, count):
    assert len(spans(jump(2), FlowDetection(join_deg=join_deg, join_gap_ms=join_gap_ms))) == count


@pytest.mark.parametrize(("deg", "count"), [(1.49, 1), (1.51, 2)])
def test_dispersion_is_the_widest_angle_and_not_a_sum_of_ranges(deg, count):
    time_ms = np.arange(0, 1001, 5)
    gaze = samples(time_ms, CENTRE + np.outer(time_ms > 500, np.full(2, deg * PX_PER_DEG / np.sqrt(2))))
    assert len(spans(gaze, UNCAPPED)) == count


def test_dispersion_cuts_a_long_look_at_its_limit():
    assert spans(jump(0), DispersionDetection()) == [(0, 220), (225, 445), (450, 670), (675, 895), (900, 1000)]


def test_flow_refuses_to_resample_days_of_gaze():
    with pytest.raises(BadInput, match="covers 29 hours, and the limit for this method is 27"):
        find(samples(np.arange(700_000) * 150, CENTRE), FlowDetection())


def test_dispersion_refuses_limits_that_no_fixation_can_meet():
    with pytest.raises(BadInput, match="cannot be shorter than the shortest"):
        DispersionDetection.checked({"min_ms": 300})
