import numpy as np
import pytest

from gazenote.schemas.detection import DETECTION_PRESETS
from tests.detection.agreement import INVISIBLE_PX, NEON_PX, compare, compare_with_vendor, gaze_drift_px
from tests.detection.scenes import looks


def test_agreement_counts_only_fixations_that_mostly_overlap():
    truth, found = looks([100, 100, 100], [(0, 0)] * 3), looks([100, 240], [(3, 4), (0, 0)])
    agreement = compare(truth, found, np.arange(5, 420, 10))
    assert (agreement.f1, agreement.position_px, agreement.edge_ms) == (0.4, 5, 0)
    assert agreement.kappa == pytest.approx(20 / 27)


@pytest.mark.parametrize(
    ("name", "size_px", "preset", "kappa", "f1"),
    [
        ("neon-native-fixations", NEON_PX, "neon", 0.72, 0.8),
        ("neon-native-multipart-fixations", NEON_PX, "neon", 0.54, 0.42),
        ("pupil-cloud-invisible-trampoline", INVISIBLE_PX, "pupil-invisible", 0.59, 0.62),
        ("pupil-player-gazeclassify", INVISIBLE_PX, "pupil-core", 0.7, 0.9),
    ],
)
def test_agreement_with_the_vendors_fixations_stays_near_what_is_documented(shared, name, size_px, preset, kappa, f1):
    agreement = compare_with_vendor(shared / "recordings" / name, size_px, DETECTION_PRESETS[preset])
    assert agreement.kappa > kappa
    assert agreement.f1 > f1
    assert agreement.position_px < 4


def test_the_measured_motion_explains_much_of_a_real_wearers_slow_gaze(shared):
    plain_px, followed_px = gaze_drift_px(shared / "recordings" / "tobii-g3-clip-ae93ec25")
    assert followed_px < 0.7 * plain_px
