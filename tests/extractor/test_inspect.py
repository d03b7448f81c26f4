import json

import typer
from typer.testing import CliRunner

from gazenote.cli.inspect import inspect
from tests.extractor.pupil import write_export
from tests.videos import write_plain_recording


def run_inspect(*arguments):
    app = typer.Typer()
    app.command()(inspect)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_a_whole_recording_is_described(tmp_path):
    result = run_inspect(write_export(tmp_path / "P01/exports/000"))

    assert result.exit_code == 0
    lines = result.stdout.splitlines()
    assert lines[:7] == [
        "P01",
        "  Format     Pupil Player export",
        "  Video      P01/exports/000/world.mp4: 320×240 px, 81 frames, 8.1 s",
        "  Fixations  2",
        "    first    id 7, 1000 to 1200 ms, frame 11, at (80.0, 60.0) px",
        "    last     id 8, 7400 to 7600 ms, frame 75, at (160.0, 216.0) px",
        "  Gaze       3 samples, 2 valid, 1 outside the picture",
    ]
    assert lines[-3:] == ["  Warning    Gaze is lost in 1 of 3 samples.", "", "1 of 1 can be imported."]


def test_without_the_video_the_rest_is_still_described(tmp_path):
    (write_export(tmp_path / "P01") / "world.mp4").unlink()
    result = run_inspect(tmp_path, "--json")
    [report] = json.loads(result.stdout)

    assert (result.exit_code, report["can_import"], report["video"], report["gaze_count"]) == (1, False, None, 3)
    assert (report["fixations"]["last"]["frame"], report["fixations"]["last"]["x_px"]) == (75, None)
    assert len(report["problems"]) == 1
    assert "no world.mp4" in report["problems"][0]


def test_all_faults_are_listed_and_ids_cannot_steer_the_terminal(tmp_path):
    write_plain_recording(tmp_path, [0], [("\x1b[2J", 0, 9, 1, 1)] * 2)
    (tmp_path / "video.mp4").write_text("no video")
    result = run_inspect(tmp_path)

    assert result.exit_code == 1
    assert "row 3: fixation_id ?[2J is already in row 2" in result.stdout
    assert "video.mp4 cannot be opened" in result.stdout
