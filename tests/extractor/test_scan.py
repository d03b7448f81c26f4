import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid5

import pytest

from gazenote.errors import BadInput
from gazenote.schemas import MAX_FIXATIONS
from gazenote.vendor_files import is_wanted
from gazenote_extractor.discovery import find_recordings, sharing_files
from tests.extractor.pupil import write_export, write_raw
from tests.extractor.uploads import files_under
from tests.videos import write_plain_recording

HEADER = "fixation_id,start_ms,end_ms,x_px,y_px\n"
CLOUD_TABLE = (
    "section id,recording id,fixation id,start timestamp [ns],end timestamp [ns],duration [ms],"
    "fixation x [px],fixation y [px]\ns,r,1,1700000000000000000,1700000000200000000,200,10,10\n"
)


def plain(folder, table=None):
    write_plain_recording(folder, range(0, 400, 40), [(1, 0, 100, 10, 20)])
    if table is not None:
        (folder / "fixations.csv").write_text(table)
    return folder


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    study = tmp_path_factory.mktemp("data") / "study"
    plain(study / "day 1/walk")
    (study / "day 1/walk/._video.mp4").write_text("macOS's notes")
    (study / "day 1/walk/original").mkdir()
    (study / "day 1/walk/original/recording.g3").write_text("{}")
    plain(study / "__MACOSX/walk")
    (plain(study / "day 1/no table") / "fixations.csv").unlink()
    (plain(study / "no video") / "video.mp4").unlink()
    plain(study / "cloud", CLOUD_TABLE)
    write_export(write_raw(study / "P01/000") / "exports/000", [(1, 3, 99, 0.5, 0.5)])
    write_export(study / "P01/000/exports/001")
    write_export(study / "P02/000/exports/000")
    write_raw(study / "never exported")
    (study / "fixations.csv").write_text(f"recording,{HEADER}walk,1,0,100,10,20\n")
    return study


def test_every_recording_is_found_once_and_a_bad_one_stops_no_other(study, upload):
    uploaded = upload(study)
    scan = uploaded.scan()
    errors = {unreadable.name: unreadable.error for unreadable in scan.unreadable}

    assert [recording.name for recording in scan.recordings] == ["P01/000", "P02/000", "walk"]
    assert scan.recordings[2].id == uuid5(uploaded.keys.upload_id, "study/day 1/walk")
    assert list(errors) == ["cloud", "never exported", "no table", "no video"]
    assert errors["cloud"].startswith("There is no world_timestamps.csv in study/cloud")
    assert "gaze.pldata" in errors["never exported"]
    assert errors["no table"].startswith("There is no fixation table in study/day 1/no table.")
    assert errors["no video"].startswith("There is no video in study/no video.")
    assert uploaded.scan() == scan


def test_the_files_that_a_client_chooses_are_scanned_as_the_same_recording(study, upload):
    whole = {recording.name: recording.fingerprint for recording in upload(study).scan().recordings}
    for found in find_recordings(study):
        assert all(map(is_wanted, found.files))
        uploaded = upload({f"{found.root.name}/{file.relative_to(found.root)}": file for file in found.files})
        if found.name in whole:
            assert uploaded.only_recording().fingerprint == whole[found.name]
        elif found.name == "no table":
            with pytest.raises(BadInput, match=r"no table/video\.mp4 has no fixations or gaze beside it"):
                uploaded.scan()
        else:
            assert found.name in uploaded.only_error()


@pytest.mark.parametrize(
    ("path", "export"),
    [("", "001"), ("world.mp4", "001"), ("exports", "001"), ("exports/000", "000"), ("exports/000/world.mp4", "000")],
)
def test_a_path_inside_a_recording_finds_that_recording(study, path, export):
    root = study / "P01/000"
    [found] = find_recordings(root / path)

    assert (found.name, found.root) == ("000", root)
    assert {str(file.relative_to(root)) for file in found.files} == {
        f"exports/{export}/fixations.csv",
        f"exports/{export}/gaze_positions.csv",
        "info.player.json",
        "world.mp4",
        "world_timestamps.npy",
    }


def test_the_current_folder_has_its_own_name_and_a_loop_of_links_ends(tmp_path, monkeypatch):
    (plain(tmp_path / "walk") / "again").symlink_to(tmp_path / "walk")
    monkeypatch.chdir(tmp_path / "walk")

    assert [found.name for found in find_recordings(Path())] == ["walk"]


def test_finding_recordings_loads_no_decoder(study):
    script = "import pathlib, sys, gazenote_extractor.discovery as d; d.find_recordings(pathlib.Path(sys.argv[1]));"
    command = [sys.executable, "-c", f"{script} print({{'av', 'cv2'}} & set(sys.modules))", study / "day 1"]

    assert subprocess.check_output(command, text=True) == "set()\n"


def test_recordings_that_share_a_file_are_read_together():
    def found(name, *paths):
        return SimpleNamespace(name=name, files=list(paths))

    groups = sharing_files([found("a", 1), found("b", 2), found("c", 3), found("d", 1, 4), found("e", 4, 3)])

    assert [{one.name for one in group} for group in groups] == [{"a", "c", "d", "e"}, {"b"}]


