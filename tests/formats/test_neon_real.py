"""The right values of real Neon and Pupil Cloud recordings."""

import numpy as np
import pytest

from gazenote_extractor.discovery import find_recordings
from tests.formats.pupil import inspect, place_of


@pytest.mark.parametrize(
    ("name", "frame_counts", "counts", "first", "last"),
    [
        ("neon-native-fixations", [292], (23, 22, 1788), (29, 719.7, 641.3), (287, 961.7, 618.9)),
        ("neon-native-multipart-fixations", [142, 244, 542], (61, 60, 4200), (38, 892.1, 581.0), (922, 912.4, 498.3)),
    ],
)
def test_fixations_from_the_phone_are_reported_without_the_video(shared, name, frame_counts, counts, first, last):
    found = inspect(shared / "recordings" / name)

    assert (found.format, found.frame_time_counts) == ("Neon recording", frame_counts)
    assert (found.fixations.count, found.facts["saccade_count"], found.gaze_count) == counts
    assert (place_of(found.fixations.first), place_of(found.fixations.last)) == (first, last)
    assert found.problems[0].startswith(f"There is no Neon Scene Camera v1 ps1.mp4 in {name}.")


@pytest.mark.parametrize("name", ["neon-native-fixations", "neon-native-multipart-fixations"])
def test_the_wearers_offset_puts_the_fixations_on_their_gaze(shared, name):
    [found] = find_recordings(shared / "recordings" / name)
    fixations, gaze, offset = found.reader.fixations(), found.reader.gaze(), found.reader.fixation_offset()
    is_inside = (fixations.start_ms[:, None] <= gaze.time_ms) & (gaze.time_ms <= fixations.end_ms[:, None])
    is_inside &= ~np.isnan(gaze.x)
    has_gaze = is_inside.any(axis=1)
    means = np.array([(gaze.x[inside].mean(), gaze.y[inside].mean()) for inside in is_inside[has_gaze]])
    corrected = np.column_stack([fixations.x + offset.x_px, fixations.y + offset.y_px])[has_gaze]

    assert np.median(np.abs(corrected - means), axis=0).max() < 1 < min(offset.x_px, offset.y_px)


def test_a_recording_with_one_of_three_videos(shared):
    [found] = find_recordings(shared / "recordings/neon-native-multipart")
    reader = found.reader
    parts, gaze = reader.video_parts(), reader.gaze()
    frame_ms = parts[0].frame_times.time_ms
    inspection = inspect(found.root)
    video = inspection.video

    assert inspection.can_import
    assert (video.frame_count, video.width_px, video.height_px) == (144, 1600, 1200)
    assert (inspection.frame_time_counts, inspection.gaze_count) == ([144, 318, 350], 2659)
    assert ((frame_ms[0] <= gaze.time_ms) & (gaze.time_ms <= frame_ms[-1])).sum() == 631
    assert np.abs(frame_ms - gaze.time_ms[0]).argmin() == 32
    assert (gaze.x[0], gaze.y[0]) == pytest.approx((822.7, 896.8), abs=0.05)
    assert inspection.warnings[0].startswith("Left out 2 of the video's 3 parts.")
    assert reader.camera().focal_px == pytest.approx((889.7, 889.5), abs=0.05)


def test_fixations_that_are_only_a_column_of_the_gaze(shared):
    [found] = find_recordings(shared / "recordings/pupil-cloud-invisible-trampoline")
    inspection = inspect(found.root)
    first, last = inspection.fixations.first, inspection.fixations.last
    time_ms = found.reader.gaze().time_ms

    assert (inspection.gaze_count, inspection.fixations.count, inspection.facts["blink_count"]) == (5338, 50, 32)
    assert (first.fixation_id, place_of(first)) == ("1", (None, 513.8, 598.4))
    assert (last.fixation_id, place_of(last)) == ("50", (None, 575.3, 996.9))
    assert [((one.start_ms <= time_ms) & (time_ms <= one.end_ms)).sum() for one in (first, last)] == [48, 66]
    assert (inspection.clock.zero, inspection.vendor_id[:8]) == ("1629390345036471431", "afd3e1e3")
