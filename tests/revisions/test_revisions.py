"""Offsets and detecting again, on the running product."""

import csv
import shutil
from types import SimpleNamespace
from uuid import uuid4

import cv2
import numpy as np
import pytest

from gazenote.errors import GazenoteError
from gazenote.schemas import FixationSettings, GazeOffset, VelocityDetection
from tests.stack import eventually, exported
from tests.videos import draw_numbered_frame, read_frame_number, write_plain_recording

DOT_PX = (200, 150)
# The vendor cuts the first long look in two, and misses the last look.
VENDORS = [("a", 0, 400, 160, 150), ("b", 420, 800, 160, 150), ("c", 1000, 1400, 40, 150), ("d", 1600, 1900, 280, 90)]
LOOKS = [(0, 800, 160, 150), (1000, 1400, 40, 150), (1600, 1900, 280, 90), (2200, 2600, 100, 200)]


def draw_with_dot(number, width, height):
    return cv2.circle(draw_numbered_frame(number, width, height), DOT_PX, 8, (0, 0, 255), -1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = write_plain_recording(
        tmp_path_factory.mktemp("r") / "walk", range(0, 3000, 100), VENDORS, draw=draw_with_dot
    )
    gaze = {time: (x, y) for start, end, x, y in LOOKS for time in range(start, end + 1, 10)}
    with (folder / "gaze.csv").open("w", newline="") as file:
        rows = [(time, *gaze.get(time, ("", ""))) for time in range(0, 2800, 10)]
        csv.writer(file).writerows([("time_ms", "x_px", "y_px"), *rows])
    (folder / "events.csv").write_text("name,time_ms\nstart,1000\n")
    return folder


@pytest.fixture
def walk(project, folder):
    """Its labels are cup, book, cup and none. Gives its path in the API."""
    [result] = project.import_recordings(folder)
    project.add_missing_aois(["cup", "book"])
    project.label(dict(zip(project.fixations("walk").ids, ["cup", "book", "cup"], strict=False)))
    return f"{project.path}/recordings/{result.recording.id}"


def place(project, position):
    recording = project.recording("walk")
    return SimpleNamespace(recording_id=recording.id, revision=recording.revision, position=position)


def shows_the_dot(project, position):
    crop = cv2.imdecode(np.frombuffer(project.crop(place(project, position)), np.uint8), cv2.IMREAD_COLOR)
    blue, _, red = crop[168, 168]
    return red > 200 and blue < 60


def columns(project, *names):
    return [tuple(row[name] for name in names) for row in exported(project)]


def test_crops_gaze_and_suggestions_follow_an_offset_and_labels_stay(stack, project, folder, walk):
    ids = project.fixations("walk").ids
    assert not shows_the_dot(project, 0)

    stack.cli("fixations", "offset", project.name, "walk", "-x", "40")
    project.revisions.add_offset("walk", GazeOffset(x_px=120, y_px=0, start_ms=900, end_ms=1500))

    assert columns(project, "fixation_id", "x_px", "aoi") == [
        ("a", "200", "cup"),
        ("b", "200", "book"),
        ("c", "200", "cup"),
        ("d", "320", ""),
    ]
    assert project.fixations("walk").ids == ids
    assert [shows_the_dot(project, position) for position in range(4)] == [True, True, True, False]
    assert set(stack.http.get(f"{walk}/gaze").json()["x_px"]) == {200, 320, 140}
    assert all(row["suggested_aoi"] for row in exported(project, wait=True))
    assert project.import_recordings(folder)[0].duplicate

    stack.cli("fixations", "offset", project.name, "walk", "--reset", "--shift-ms", "300")

    assert columns(project, "start_ms", "vendor_start", "x_px", "frame", "aoi")[0] == ("300", "0", "160", "5", "cup")
    assert read_frame_number(project.still(place(project, 0))) == 5
    assert [event["time_ms"] for event in stack.http.get(f"{walk}/events").json()] == [1300]


def test_detecting_again_first_shows_the_labels_that_it_affects(stack, project, walk, tmp_path):
    old_ids = project.fixations("walk").ids
    flag = {"kind": "flag", "key": str(uuid4()), "fixation_id": old_ids[1], "note": "odd"}
    stack.http.post(f"{project.path}/writes", json={"writes": [flag]}).raise_for_status()
    project.export_fixations(tmp_path / "before.csv")

    shown = stack.cli("fixations", "detect", project.name, "--set", "min_ms=100").stdout
    assert "4 fixations. Of 3 labels, 1 go on to 1 fixations, and 2 are lost." in shown
    assert "“book” at 0.42 s: it joins a fixation with another label" in shown
    assert (project.fixations("walk").ids, project.recording("walk").revising) == (old_ids, None)

    proposal = project.revisions.detect("walk", VelocityDetection(min_ms=100))
    project.label({old_ids[3]: "book"})
    project.revisions.apply("walk", proposal)

    assert columns(project, "x_px", "aoi", "note") == [
        ("160", "", "odd"),
        ("40", "cup", ""),
        ("280", "book", ""),
        ("100", "", ""),
    ]
    assert project.recording("walk").labelled_count == 2
    assert project.revisions.source("walk").settings.detection.min_ms == 100
    with pytest.raises(GazenoteError, match="detected again"):
        project.label({old_ids[0]: "cup"})
    with pytest.raises(GazenoteError, match="row 2"):
        project.import_labels(tmp_path / "before.csv")

    project.revisions.apply("walk", project.revisions.detect("walk", None))

    assert columns(project, "fixation_id", "aoi") == [("a", ""), ("b", ""), ("c", "cup"), ("d", "book")]


def test_a_flag_stays_with_its_gaze_when_a_shift_comes_with_a_detection(stack, project, walk):
    flag = {"kind": "flag", "key": str(uuid4()), "fixation_id": project.fixations("walk").ids[2], "note": "odd"}
    stack.http.post(f"{project.path}/writes", json={"writes": [flag]}).raise_for_status()

    proposal = project.revisions.revise("walk", FixationSettings(detection=VelocityDetection(), shift_ms=600))
    stack.http.post(f"{walk}/revisions/{proposal.number}/apply").raise_for_status()
    project.wait()

    assert project.recording("walk").revision == proposal.number
    assert [row for row in columns(project, "x_px", "aoi", "note") if row[2]] == [("40", "cup", "odd")]


def test_commands_that_cannot_be_meant_or_change_nothing_make_no_revision(stack, project, walk):
    def run(command, *arguments):
        return stack.cli("fixations", command, project.name, "walk", *arguments, check=False).stderr

    assert "A shift is always of the whole" in run("offset", "--shift-ms", "100", "--start-ms", "900")
    assert "no fixation in that span" in run("offset", "-x", "5", "--start-ms", "1", "--end-ms", "2.5")
    assert "Nothing was changed" in run("offset", "--reset")
    assert "no recording called “run”" in run("detect", "run", "--apply")
    assert "No fixation was detected" in run("detect", "--set", "min_ms=5000")
    assert (project.recording("walk").revision, project.recording("walk").revising) == (1, None)


def test_a_change_that_fails_or_comes_second_leaves_the_recording_as_it_was(stack, project, walk):
    before = exported(project)

    with pytest.raises(GazenoteError, match=r"walk stays as it was\. No fixation was detected"):
        project.revisions.detect("walk", VelocityDetection(min_ms=5000))
    with pytest.raises(GazenoteError, match="No fixation falls within the video"):
        project.revisions.revise("walk", FixationSettings(shift_ms=60_000))
    assert stack.http.post(f"{walk}/revisions", json={"settings": {}, "after": 1}).status_code == 409
    assert stack.http.post(f"{walk}/revisions/3/apply").status_code == 409

    stack.cli("fixations", "discard", project.name, "walk")
    assert (project.recording("walk").revision, project.recording("walk").revising) == (1, None)
    assert [row["aoi"] for row in exported(project)] == [row["aoi"] for row in before]


def test_labels_given_during_extraction_outlast_its_failure(stack, project, walk):
    recording_id = project.recording("walk").id
    stack.sql("UPDATE recordings SET state = 'extracting', extracted_count = 0 WHERE id = $1", recording_id)
    project.label({project.fixations("walk").ids[3]: "book"})
    stack.sql(
        """
        INSERT INTO jobs (project_id, kind, subject_id, task, state, attempt, due_at)
        SELECT project_id, 'extract', id, jsonb_build_object('kind', 'extract', 'recording_id', id, 'videos', videos,
            'revision', 1), 'running', 5, now() FROM recordings WHERE id = $1
        """,
        recording_id,
    )

    eventually(lambda: project.recording("walk").state == "ready")
    assert "The last 4 of 4 fixations have no picture" in project.recording("walk").warnings[-1]
    assert columns(project, "frame", "aoi") == [("", "cup"), ("", "book"), ("", "cup"), ("", "book")]

    # It moves none of them, and yet their empty pictures must not be taken over.
    project.revisions.add_offset("walk", GazeOffset(x_px=5, y_px=0, start_ms=2000))

    assert read_frame_number(project.still(place(project, 0))) == 2
    assert not any("no picture" in warning for warning in project.recording("walk").warnings)


def test_the_same_video_is_pointed_out_and_recordings_can_share_a_participant(project, folder, walk, tmp_path):
    other = shutil.copytree(folder, tmp_path / "again")
    (other / "fixations.csv").unlink()
    project.set_participant("walk", "p7")
    [result] = project.import_recordings(other)

    assert (result.recording.participant, result.recording.fixation_count) == ("P8", 4)
    assert any("“walk” has the same video" in warning for warning in result.recording.warnings)
    assert project.set_participant("again", "P7").participant == "p7"


def test_long_fixations_keep_their_full_length(project, tmp_path):
    fixations = [(1, 0, 150, 50, 50), (2, 200, 1200, 90, 90), (3, 1300, 5300, 200, 200)]
    project.import_recordings(write_plain_recording(tmp_path / "walk", range(0, 5400, 200), fixations))
    project.add_aoi("cup")
    project.label(dict.fromkeys(project.fixations("walk").ids, "cup"))

    rows = [(float(end) - float(start), aoi) for start, end, aoi in columns(project, "start_ms", "end_ms", "aoi")]
    assert rows == [(150, "cup"), (1000, "cup"), (4000, "cup")]
