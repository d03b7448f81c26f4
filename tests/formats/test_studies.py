"""Folders in which several vendors' files, notes and incomplete recordings lie together."""

import shutil
from pathlib import PurePath

import av.logging
import pytest

from gazenote.vendor_files import is_wanted
from tests.extractor.pupil import write_export
from tests.formats.looks import inspect_all, write_video
from tests.formats.neon import write_native, write_timeseries
from tests.formats.smi import VIDEO, write_event_statistics
from tests.formats.tobii import g3_gaze, pro_lab_rows, write_g3, write_lines, write_table

PRO_LAB = "Tobii Pro Lab export"


@pytest.fixture
def study(tmp_path):
    (tmp_path / "study").mkdir()
    return tmp_path / "study"


def outcomes(study):
    return {name: one.format if one.can_import else one.problems[0] for name, one in inspect_all(study).items()}


def test_vendors_share_a_folder_and_notes_are_no_export(study, upload):
    for number, name in enumerate(["walk.mp4", "Recording1.mp4", VIDEO]):
        write_video(study / name, first_number=100 * number)
    write_lines(study / "walk.tsv", g3_gaze())
    write_table(study / "export.tsv", pro_lab_rows())
    write_event_statistics(study)
    (study / "notes.txt").write_text("We exported Recording timestamp, Gaze point X and Event Start Trial Time.")
    expected = {"walk": "Tobii Glasses 3", "Recording1": PRO_LAB, PurePath(VIDEO).stem: "SMI BeGaze export"}

    assert outcomes(study) == expected
    assert {recording.name: recording.format for recording in upload(study).scan().recordings} == expected


def test_a_video_goes_to_one_format_only(study):
    write_lines(write_video(study / "walk.mp4").with_suffix(".tsv"), g3_gaze())
    write_table(study / "export.tsv", pro_lab_rows())
    [only] = inspect_all(study).values()

    assert only.format == "Tobii Glasses 3"
    assert "Left out “Recording1” of study/export.tsv" in " ".join(only.warnings)


def test_an_export_neither_takes_another_trackers_video_nor_vanishes_above_it(study):
    write_native(study / "P01")
    write_table(study / "export.tsv", pro_lab_rows("P01"))
    found = outcomes(study)

    assert found.pop("P01") == "Neon recording"
    assert found.pop(f"P01 ({PRO_LAB})").startswith("There is no video for the recording “P01”")
    assert not found


def test_a_recording_without_its_video_is_reported_above_a_whole_one(study):
    write_native(study / "P01")
    shutil.copytree(study / "P01", study / "again")
    for video in (study / "P01").glob("*.mp4"):
        video.unlink()
    (study / "again").rename(study / "P01/again")

    assert {name: one.can_import for name, one in inspect_all(study).items()} == {"P01": False, "again": True}


def test_reading_neon_leaves_ffmpeg_quiet_for_the_other_recordings(study):
    write_native(study)
    inspect_all(study)

    assert av.logging.get_level() is None


def test_gazenotes_export_hides_no_recording(study):
    write_g3(study / "Recording1")
    write_table(study / "export.tsv", pro_lab_rows())
    (study / "fixations.csv").write_text("recording,fixation_id,start_ms,end_ms,x_px,y_px,suggested_aoi\n")

    assert outcomes(study) == {"Recording1": PRO_LAB}


def test_unknown_and_unreadable_tables_are_reported_but_other_videos_are_not(study):
    write_timeseries(study / "good")
    for table in shutil.copytree(study / "good", study / "renamed").glob("*.csv"):
        table.rename(table.with_stem(f"my {table.stem}"))
    for table in shutil.copytree(study / "good", study / "wide").glob("*.csv"):
        table.write_bytes(table.read_text().encode("utf-16"))
    write_video(study / "stimuli/film.mp4")
    found = outcomes(study)

    assert list(found) == ["good", "renamed", "wide"]
    assert "under the names that its software gave them" in found["renamed"]
    assert "is not UTF-8 text" in found["wide"]


def test_exports_that_may_be_of_other_recordings_are_named(study):
    write_export(study / "exports/101", with_video=False)
    write_export(study / "exports/102")
    [only] = inspect_all(study).values()

    assert "Left out 1 of Player's exports, such as study/exports/101." in " ".join(only.warnings)


@pytest.mark.parametrize("name", ["P01_eye0.mp4", "eye.MP4", "Left Eye.avi", "P01 eyesstream.mp4", "2_PI left v1.mp4"])
def test_a_renamed_eye_video_is_not_uploaded(name):
    assert not is_wanted(PurePath(name))


@pytest.mark.parametrize("name", ["eye tracking.mp4", "eye10.mp4", "bullseye1.mp4", "P01_eye0.tsv"])
def test_other_names_with_eye_are_uploaded(name):
    assert is_wanted(PurePath(name))
