import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazenote.errors import BadInput
from gazenote.extraction import Camera
from gazenote_extractor.detection.lens import Lens, checked_camera, degrees_between

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

WIDE = Camera(
    width_px=1600,
    height_px=1200,
    focal_px=(890, 880),
    centre_px=(810, 590),
    distortion=[-0.13, 0.11, 0, 0, 0.001, 0.17, 0.05, 0.025],
)
FISHEYE = WIDE.model_copy(update={"lens": "fisheye", "distortion": [-0.05, 0.02, -0.01, 0.001]})
RAYS = np.array([(0, 0, 1), (0.1, 0, 1), (-0.9, 0.6, 1), (1.2, -0.8, 1), (0, 0.7, 1)], float)


def degrees(lens, px, other_px):
    return degrees_between(*(lens.directions(np.array([point], float)) for point in (px, other_px)))[0]


@pytest.mark.parametrize(("camera", "model"), [(WIDE, cv2), (FISHEYE, cv2.fisheye)], ids=["radial", "fisheye"])
@pytest.mark.parametrize("scale", [1, 0.4])
def test_directions_undo_opencvs_projection_at_any_video_size(camera, model, scale):
    matrix = np.array([[890, 0, 810], [0, 880, 590], [0, 0, 1]], float)
    px, _ = model.projectPoints(RAYS[:, None], np.zeros(3), np.zeros(3), matrix, np.array(camera.distortion))
    directions = Lens.of(camera, (round(1600 * scale), round(1200 * scale))).directions(px[:, 0] * scale)
    assert degrees_between(directions, RAYS / np.linalg.norm(RAYS, axis=1, keepdims=True)).max() < 0.01


def test_a_video_on_its_side_keeps_its_angles():
    upright, turned = Lens.of(WIDE, (1600, 1200)), Lens.of(WIDE, (1200, 1600))
    assert degrees(turned, (600, 800), (600, 1100)) == pytest.approx(degrees(upright, (800, 600), (1100, 600)))


def test_without_a_camera_the_longer_side_is_90_degrees():
    assert degrees(Lens.of(None, (480, 640)), (240, 0), (240, 640)) == pytest.approx(90)


def test_angles_keep_growing_where_the_calibration_turns_back():
    lens = Lens.of(WIDE.model_copy(update={"distortion": [-0.2]}), (1600, 1200))
    angles = [degrees(lens, (810, 590), (x_px, 590)) for x_px in range(900, 2500, 100)]
    assert 4 < np.diff(angles).min() < np.diff(angles).max() < 15


@pytest.mark.parametrize(
    "damage",
    [
        {"focal_px": (0, 0)},
        {"focal_px": (np.nan, 880)},
        {"focal_px": (-890, -880)},
        {"focal_px": (1e30, 1e30)},
        {"focal_px": (890, 8)},
        {"centre_px": (np.inf, 590)},
        {"centre_px": (0, 0)},
        {"width_px": 0},
        {"distortion": [0, 0, np.nan]},
        {"distortion": [1e300]},
        {"distortion": [-40]},
    ],
    ids=str,
)
def test_a_damaged_calibration_is_refused_and_not_used(damage):
    camera = WIDE.model_copy(update=damage)
    with pytest.raises(BadInput, match="values that no lens has"):
        checked_camera(camera)
    assert degrees(Lens.of(camera, (1600, 1200)), (0, 600), (1600, 600)) == pytest.approx(90)


@settings(max_examples=60)
@given(st.lists(st.floats() | st.floats(-1, 1), max_size=14), st.floats() | st.floats(300, 3000), st.booleans())
def test_any_calibration_gives_a_believable_angle(distortion, focal_px, is_fisheye):
    camera = (FISHEYE if is_fisheye else WIDE).model_copy(
        update={"distortion": distortion, "focal_px": (focal_px,) * 2}
    )
    assert 0.1 < degrees(Lens.of(camera, (1600, 1200)), (1000, 600), (1020, 600)) < 12
