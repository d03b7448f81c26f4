"""The copy for playback shows each part at its time, and grey where no frame stands for the time."""

import av
import numpy as np
import pytest

from gazenote.errors import BadInput
from gazenote_extractor.assembly import assemble
from gazenote_extractor.files import File
from gazenote_extractor.playback import write_playback
from gazenote_extractor.readers.base import FrameTimes, VideoPart
from tests.extractor.test_damaged_video import GROUPS_OF_TWELVE, blank_packet
from tests.extractor.test_decoding import MJPEG, small_video
from tests.extractor.test_frames import B_FRAMES, FASTSTART, TIMES_MS
from tests.videos import draw_numbered_frame, read_frame_number

GREY = "grey"
H264 = {"options": {"x264-params": B_FRAMES}}


def part(folder, first_number, start_ms, count=20, time_count=20, **options):
    def draw(number, *size):
        return draw_numbered_frame(first_number + number, *size)

    file = small_video(folder / f"{first_number}.mp4", TIMES_MS[:count], draw=draw, **options)
    return VideoPart(file, FrameTimes(file, start_ms + TIMES_MS[:time_count].astype(float)))


def frames(first_number, start_ms, count=20):
    return [(first_number + number, start_ms + int(TIMES_MS[number])) for number in range(count)]


def play(folder, *parts):
    """What each frame of the copy shows, and from when."""
    write_playback(assemble(list(parts)).footage, folder / "playback.mp4")
    with av.open(str(folder / "playback.mp4")) as container:
        pictures = [(frame.to_ndarray(format="bgr24"), round(frame.time * 1000)) for frame in container.decode()]
    return [(GREY if np.ptp(picture) < 8 else read_frame_number(picture), time_ms) for picture, time_ms in pictures]


def is_copied(folder, file):
    with av.open(str(file.path)) as container:
        return bytes(next(container.demux(video=0))) in (folder / "playback.mp4").read_bytes()


@pytest.mark.parametrize("options", [H264, MJPEG])
@pytest.mark.parametrize(("start_ms", "greys_ms"), [(1300, [800]), (130_000, [800, 60_800, 120_800])])
def test_a_gap_between_parts_is_grey(tmp_path, options, start_ms, greys_ms):
    played = play(tmp_path, part(tmp_path, 0, 0, **options), part(tmp_path, 100, start_ms, **options))

    assert played == [*frames(0, 0), *[(GREY, time_ms) for time_ms in greys_ms], *frames(100, start_ms)]


def test_a_missing_first_part_is_grey(tmp_path):
    missing = VideoPart(None, FrameTimes(File(tmp_path, "times"), np.arange(20) * 40.0), fault="It is missing.")

    assert play(tmp_path, missing, part(tmp_path, 100, 5000)) == [(GREY, 0), *frames(100, 5000)]


@pytest.mark.parametrize(("options", "are_alike"), [(H264, True), ({"options": {"profile": "baseline"}}, False)])
def test_parts_without_a_gap_are_copied_if_their_settings_are_alike(tmp_path, options, are_alike):
    parts = part(tmp_path, 0, 0, **H264), part(tmp_path, 100, 810, **options)

    assert play(tmp_path, *parts) == [*frames(0, 0), *frames(100, 810)]
    assert [is_copied(tmp_path, each.video) for each in parts] == [are_alike] * 2


@pytest.mark.parametrize(("options", "can_stop_there"), [(GROUPS_OF_TWELVE, True), (H264, False)])
def test_frames_without_a_time_are_not_played(tmp_path, options, can_stop_there):
    short = part(tmp_path, 0, 0, time_count=15, **options)

    assert play(tmp_path, short) == frames(0, 0, 15)
    assert is_copied(tmp_path, short.video) == can_stop_there


@pytest.mark.parametrize(("pause_ms", "greys"), [(900, []), (2000, [(GREY, 120)])])
def test_within_a_part_only_a_hole_that_gives_fixations_no_frame_is_grey(tmp_path, pause_ms, greys):
    times_ms = [0, 40, 80, 80 + pause_ms, 120 + pause_ms]
    paused = VideoPart(small_video(tmp_path / "v.mp4", times_ms, container_options=FASTSTART, **GROUPS_OF_TWELVE))

    assert play(tmp_path, paused) == [*frames(0, 0, 3), *greys, *frames(3, 80 + pause_ms, 2)]
    assert assemble([paused]).plays_as_is == (not greys)


def test_frames_that_cannot_be_decoded_are_grey(tmp_path):
    damaged = part(tmp_path, 0, 0, **MJPEG)
    for place in range(5, 10):
        blank_packet(damaged.video.path, place)

    assert play(tmp_path, damaged) == [*frames(0, 0, 5), (GREY, 200), *frames(10, 400, 10)]


def test_a_clock_that_jumps_by_years_is_refused(tmp_path):
    with pytest.raises(BadInput, match=r"^100.mp4 ends more than 7 days after"):
        play(tmp_path, part(tmp_path, 0, 0), part(tmp_path, 100, 1e12))
