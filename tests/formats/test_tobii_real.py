"""Real recordings, against values that were worked out from their files by other means."""

import numpy as np
import pytest

from gazenote_extractor.discovery import find_recordings
from tests.formats.looks import inspect, read


@pytest.mark.parametrize(
    ("clip", "first_s", "counts", "line", "time_s", "frame", "position"),
    [
        ("9887ed14", 0.1972, (130, 270, 270), 150, 3.002232, 70, (833.6, 398.2)),
        ("9da40fd4", 0.0432, (157, 295, 295), 128, 3.008683, 74, (974.4, 711.9)),
        ("ae93ec25", 0.1628, (148, 356, 336), 151, 3.007997, 71, (816.0, 655.9)),
    ],
)
def test_a_glasses_3_clip_is_on_its_videos_own_clock(shared, clip, first_s, counts, line, time_s, frame, position):
    recording = read(shared / f"recordings/tobii-g3-clip-{clip}")
    footage, gaze, source = recording.footage, recording.gaze, recording.source
    time_ms = gaze.time_ms[line - 1 : line]

    assert (len(footage.time_ms), source.gaze.count, source.gaze.valid_count) == counts
    assert footage.size_px == (1920, 1080)
    assert float(source.clock.zero) == pytest.approx(first_s, abs=5e-5)
    assert float(source.clock.zero) + time_ms[0] / 1000 == pytest.approx(time_s, abs=1e-8)
    assert footage.frames_of(time_ms, time_ms).tolist() == [frame]
    assert abs(footage.time_ms[frame] - time_ms[0]) < 0.2
    assert np.abs(footage.time_ms - 1000 * time_s).argmin() == 75  # if the first frame were taken as time 0
    assert (gaze.x_px[line - 1], gaze.y_px[line - 1]) == pytest.approx(position, abs=0.05)
    assert not source.has_vendor_fixations


def test_the_oddities_of_the_glasses_3_clips_are_counted(shared):
    early, gappy, late = (
        inspect(shared / f"recordings/tobii-g3-clip-{clip}").gaze for clip in ("9887ed14", "9da40fd4", "ae93ec25")
    )

    assert early.before_video_count == 10
    assert gappy.longest_gap_ms == pytest.approx(240, abs=5)
    assert (late.after_video_count, late.outside_picture_count) == (53, 1)


def test_the_clips_in_one_folder_each_find_their_video(shared, tmp_path):
    for path in shared.glob("recordings/tobii-g3-clip-*/*"):
        (tmp_path / path.name).symlink_to(path)
    found = find_recordings(tmp_path)

    assert [{path.stem for path in one.files} for one in found] == [{one.name} for one in found]
    assert [len(one.files) for one in found] == [2, 2, 2]


def test_glasses_3_gaze_and_events_without_a_video(shared):
    report = inspect(shared / "recordings/tobii-g3-raw-eyedentify")

    assert (report.gaze.count, report.gaze.valid_count, report.gaze.outside_picture_count) == (6547, 6135, 407)
    assert (report.gaze.first_ms, report.gaze.last_ms, report.clock.zero) == (6.684, 65585.314, "0")
    assert report.events == {"syncport out 1": 9, "syncport out 0": 9}
    assert [problem[:26] for problem in report.problems] == ["There is no scenevideo.mp4"]


def test_what_a_lone_recording_g3_states(shared):
    folder = shared / "recordings/tobii-g3-metadata-glasses3"
    report = inspect(folder)

    assert report.facts == {
        "stated_width_px": 1920,
        "stated_height_px": 1080,
        "stated_duration_s": 30.0,
        "stated_gaze_count": 1497,
        "stated_valid_gaze_count": 1358,
    }
    assert [problem.split()[3] for problem in report.problems] == ["scenevideo.mp4", "gazedata.gz"]
    assert find_recordings(folder)[0].reader.camera().focal_px == pytest.approx((910.757, 910.158), abs=0.001)


def test_a_glasses_2_card_without_its_video(shared):
    report = inspect(shared / "recordings/tobii-g2-glassesviewer")
    facts, gaze = report.facts, report.gaze

    assert (report.name, report.format, report.vendor_id) == ("Recording011", "Tobii Glasses 2", "gzz7stc")
    assert (facts["line_count"], facts["video_sync_count"]) == (17221, 44)
    assert (gaze.count, gaze.valid_count) == (facts["stated_gaze_count"], facts["stated_valid_gaze_count"])
    assert (gaze.count, gaze.valid_count, gaze.before_video_count) == (1424, 1331, 26)
    assert (report.clock.unit, report.clock.zero) == ("µs", "485478112")
    assert [problem[:26] for problem in report.problems] == ["There is no fullstream.mp4"]