def test_a_folder_that_may_not_be_opened_is_reported(tmp_path, monkeypatch):
    plain(tmp_path / "open")
    for name in "locked", "lost+found":
        (tmp_path / name).mkdir()
    monkeypatch.setattr("os.access", lambda path, _: not path.name.startswith("lo"))  # root may open any
    locked, opened = find_recordings(tmp_path)

    assert opened.name == "open"
    with pytest.raises(BadInput, match="locked cannot be read: permission denied"):
        locked.check()


def test_loose_files_are_named_after_the_video(tmp_path, upload):
    plain(tmp_path)
    files = {"Kitchen 2.MP4": tmp_path / "video.mp4", "Kitchen 2 fixations.csv": tmp_path / "fixations.csv"}

    assert upload(files).only_recording().name == "Kitchen 2"


def test_an_unknown_layout_is_told_what_was_looked_for(tmp_path, upload):
    (tmp_path / "eyes.csv").write_text("t,x,y\n1,2,3\n")

    with pytest.raises(BadInput, match=r"(?s)No recording.*Pupil Player export: .*plain: .*fixations\.csv"):
        upload(tmp_path).scan()


@pytest.mark.parametrize("paths", [["../a.csv"], ["a", "a/b.csv"], ["a/b.csv", "a"], ["a/b.csv", "a//b.csv"]])
def test_paths_that_leave_the_upload_or_clash_are_refused(tmp_path, upload, paths):
    with pytest.raises(BadInput, match=r"not a path inside|clashes"):
        upload(dict.fromkeys(paths, plain(tmp_path) / "fixations.csv")).scan()


def test_the_fingerprint_follows_content_not_names_or_spelling(tmp_path, upload):
    plain(tmp_path / "a")
    for name, row in {"b": "1;0,0;100;10;20", "c": "1;0;100;11;20"}.items():
        shutil.copytree(tmp_path / "a", tmp_path / name)
        (tmp_path / name / "fixations.csv").write_text(HEADER.replace(",", ";") + row)
    write_plain_recording(tmp_path / "d", range(0, 440, 40), [(1, 0, 100, 10, 20)])
    a, b, c, d = (recording.fingerprint for recording in upload(tmp_path).scan().recordings)

    assert a == b
    assert len({a, c, d}) == 3


def test_plain_times_and_ids_stay_exactly_as_given(tmp_path, upload):
    uploaded = upload(plain(tmp_path, HEADER + "007,0.10,4000.123456789,-5,1e2\nfix 2,100,250,3,4\n"))
    table = uploaded.fixations(uploaded.only_recording())

    assert (table.vendor_ids, table.vendor_starts) == (["007", "fix 2"], ["0.10", "100"])
    assert (table.start_ms, table.end_ms, table.x_px) == ([0.1, 100], [4000.123456789, 250], [-5, 3])


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (HEADER + "1,0,9,1,1\n\n1,10,19,1,1", ", row 4: fixation_id 1 is already in row 2"),
        (HEADER + "1,0,9,1,1\n1.0,10,19,1,1", ", row 3: fixation_id 1 is already in row 2"),
        (HEADER + "1,0,9,1,1\nTotal,0,9,1,1", ", row 3: 'Total' is a summary"),
        (HEADER + ",0,9,1,1", ", row 2: fixation_id is empty"),
        (HEADER + "1,0,9,1,1\n2,19,10,1,1", ", row 3: end_ms is before start_ms"),
        (HEADER + "1,0,9,nan,1", ", row 2: x_px is 'nan', but must be a number"),
        (HEADER + "1,0,9,1,1e300", ", row 2: y_px is too large"),
        (HEADER + "1,0,9,1", ", row 2: y_px is empty"),
        (HEADER, " has a header but no fixations"),
        ("", " is empty"),
        ("fixation_id,start_s,end_ms,x_px,y_px\n1,0,9,1,1", ": start_s and end_ms have different units"),
    ],
)
def test_a_faulty_table_is_refused_with_file_row_and_cause(tmp_path, upload, table, message):
    assert f"walk/fixations.csv{message}" in upload(plain(tmp_path / "walk", table)).only_error()


def test_fixations_that_all_miss_the_video_are_refused(tmp_path, upload):
    error = upload(plain(tmp_path, HEADER + "1,90000,90200,1,1")).only_error()

    assert error.startswith("No fixation falls within the video. They run from 90.0 s to 90.2 s")


def test_too_many_fixations_are_refused(tmp_path, upload):
    folder = plain(tmp_path, HEADER + "1,0,9,1,1\n" * (MAX_FIXATIONS + 1))

    assert "more than 200,000 rows" in upload(folder).only_error()


def test_two_videos_are_not_guessed_between(tmp_path, upload):
    files = files_under(plain(tmp_path / "walk")) | {"walk/overlay.mp4": tmp_path / "walk/video.mp4"}

    assert "2 videos in walk (overlay.mp4, video.mp4)" in upload(files).only_error()


@pytest.mark.parametrize(
    ("row", "hint"),
    [("1,0,99,0.4,0.6", "should be pixels"), ("1,0.1,0.3,50,50", "in seconds?"), ("1,0,99,900,700", "resized?")],
)
def test_values_that_look_like_another_unit_get_a_warning(tmp_path, upload, row, hint):
    uploaded = upload(plain(tmp_path, HEADER + row))
    recording = uploaded.only_recording()
    [warning] = recording.warnings + uploaded.fixations(recording).warnings

    assert hint in warning
