import numpy as np
import pytest

from tests.extractor.pupil import TIMES_S, write_export, write_raw
from tests.extractor.uploads import played_frames
from tests.videos import write_numbered_video


def test_a_real_export_gives_the_right_values(shared, upload):
    uploaded = upload(shared / "recordings/pupil-player-gazeclassify")
    recording = uploaded.only_recording()
    table = uploaded.fixations(recording)
    first, last = ((table.vendor_ids[i], table.frames[i], table.x_px[i], table.y_px[i]) for i in (0, -1))

    assert (recording.frame_count, recording.width_px, recording.height_px) == (58, 1088, 1080)
    assert (len(table.frames), len(uploaded.gaze(recording)["time_ms"]), recording.warnings) == (10, 145, [])
    assert first == pytest.approx(("308", 5, 557.5, 454.0), abs=0.05)
    assert last == pytest.approx(("317", 54, 374.4, 465.9), abs=0.05)
    assert all(uploaded.extract(recording))


def test_the_frame_time_file_decides_and_the_raw_video_is_preferred(tmp_path, upload):
    write_export(write_raw(tmp_path / "P01") / "exports/000")
    uploaded = upload(tmp_path / "P01")
    recording = uploaded.only_recording()
    table = uploaded.fixations(recording)

    assert (recording.name, recording.videos[0].path) == ("P01", "P01/world.mp4")
    assert recording.warnings == ["Gaze is lost in 1 of 3 samples."]
    assert table.frames == uploaded.numbers_on_stills(recording) == [31, 95]
    assert table.start_ms + table.end_ms == pytest.approx([3000, 9400, 3200, 9600])
    assert (table.x_px, table.y_px) == ([80, 160], [60, 216])
    assert (table.vendor_starts, table.vendor_ends) == (["-0.2500", "6.1500"], ["-0.0500", "6.3500"])
    assert played_frames(uploaded.playback(recording)) == [(n, pytest.approx(n * 100)) for n in range(101)]


def test_a_copied_stream_plays_on_the_vendors_clock_too(tmp_path, upload):
    write_export(write_raw(tmp_path) / "exports/000", with_video=False)
    write_numbered_video(tmp_path / "world.mp4", np.arange(101) * 80, container_options={"movflags": "+faststart"})
    uploaded = upload(tmp_path)
    recording = uploaded.only_recording()

    assert not recording.plays_as_is
    assert played_frames(uploaded.playback(recording)) == [(n, pytest.approx(n * 100)) for n in range(101)]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda raw: (raw / "world.mp4").unlink(),
        lambda raw: (raw / "world.mp4").write_bytes(b"never closed"),
        lambda raw: (raw / "world_timestamps.npy").unlink(),
        lambda raw: (raw / "world_001.mp4").write_bytes(b"a second part"),
    ],
    ids=["missing", "broken", "no times", "in parts"],
)
def test_the_trimmed_video_is_used_where_the_raw_one_cannot_be(tmp_path, upload, spoil):
    write_export(write_raw(tmp_path / "P01") / "exports/000")
    spoil(tmp_path / "P01")
    uploaded = upload(tmp_path / "P01")
    recording = uploaded.only_recording()

    assert (recording.name, recording.videos[0].path) == ("P01", "P01/exports/000/world.mp4")
    assert uploaded.fixations(recording).frames == [11, 75]
    assert uploaded.numbers_on_stills(recording) == [31, 95]


def test_the_newest_export_with_fixations_is_read(tmp_path, upload):
    write_raw(tmp_path)
    for name, fixations in {"009": [(1, 1, 99, 0, 0)], "010": [(2, 1, 99, 0, 0)], "011": [], "012": None}.items():
        write_export(tmp_path / "exports" / name, fixations, with_video=False)
    uploaded = upload(tmp_path)

    assert uploaded.fixations(uploaded.only_recording()).vendor_ids == ["2"]


