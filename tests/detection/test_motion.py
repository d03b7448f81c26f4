from dataclasses import replace
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from gazenote.schemas import DispersionDetection, FlowDetection, VelocityDetection
from gazenote_extractor.detection import detect
from gazenote_extractor.detection.motion import Motion, measure_motion
from tests.detection.scenes import SIZE_PX, film, footage_of, looks, samples, turning_head, view
from tests.videos import draw_numbered_frame

SMALL_PX = (320, 240)
TIMES_MS = np.arange(8) * 40.0
STEP_PX = np.array([6, -3])
MJPEG = {"codec": "mjpeg", "pixel_format": "yuvj422p"}
TRUTH = looks([400, 900, 300, 500], [(700, 600), (950, 500), (700, 750), (900, 700)])


def panning(number, size_px=SMALL_PX):
    return view(size_px, STEP_PX * number)


def shifts(*parts, at=(160, 120)):
    return measure_motion(footage_of(*parts)).warps @ (*at, 1)


@pytest.mark.parametrize(
    ("name", "size_px", "options"),
    [
        ("b-frames.mp4", (640, 360), {}),
        ("jpeg.mp4", (650, 490), MJPEG),
        ("part-2.avi", SMALL_PX, {"codec": "mpeg4", "time_base": Fraction(1, 25)}),
        ("10-bit.mp4", SMALL_PX, {"pixel_format": "yuv420p10le"}),
        ("on-its-side.mp4", (240, 320), {"rotation": 90}),
        ("upside-down.mp4", SMALL_PX, {"rotation": 180}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_measures_a_pan_in_the_pixels_of_the_picture_as_shown(tmp_path, name, size_px, options):
    part = film(tmp_path / name, lambda number: panning(number, size_px), TIMES_MS, size_px, **options)
    np.testing.assert_allclose(shifts(part), [(0, 0), *[STEP_PX] * 7], atol=0.4)


def test_measures_a_turn_of_300_degrees_a_second(tmp_path):
    part = film(tmp_path / "v.mp4", lambda number: view(SMALL_PX, (36 * number - 130, 0)), TIMES_MS)
    np.testing.assert_allclose(shifts(part)[1:], [(36, 0)] * 7, atol=1)


def test_roll_and_walking_move_each_place_its_own_way(tmp_path):
    part = film(tmp_path / "v.mp4", lambda number: view(SMALL_PX, roll_deg=2 * number, zoom=1.02**number), TIMES_MS)
    np.testing.assert_allclose(shifts(part, at=(260, 120))[1:], [(1.94, -3.56)] * 7, atol=0.3)
    np.testing.assert_allclose(shifts(part), 0, atol=0.3)


def with_a_moving_object(background, number):
    background[70:170, 20 + 5 * number : 120 + 5 * number] = view((100, 100), zoom=4)
    return background


@pytest.mark.parametrize(
    "draw",
    [
        lambda number: np.full((240, 320, 3), 128, np.uint8),
        lambda number: np.random.default_rng(number).integers(0, 255, (240, 320, 3), np.uint8),
        lambda number: draw_numbered_frame(number * 37 + 95),
        lambda number: with_a_moving_object(view(SMALL_PX), number),
        lambda number: with_a_moving_object(np.full((240, 320, 3), 128, np.uint8), number),
        lambda number: view(SMALL_PX) if number % 2 else np.full((240, 320, 3), 128, np.uint8),
        lambda number: view(SMALL_PX, roll_deg=100 * number),
        lambda number: cv2.convertScaleAbs(view(SMALL_PX), alpha=1 - 0.05 * number),
    ],
    ids=["grey", "noise", "text", "object", "object on grey", "grey frames", "cuts", "exposure"],
)
def test_a_picture_that_changes_without_moving_has_no_motion(tmp_path, draw):
    np.testing.assert_allclose(shifts(film(tmp_path / "v.mp4", draw, TIMES_MS)), 0, atol=0.4)


@pytest.mark.parametrize("size_px", [(2, 2), (16, 16), (1200, 2)])
def test_a_tiny_picture_has_no_motion(tmp_path, size_px):
    assert not shifts(film(tmp_path / "v.mp4", lambda number: panning(number, size_px), TIMES_MS, size_px)).any()


def test_no_motion_crosses_a_gap_or_the_end_of_a_part(tmp_path):
    first = film(tmp_path / "1.mp4", panning, np.array([0.0, 40, 2000, 2040]))
    second = film(tmp_path / "2.mp4", lambda number: panning(number + 4), np.array([2080.0, 2120]))
    third = film(tmp_path / "3.mp4", panning, np.array([9000.0]))
    np.testing.assert_allclose(shifts(first, second, third)[:, 0], [0, 6, 0, 6, 0, 6, 0], atol=0.3)


def test_motion_carries_on_through_a_frame_that_cannot_be_decoded(tmp_path):
    part = film(tmp_path / "v.mp4", panning, TIMES_MS, **MJPEG)
    with av.open(part.video.path) as container:
        packet = list(container.demux())[4]
    with part.video.path.open("r+b") as file:
        file.seek(packet.pos)
        file.write(bytes(packet.size))
    np.testing.assert_allclose(shifts(part)[1:], [STEP_PX] * 7, atol=0.3)


@pytest.fixture(scope="module")
def turning(tmp_path_factory):
    footage, gaze = turning_head(tmp_path_factory.mktemp("turning") / "v.mp4", TRUTH, 120, SMALL_PX)
    return gaze, Motion.from_bytes(measure_motion(footage).to_bytes())


@pytest.mark.parametrize(
    "detection",
    [VelocityDetection(follow_head=True), DispersionDetection(max_ms=None), FlowDetection(max_px_per_s=240)],
    ids=lambda detection: detection.method,
)
def test_a_look_held_through_a_turn_of_the_head_is_one_fixation(turning, detection):
    gaze, motion = turning
    found = detect(gaze, SMALL_PX, None, detection, motion)
    np.testing.assert_allclose([found.start_ms, found.end_ms], [TRUTH.start_ms, TRUTH.end_ms], atol=20)

    unfollowed = detect(gaze, SMALL_PX, None, detection.model_copy(update={"follow_head": False}), motion)
    assert (unfollowed.end_ms - unfollowed.start_ms).sum() < 0.8 * (TRUTH.end_ms - TRUTH.start_ms).sum()


def steady_motion(warp, seconds):
    frame_ms = np.arange(0, 1000 * seconds + 1, 40.0)
    return Motion(frame_ms, np.tile(warp, (len(frame_ms), 1, 1)))


def test_the_pictures_speed_raises_flows_threshold():
    gaze, motion = samples(np.arange(0, 1001, 5), (800, 600)), steady_motion([(0, 0, 80), (0, 0, 0)], 1)
    counts = [len(detect(gaze, SIZE_PX, None, FlowDetection(motion_gain=gain), motion).x_px) for gain in (0.39, 0.41)]
    assert counts == [0, 1]  # 2,000 px/s against 1,200 and the share


def test_following_the_head_uses_the_motion_where_the_gaze_is():
    motion, time_ms = steady_motion([(0, 0, 0), (0.01, 0, -8)], 1), np.arange(0, 1001, 5)
    gaze = samples(time_ms, np.column_stack([np.full(201, 1400), 500 + 0.15 * time_ms]))
    detection = DispersionDetection(max_ms=None)
    assert len(detect(gaze, SIZE_PX, None, detection, motion).x_px) == 1
    assert len(detect(replace(gaze, x_px=gaze.x_px - 600), SIZE_PX, None, detection, motion).x_px) > 4


def test_angles_stay_right_after_the_wearer_has_turned_round_many_times():
    motion, time_ms = steady_motion([(0, 0, 40), (0, 0, 0)], 60), np.arange(0, 60_000, 5)
    gaze = samples(time_ms, np.column_stack([600 + time_ms % 400, np.full(len(time_ms), 600)]))
    found = detect(gaze, SIZE_PX, None, DispersionDetection(max_ms=None), motion)
    np.testing.assert_array_equal(found.start_ms, np.arange(0, 60_000, 400))
