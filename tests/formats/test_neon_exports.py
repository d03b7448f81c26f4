import re

import numpy as np
import pytest

from gazenote.schemas import DETECTION_PRESETS
from gazenote_extractor.discovery import find_recordings
from tests.formats import neon
from tests.formats.damage import check_damage
from tests.formats.neon import START_NS
from tests.formats.pupil import copy_of, drop_column, inspect, numbers_on_stills, read

FRAMES = [6, 46, 86]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    early = tmp_path_factory.mktemp("early") / "walk"
    neon.write_frames(early / "world.mp4", 0, 100)
    np.save(early / "world_timestamps.npy", 1 + np.arange(100) / 10)
    (early / "info.player.json").write_text("{}")
    neon.write_info(early / "info.neon.json", start_time=START_NS - 10**9)
    neon.write_fixation_table(early / "exports/000", of_cloud=False)
    neon.write_gaze_table(early / "exports/000/gaze_positions.csv", of_cloud=False)
    neon.write_events(early)
    return {
        "Pupil Cloud export": neon.write_timeseries(tmp_path_factory.mktemp("cloud") / "walk"),
        "Neon Player export": neon.write_timeseries(tmp_path_factory.mktemp("player") / "walk", of_cloud=False),
        "early": early,
    }


@pytest.fixture
def folder(whole, tmp_path):
    return copy_of(whole["Pupil Cloud export"], tmp_path)


@pytest.mark.parametrize("kind", ["Pupil Cloud export", "Neon Player export", "early"])
def test_the_timestamps_decide_the_frame_and_the_vendors_values_are_kept(whole, upload, kind):
    recording = read(whole[kind])
    table, source = recording.fixations, recording.source

    assert table.frames == numbers_on_stills(upload, whole[kind]) == FRAMES
    assert (table.vendor_ids, table.x_px, table.y_px) == (["11", "12", "13"], [80.5, 160, 240], [60.25, 120, 180])
    assert table.start_ms == pytest.approx([500, 4500, 8500], abs=0.001)
    assert (table.vendor_starts[1], table.vendor_ends[1]) == (
        str(START_NS + 4500 * 10**6),
        str(START_NS + 4700 * 10**6),
    )
    assert (recording.events[-1].name, recording.events[-1].vendor_time) == ("Küche", table.vendor_starts[1])
    assert (source.gaze.count, source.gaze.valid_count) == (124, 123)
    assert (source.vendor_id, recording.participant) == (neon.RECORDING_ID, "wearer-1")
    assert (source.camera.focal_px, source.camera.distortion) == ((888, 887), neon.DISTORTION) or kind == "early"
    assert inspect(whole[kind]).format == kind.replace("early", "Neon Player export")


def test_fixations_come_from_the_gazes_column_and_else_are_detected(folder):
    listed = read(folder)
    (folder / "fixations.csv").unlink()
    assert read(folder).fixations == listed.fixations

    drop_column(folder / "gaze.csv", "fixation id")
    neon.write_info(folder / "info.json", "Pupil Invisible")
    detected = read(folder)
    assert (detected.fixations.frames, detected.source.has_vendor_fixations) == (FRAMES, False)
    assert detected.source.vendor_detection == DETECTION_PRESETS["pupil-invisible"]


def test_an_unused_column_may_be_missing_and_a_needed_one_is_named(folder):
    for name, column in [("fixations.csv", "duration [ms]"), ("fixations.csv", "recording id"), ("gaze.csv", "worn")]:
        drop_column(folder / name, column)
    (folder / "info.json").unlink()
    assert read(folder).fixations.frames == FRAMES

    drop_column(folder / "fixations.csv", "fixation y [px]")
    [problem] = inspect(folder).problems
    assert problem.startswith("walk/fixations.csv, row 1: the header has no column fixation y [px].")


def test_a_table_with_semicolons_and_decimal_commas_gives_the_same(whole, tmp_path):
    folder = copy_of(whole["Neon Player export"], tmp_path)
    for table in folder.glob("*.csv"):
        text = table.read_text("utf-8").replace(",", ";").replace(".", ",").replace("\n", "\r\n")
        table.write_text(f"Walk\r\n\r\n{text}", "utf-8-sig")
    saved, clean = read(folder), read(whole["Neon Player export"])

    assert (saved.fixations, saved.events, saved.source) == (clean.fixations, clean.events, clean.source)


def test_rows_without_a_time_or_a_position_are_counted(folder):
    for name, cell in [("fixations.csv", ",80.5,"), ("gaze.csv", f",{neon.ns(500)},")]:
        (folder / name).write_text((folder / name).read_text().replace(cell, ",,"))
    recording = read(folder)

    assert (recording.fixations.frames, recording.source.gaze.count) == (FRAMES[1:], 123)
    assert [warning[:21] for warning in recording.warnings[:2]] == ["Left out 1 of the 3 f", "Left out 1 of 124 gaz"]


def test_nanoseconds_with_thousands_marks_keep_their_digits(folder):
    table, clean = folder / "fixations.csv", read(folder).fixations
    table.write_text(re.sub(r"\d{19}", lambda time: f'"{int(time[0]):,}"', table.read_text()))

    assert read(folder).fixations == clean


def test_times_that_a_spreadsheet_has_rounded_are_refused(folder):
    table = folder / "fixations.csv"
    table.write_text(re.sub(r"\d{19}", "1.76068E+18", table.read_text()))

    [problem] = inspect(folder).problems
    assert "fixations.csv, row 2: start timestamp [ns] is 1.76068E+18, which has lost its last digits" in problem


def test_a_table_of_another_recording_is_refused(folder):
    neon.write_fixation_table(folder, recording_id="another")

    assert "walk/fixations.csv, row 2: this row is of another recording" in inspect(folder).problems[0]


@pytest.mark.parametrize("column", ["fixation detected in reference image", "fixation status"])
def test_an_enrichment_is_refused_by_name(folder, upload, column):
    table = folder / "fixations.csv"
    table.write_text(table.read_text().replace("duration [ms]", column))

    assert upload(folder).only_error().startswith("walk/fixations.csv is from a Pupil Cloud enrichment")


def test_a_downloads_own_tables_are_no_recording_and_one_without_video_says_what_to_download(tmp_path, folder):
    next(folder.glob("*.mp4")).unlink()
    neon.write_table(tmp_path / "sections.csv", "section start time [ns],section end time [ns]", [(1, 2)])
    neon.write_fixation_table(tmp_path)
    inspection = inspect(tmp_path)

    assert (inspection.name, inspection.fixations.last.frame, inspection.gaze_count) == ("walk", 86, 124)
    assert 'Download "Timeseries Data + Scene Video"' in inspection.problems[0]


def test_an_eye_video_is_never_the_scene_video(folder):
    next(folder.glob("*.mp4")).rename(folder / "eye.mp4")

    assert not any(file.suffix == ".mp4" for file in find_recordings(folder)[0].files)


@pytest.mark.parametrize("kind", ["Pupil Cloud export", "Neon Player export", "early"])
def test_any_damage_gives_a_result_or_a_clear_error(whole, kind):
    check_damage(whole[kind], examples=10)
