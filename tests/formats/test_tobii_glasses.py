import gzip
import json
import shutil

import pytest

from gazenote.extraction import Camera
from gazenote_extractor.discovery import find_recordings
from tests.formats.damage import check_damage
from tests.formats.looks import FRAMES, check_stills, inspect, inspect_all, problem, read, write_video
from tests.formats.tobii import g3_gaze, write_g2, write_g2_segment, write_g3, write_lines

CAMERA = Camera(
    width_px=160,
    height_px=120,
    focal_px=(76, 77),
    centre_px=(81, 59),
    distortion=[-0.0625, 0.03125, 0.001953125, 0.0009765625, -0.015625],
)
ZERO_US = 485_478_112


@pytest.fixture
def g3(tmp_path):
    return write_g3(tmp_path / "20250101T120000Z")


def test_glasses_3_fixations_get_the_frames_of_the_videos_own_clock(g3, upload):
    (g3 / "eyevideo.mp4").write_text("eyes")
    recording = check_stills(upload, g3)

    assert (recording.name, recording.format) == ("20250101T120000Z", "Tobii Glasses 3")
    assert (recording.source.clock.zero, recording.source.vendor_id, recording.source.camera) == ("0.2", "0c1e", CAMERA)
    assert [(e.name, e.time_ms, e.vendor_time) for e in recording.events] == [
        ("syncport out 0", 414.68, "0.614680"),
        ("trial start", 1000, "1.2"),
    ]
    assert recording.participant_digest
    assert "Kim" not in recording.model_dump_json()


@pytest.mark.parametrize("manifest", [None, "{", '{"uuid": "a"}', '{"gaze": {"file": "../other.gz"}}'])
def test_glasses_3_need_no_recording_g3_and_follow_no_path_in_it(g3, manifest):
    write_lines(g3.parent / "other.gz", g3_gaze(900))
    (g3 / "recording.g3").write_text(manifest) if manifest else (g3 / "recording.g3").unlink()
    recording = read(g3)

    assert recording.fixations.frames == FRAMES
    assert any("recording.g3 is damaged" in warning for warning in recording.warnings) == (manifest == "{")


def test_bare_videos_are_paired_with_their_gaze_files_by_name(tmp_path, upload):
    for gaze_name, video_name, first_ms in [("a.tsv", "a.mp4", 0), ("a 2_gazedata.gz", "A 2.mp4", 400)]:
        write_lines(tmp_path / gaze_name, g3_gaze(first_ms))
        write_video(tmp_path / video_name, first_ms)
    write_lines(tmp_path / "no video.json", g3_gaze())
    shutil.copy(tmp_path / "a.mp4", tmp_path / "no gaze.mp4")
    uploaded = upload(tmp_path)
    scan = uploaded.scan()

    assert {each.name: uploaded.fixations(each).frames for each in scan.recordings} == {"a": FRAMES, "a 2": FRAMES}
    assert {each.name: each.error.split(" in ")[0] for each in scan.unreadable} == {
        "no gaze": "There is no gaze file for no gaze.mp4",
        "no video": "There is no video for the recording “no video”",
    }


def test_a_pair_beside_a_whole_recording_is_found_too(g3):
    write_lines(g3 / "clip.tsv", g3_gaze())
    write_video(g3 / "clip.mp4")

    assert {name: each.can_import for name, each in inspect_all(g3).items()} == {g3.name: True, "clip": True}


def test_a_cut_off_gaze_file_keeps_what_was_read(g3):
    text = "".join(json.dumps(line) + "\n" for line in g3_gaze(200)).encode()
    (g3 / "gazedata.gz").write_bytes(gzip.compress(text, compresslevel=0)[: text.index(b"1.1,") + 20])
    recording = read(g3)

    assert recording.fixations.frames == FRAMES[:2]
    assert recording.warnings[0].endswith("gazedata.gz is cut off after 45 lines. Was it copied completely?")
    assert recording.warnings[1].endswith("has 45 samples, but recording.g3 states 70.")


