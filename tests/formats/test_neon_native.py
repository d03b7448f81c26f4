import shutil

import numpy as np
import pytest

from gazenote.schemas import DETECTION_PRESETS
from gazenote_extractor.discovery import find_recordings
from tests.formats import neon
from tests.formats.damage import check_damage
from tests.formats.neon import FRAMES, START_NS, ns
from tests.formats.pupil import copy_of, inspect, numbers_on_stills, read


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return {
        device: neon.write_native(tmp_path_factory.mktemp("native") / "walk", device) for device in neon.SCENE_NAMES
    }


@pytest.fixture
def folder(whole, tmp_path):
    return copy_of(whole["Neon"], tmp_path)


@pytest.mark.parametrize(("device", "preset"), [("Neon", "neon"), ("Pupil Invisible", "pupil-invisible")])
def test_the_time_files_decide_the_frame_in_every_part(whole, upload, device, preset):
    recording = read(whole[device])
    source = recording.source

    assert recording.fixations.frames == numbers_on_stills(upload, whole[device]) == FRAMES
    assert recording.fixations.x_px + recording.fixations.y_px == pytest.approx([80.5, 160, 240, 60.25, 120, 180])
    assert (source.has_vendor_fixations, source.vendor_detection) == (device == "Neon", DETECTION_PRESETS[preset])
    assert (source.camera.focal_px, source.camera.distortion) == ((888, 887), neon.DISTORTION)


def test_the_vendors_ids_times_and_events_are_kept_to_the_digit(whole):
    recording = read(whole["Neon"])
    table = recording.fixations

    assert (table.vendor_ids, table.start_ms) == (["1", "2", "3"], [500, 4500, 8500])
    assert (table.vendor_starts[1], table.vendor_ends[1]) == (
        str(START_NS + 4500 * 10**6),
        str(START_NS + 4700 * 10**6),
    )
    assert [(event.name, event.time_ms) for event in recording.events] == [("recording.begin", -250), ("Küche", 4500)]
    assert recording.events[1].vendor_time == table.vendor_starts[1]
    assert (recording.source.clock.unit, recording.source.clock.zero) == ("ns", str(START_NS))
    assert (recording.source.vendor_id, recording.participant) == (neon.RECORDING_ID, "wearer-1")


def test_reading_writes_nothing_and_the_wearers_name_is_not_uploaded(folder):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    inspect(folder)

    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert folder / "wearer.json" not in find_recordings(folder)[0].files


@pytest.mark.parametrize(
    ("name", "content", "numbers"),
    [("ps1.mp4", None, [None, 26, 46]), ("ps2.mp4", b"broken", [6, None, 46]), ("ps2.time", None, [6, None, 46])],
)
def test_a_lost_part_of_the_video_costs_only_its_own_frames(folder, upload, name, content, numbers):
    path = folder / f"Neon Scene Camera v1 {name}"
    path.write_bytes(content) if content else path.unlink()

    assert numbers_on_stills(upload, folder) == numbers
    assert path.name in read(folder).warnings[0]


def test_a_zeroed_time_does_not_stretch_the_recording_back_to_1970(folder):
    np.array([0, *ns(range(100, 2000, 100))]).tofile(folder / "Neon Scene Camera v1 ps1.time")
    recording = read(folder)

    assert recording.footage.duration_ms == pytest.approx(6000, abs=0.01)
    assert "ps1.time is damaged: it spans over a day" in recording.warnings[0]


def test_parts_are_in_the_order_of_their_numbers(folder):
    for path in list(folder.glob("* ps3.*")):
        path.rename(str(path).replace("ps3", "ps10"))

    assert read(folder).fixations.frames == FRAMES


def test_a_gaze_part_that_is_cut_short_shifts_no_later_one(folder):
    raw = folder / "gaze ps1.raw"
    raw.write_bytes(raw.read_bytes()[:83])
    recording = read(folder)

    assert recording.gaze.x_px.tolist() == [80.5] * 10 + [160] * 41 + [240] * 41
    assert recording.gaze.time_ms[10] == 4500
    assert "walk/gaze ps1.raw has 10 records, but walk/gaze ps1.time has 41 times" in recording.warnings[0]