@pytest.mark.parametrize("time_column", ["gaze_timestamp", "world_timestamp"])
def test_gaze_is_sorted_and_lost_gaze_is_missing_not_a_corner(tmp_path, upload, time_column):
    samples = write_export(write_raw(tmp_path) / "exports/000") / "gaze_positions.csv"
    samples.write_text(samples.read_text().replace("gaze_timestamp", time_column))
    uploaded = upload(tmp_path)

    np.testing.assert_equal(
        uploaded.gaze(uploaded.only_recording()),
        {
            "time_ms": [3000, 3500, 4000],
            "x_px": [80, np.nan, 400],
            "y_px": [60, np.nan, 120],
            "confidence": [1, 0, 0.9],
        },
    )


def test_faulty_gaze_samples_cost_only_themselves(tmp_path, upload):
    export = write_export(tmp_path / "P01")
    (export / "gaze_positions.csv").write_text("gaze_timestamp,confidence,norm_pos_x,norm_pos_y\nsoon,1,0,0\n")

    [warning] = upload(export).only_recording().warnings
    assert "P01/gaze_positions.csv, row 2: gaze_timestamp is 'soon'" in warning


@pytest.mark.parametrize(("count", "frames"), [(60, [31, None]), (120, [31, 95])])
def test_unequal_counts_of_frames_and_times_are_paired_from_the_start(tmp_path, upload, count, frames):
    write_export(write_raw(tmp_path, TIMES_S[0] + np.arange(count) / 10) / "exports/000")
    uploaded = upload(tmp_path)
    recording = uploaded.only_recording()

    assert uploaded.numbers_on_stills(recording) == frames
    assert f"has {count} times" in recording.warnings[0]
    assert len(played_frames(uploaded.playback(recording))) == min(count, 101)


@pytest.mark.parametrize(
    ("times", "cause"),
    [
        (TIMES_S[::-1], "time runs backwards at frame 1"),
        (np.array([]), "holds no frame times"),
        (np.array([0.0, np.nan]), "does not hold one time"),
        (np.array([{"not": "a time"}]), "is damaged or is not a NumPy file"),
    ],
)
def test_faulty_frame_times_are_refused(tmp_path, upload, times, cause):
    write_export(write_raw(tmp_path / "P01", times) / "exports/000")
    error = upload(tmp_path / "P01").only_error()

    assert error.startswith("P01/world_timestamps.npy")
    assert cause in error


@pytest.mark.parametrize("name", ["world.mp4", "world_timestamps.csv"])
def test_a_missing_file_is_named(tmp_path, upload, name):
    export = write_export(tmp_path / "P01/exports/000")
    (export / name).unlink()

    assert f"There is no {name} in P01/exports/000" in upload(tmp_path / "P01").only_error()


def test_an_export_with_only_gaze_is_detected_and_keeps_its_annotations(tmp_path, upload):
    export = write_export(tmp_path / "P01", fixations=None)
    rows = "".join(f"{-0.25 + n / 200},1.0,0.25,0.75\n" for n in range(41))
    (export / "gaze_positions.csv").write_text(f"gaze_timestamp,confidence,norm_pos_x,norm_pos_y\n{rows}")
    (export / "annotations.csv").write_text("index,timestamp,label,duration\n30,-0.250,shelf,0.0\n")
    uploaded = upload(export)
    recording = uploaded.only_recording()

    assert (uploaded.numbers_on_stills(recording), recording.source.has_vendor_fixations) == ([31], False)
    assert [(event.name, event.time_ms, event.vendor_time) for event in recording.events] == [("shelf", 1000, "-0.250")]


def test_a_fixation_of_negative_duration_is_counted_and_left_out(tmp_path, upload):
    export = write_export(tmp_path / "P01", [(7, 3.0, -200, 0.5, 0.5), (8, 9.4, 200, 0.5, 0.1)])

    assert upload(export).only_recording().warnings[0].startswith("Left out 1 of the 2 fixations in P01/fixations.csv")