def test_damaged_lines_are_left_out_and_counted(g3):
    lines = g3_gaze(200)
    lines[2], lines[3] = '{"type":"ga', {"type": "gaze", "timestamp": "soon", "data": {}}
    write_lines(g3 / "gazedata.gz", lines)
    warning = read(g3).warnings[0]

    assert warning.startswith("Left out 2 of the 70 lines")
    assert warning.endswith("The first is line 3.")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(b" " * 2**16 + b"\n") * 2**12, "unpacks to over"),
        (gzip.compress(bytes(2**20)) * 100, "it has no line ends"),
        (gzip.compress(b"x\n" * 20_000), "over 10,000 lines, from line 1 on"),
        (gzip.compress(b"{}\n")[:-8] + bytes(8), "cannot be unpacked"),
        (b"", "holds no gaze samples"),
    ],
    ids=["bomb", "one line", "not JSON", "checksum", "empty"],
)
def test_a_gaze_file_that_is_no_use_is_refused(tmp_path, content, message):
    (tmp_path / "gazedata.gz").write_bytes(content)

    assert message in problem(tmp_path)


def test_glasses_2_segments_each_have_their_own_video_and_sync(tmp_path, upload):
    folder = write_g2(tmp_path / "card", [ZERO_US, ZERO_US + 9_000_000])
    (folder / "segments/1/eyesstream.mp4").write_text("eyes")
    recording = check_stills(upload, tmp_path / "card", FRAMES + [35 + frame for frame in FRAMES])

    assert (recording.name, recording.source.vendor_id, recording.source.camera) == ("Recording011", "gz7", CAMERA)
    assert (recording.source.clock.unit, recording.source.clock.zero) == ("µs", str(ZERO_US))
    assert [(e.name, e.time_ms, e.vendor_time) for e in recording.events[:2]] == [
        ("syncport in 1", 400.001, "485878113"),
        ("trial A", 900, "486378112"),
    ]
    assert recording.participant_digest


def test_glasses_2_gaze_follows_the_latest_sync_line(tmp_path):
    write_g2_segment(tmp_path, ZERO_US, syncs=[(900, 980), (0, 0)])

    assert read(tmp_path).fixations.frames == [*FRAMES[:2], FRAMES[2] + 2]


def test_a_video_clock_that_runs_on_through_segments_gives_the_same_frames(tmp_path):
    folder = write_g2(tmp_path, [ZERO_US, ZERO_US + 20_000_000])
    write_g2_segment(folder / "segments/2", ZERO_US + 20_000_000, syncs=[(0, 1400), (640, 2040)])
    recording = read(folder)

    assert recording.fixations.frames[3:] == [35 + frame for frame in FRAMES]
    assert any("does not restart" in warning for warning in recording.warnings)


@pytest.mark.parametrize(
    ("lost", "frames", "warning"),
    [
        ("2/fullstream.mp4", [*FRAMES, None, None, None], "There is no fullstream.mp4"),
        ("1/livedata.json.gz", FRAMES, "There is no livedata.json.gz"),
        ("2/*", FRAMES, "has 1 of its 2 segments"),
    ],
)
def test_an_incomplete_segment_costs_only_itself(tmp_path, lost, frames, warning):
    folder = write_g2(tmp_path, [ZERO_US, ZERO_US + 9_000_000])
    for path in folder.glob(f"segments/{lost}"):
        path.unlink()
    recording = read(folder)

    assert recording.fixations.frames == frames
    assert warning in recording.warnings[0]


def test_glasses_2_gaze_without_a_sync_line_gets_no_guessed_frames(tmp_path):
    write_g2_segment(tmp_path, ZERO_US, syncs=[])
    report = inspect(tmp_path)

    assert "has no vts line" in report.problems[0]
    assert report.gaze.count == 75


def test_a_renamed_glasses_2_folder_gives_its_name(tmp_path):
    folder = write_g2(tmp_path).rename(tmp_path / "kitchen")

    assert [found.name for found in find_recordings(folder)] == ["kitchen"]


def test_damage_to_glasses_3_gives_a_result_or_a_clear_error(g3):
    check_damage(g3)


def test_damage_to_glasses_2_gives_a_result_or_a_clear_error(tmp_path):
    check_damage(write_g2(tmp_path, [ZERO_US, ZERO_US + 9_000_000]))