def test_a_lost_part_of_the_fixations_is_reported(folder):
    (folder / "fixations ps2.raw").unlink()
    recording = read(folder)

    assert recording.fixations.frames == [6, 46]
    assert recording.warnings[0].startswith("There is no fixations ps2.raw in walk")


def test_the_clouds_gaze_is_preferred_and_is_lost_while_the_glasses_are_off(folder):
    ns([0, 5, 10]).tofile(folder / "gaze_200hz.time")
    np.arange(6, dtype="<f4").tofile(folder / "gaze_200hz.raw")
    (folder / "worn_200hz.raw").write_bytes(b"\xff\0\xff\0")

    np.testing.assert_equal(read(folder).gaze.x_px, [0, np.nan, 4])


def test_a_layout_without_an_unused_field_is_read_and_one_without_a_needed_field_is_named(folder):
    layout = [field for field in neon.MOVEMENT if field[0] != "speeds"]
    for raw in folder.glob("fixations ps*.raw"):
        np.fromfile(raw, neon.MOVEMENT)[[field[0] for field in layout]].astype(layout).tofile(raw)
    (folder / "fixations.dtype").write_text(repr(layout))
    assert read(folder).fixations.x_px == [80.5, 160, 240]

    (folder / "fixations.dtype").write_text(repr(layout).replace("mean_gaze_y", "other"))
    assert inspect(folder).problems == [
        "walk/fixations ps1.raw has no number named mean_gaze_y, according to fixations.dtype beside it."
    ]


@pytest.mark.parametrize("layout", ["open('ran', 'w')", '[("event_type", "O")]', "[" * 5000, "[]"], ids=range(4))
def test_a_layout_file_is_only_ever_data(folder, monkeypatch, layout):
    monkeypatch.chdir(folder)
    (folder / "fixations.dtype").write_text(layout)

    assert "fixations.dtype" in inspect(folder).problems[0]
    assert not (folder / "ran").exists()


@pytest.mark.parametrize(("version", "is_old"), [("2.9.4-prod", True), ("2.9.31", False), ("2.10.0-prod", False)])
def test_the_wearers_offset_is_added_only_to_an_old_apps_fixations(folder, version, is_old):
    neon.write_info(folder / "info.json", app_version=version)
    recording = read(folder)

    assert (recording.fixations.x_px[1], recording.fixations.y_px[1]) == ((170, 125) if is_old else (160, 120))
    assert any("+10 px in x and +5 px in y" in warning for warning in recording.warnings) == is_old


def test_damaged_details_cost_only_themselves(folder):
    (folder / "info.json").write_text("{")
    (folder / "calibration.bin").write_bytes(bytes(803))
    recording = read(folder)

    assert (recording.fixations.frames, recording.participant) == (FRAMES, "wearer-1")
    assert (recording.source.camera.lens, recording.source.vendor_id) == ("fisheye", None)
    assert all(name in " ".join(recording.warnings) for name in ("walk/info.json", "walk/calibration.bin"))


def test_invisibles_wrong_first_time_shifts_no_frame(whole, tmp_path, upload):
    folder = copy_of(whole["Pupil Invisible"], tmp_path)
    ns([350, *range(100, 2000, 100)]).tofile(folder / "PI world v1 ps1.time")

    assert numbers_on_stills(upload, folder) == FRAMES


@pytest.mark.parametrize("place", ["2026-01-02_10-00-00_export", "neon_player/exports/000", "."])
def test_an_export_inside_gives_the_fixations_and_is_not_a_second_recording(folder, place):
    neon.write_fixation_table(folder / place, [(4000, 4200, 1, 2)], of_cloud=False)
    shutil.copy(folder / "Neon Scene Camera v1 ps1.mp4", folder / place / "world.mp4")
    table = read(folder).fixations

    assert (table.vendor_ids, table.frames) == (["11"], [21])


def test_an_export_of_another_recording_is_not_taken_for_its_own(folder):
    neon.write_fixation_table(folder / "other", recording_id="another")

    assert [(found.name, found.reader.fixations().ids[0]) for found in find_recordings(folder)] == [
        ("other", "11"),
        ("walk", "1"),
    ]


@pytest.mark.parametrize("device", neon.SCENE_NAMES)
def test_any_damage_gives_a_result_or_a_clear_error(whole, device):
    check_damage(whole[device], examples=15 if device == "Neon" else 5)
