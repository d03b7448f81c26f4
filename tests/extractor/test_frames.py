"""Every fixation gets the right frame or a clear error, whatever the video is like."""

from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from gazenote.chunks import CROP_PX
from tests.extractor.uploads import played_frames
from tests.videos import draw_numbered_frame, write_numbered_video, write_plain_recording

STEP_MS = 40
TIMES_MS = np.arange(100) * STEP_MS
WANTED = [0, 1, 11, 12, 13, 47, 59, 60, 83, 98, 99]
FASTSTART = {"movflags": "+faststart"}
AVI = {"time_base": Fraction(STEP_MS, 1000)}
B_FRAMES = "bframes=3:b-adapt=0:scenecut=0:keyint=12"

VIDEOS = {
    "B-frames": ("video.mp4", {"options": {"x264-params": B_FRAMES}}),
    "open groups": ("video.mp4", {"options": {"x264-params": f"{B_FRAMES}:open-gop=1"}}),
    "rolling refresh": ("video.mp4", {"options": {"x264-params": "intra-refresh=1:keyint=12:bframes=0"}}),
    "one keyframe": ("video.mp4", {"options": {"g": "500", "sc_threshold": "0"}}),
    "fragments": ("video.mp4", {"container_options": {"movflags": "frag_keyframe+empty_moov"}}),
    "audio first": ("video.mp4", {"with_audio": True}),
    "odd size": ("video.mp4", {"size": (321, 243), "pixel_format": "yuv444p"}),
    "ten bits": ("video.mp4", {"pixel_format": "yuv420p10le"}),
    "quarter turn": ("video.MOV", {"rotation": 90}),
    "half turn": ("video.mp4", {"rotation": 180}),
    "three quarter turns": ("video.mp4", {"rotation": -90}),
    "Matroska": ("video.mkv", {}),
    "MJPEG": ("video.mp4", {"codec": "mjpeg", "pixel_format": "yuvj422p"}),
    "MPEG-4": ("video.mp4", {"codec": "mpeg4", "options": {"bf": "2"}, "time_base": Fraction(1, 1000)}),
    "HEVC": ("video.mp4", {"codec": "libx265", "options": {"x265-params": "keyint=12:log-level=none"}}),
    "VP9": ("video.webm", {"codec": "libvpx-vp9", "options": {"g": "12", "cpu-used": "8"}}),
    "H.264 in AVI": ("video.avi", {"options": {"x264-params": B_FRAMES}, **AVI}),
    "MPEG-4 in AVI": ("video.avi", {"codec": "mpeg4", "options": {"bf": "2"}, **AVI}),
    "MJPEG in AVI": ("video.avi", {"codec": "mjpeg", "pixel_format": "yuvj420p", **AVI}),
}


def fixations_on(frames):
    return [(n, frame * STEP_MS - 10, frame * STEP_MS + 16, 100, 120) for n, frame in enumerate(frames)]


def recording_with(folder, frames, name="video.mp4", times_ms=TIMES_MS, **options):
    write_plain_recording(folder, [0], fixations_on(frames))
    (folder / "video.mp4").unlink()
    return write_numbered_video(folder / name, times_ms, **options)


def assert_plays(mp4, numbers, times_ms):
    played = played_frames(mp4)
    assert [number for number, _ in played] == list(numbers)
    assert [time_ms for _, time_ms in played] == pytest.approx(list(times_ms), abs=0.02)


def decoded(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def test_scenario_1_frames_come_from_timestamps_not_from_a_rate(tmp_path, upload):
    times_ms = [*np.arange(60) * 1000 / 30, *(2000 + np.arange(20) * 100)]
    write_plain_recording(tmp_path, times_ms, [("a", 1400, 1600, 50, 50), ("b", 2900, 3120, 50, 50)])
    uploaded = upload(tmp_path)
    recording = uploaded.only_recording()

    assert uploaded.fixations(recording).frames == uploaded.numbers_on_stills(recording) == [45, 70]
    assert_plays(uploaded.playback(recording), range(80), times_ms)


@pytest.mark.parametrize("kind", VIDEOS)
def test_stills_and_playback_show_the_right_frames(tmp_path, upload, kind):
    name, options = VIDEOS[kind]
    recording_with(tmp_path, WANTED, name, **options)
    uploaded = upload(tmp_path)
    recording = uploaded.only_recording()

    assert (recording.width_px, recording.height_px) == options.get("size", (320, 240))
    assert (recording.frame_count, recording.duration_ms) == (100, 4000)
    assert uploaded.fixations(recording).frames == uploaded.numbers_on_stills(recording) == WANTED
    assert len(recording.warnings) == ("rotation" in options)
    assert_plays(uploaded.playback(recording), range(100), TIMES_MS)


def test_frames_that_the_camera_dropped_from_an_avi_shift_no_other(tmp_path, upload):
    name, options = VIDEOS["MJPEG in AVI"]
    recording_with(tmp_path, [5, 50], name, times_ms=np.delete(TIMES_MS, [10, 11, 12]), **options)
    uploaded = upload(tmp_path)
    recording = uploaded.only_recording()

    assert (uploaded.numbers_on_stills(recording), recording.warnings) == ([5, 47], [])


def test_time_counts_from_a_first_frame_that_is_not_at_zero(tmp_path, upload):
    recording_with(tmp_path, WANTED, times_ms=TIMES_MS + 197, container_options=FASTSTART)
    uploaded = upload(tmp_path)
    recording = uploaded.only_recording()

    assert uploaded.numbers_on_stills(recording) == WANTED
    assert not recording.plays_as_is
    assert_plays(uploaded.playback(recording), range(100), TIMES_MS)


def test_frames_that_an_edit_list_hides_do_not_count(tmp_path, upload):
    recording_with(tmp_path, [0, 1, 30], times_ms=TIMES_MS - 17 * STEP_MS, container_options=FASTSTART)
    uploaded = upload(tmp_path)
    recording = uploaded.only_recording()

    assert uploaded.fixations(recording).frames == [0, 1, 30]
    assert uploaded.numbers_on_stills(recording) == [17, 18, 47]
    assert recording.warnings == []
    assert not recording.plays_as_is
    assert_plays(uploaded.playback(recording), range(17, 100), TIMES_MS[:83])


def test_unsorted_overlapping_and_frameless_fixations_keep_their_images_across_chunks(tmp_path, upload):
    random = np.random.default_rng(0)
    starts = random.integers(-600, 4400, 200)
    fixations = [(n, start, start + random.choice([0, 90, 3000]), 9, 9) for n, start in enumerate(starts)]
    uploaded = upload(write_plain_recording(tmp_path, TIMES_MS, fixations))
    recording = uploaded.only_recording()
    table = uploaded.fixations(recording)

    assert table.start_ms == sorted(starts)
    assert uploaded.numbers_on_stills(recording) == table.frames
    assert [bool(crop) for crop in uploaded.images(recording, "crops")] == [f is not None for f in table.frames]
    assert 0 < table.frames.count(None) < 100
    assert f"No frame for {table.frames.count(None)} of 200 fixations" in table.warnings[0]


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_large_frame_gives_a_smaller_still_and_a_crop_centred_on_each_gaze(tmp_path, upload, rotation):
    def draw(number, width, height):
        frame = cv2.circle(draw_numbered_frame(number, width, height), (1500, 500), 30, (0, 0, 255), -1)
        return cv2.circle(frame, (1200, 1000), 30, (0, 255, 0), -1)

    fixations = [(1, 0, 80, 1500, 500), (2, 1, 81, 1200, 1000)]
    write_plain_recording(tmp_path, TIMES_MS[:3], fixations, size=(1600, 1200), draw=draw, rotation=rotation)
    uploaded = upload(tmp_path)
    recording = uploaded.only_recording()

    assert [decoded(still).shape for still in uploaded.extract(recording)] == [(960, 1280, 3)] * 2
    red, green = (decoded(crop)[CROP_PX // 2, CROP_PX // 2].tolist() for crop in uploaded.images(recording, "crops"))
    assert (red, green) == (pytest.approx([0, 0, 255], abs=12), pytest.approx([0, 255, 0], abs=12))


@pytest.mark.parametrize("share", [0.5, 0.61, 0.72, 0.83])
def test_a_file_that_is_cut_short_keeps_the_frames_that_it_has(tmp_path, upload, share):
    video = recording_with(tmp_path, range(100), container_options=FASTSTART, options={"x264-params": B_FRAMES})
    video.write_bytes(video.read_bytes()[: int(video.stat().st_size * share)])
    uploaded = upload(tmp_path)
    recording = uploaded.only_recording()
    count = recording.frame_count

    assert 20 < count < 90
    assert "video.mp4 is cut short" in recording.warnings[0]
    assert uploaded.numbers_on_stills(recording) == [*range(count), *[None] * (100 - count)]
    assert_plays(uploaded.playback(recording), range(count), TIMES_MS[:count])


@pytest.mark.parametrize("keep", [0, 3000])
def test_a_file_that_is_no_video_is_refused_by_name(tmp_path, upload, keep):
    video = recording_with(tmp_path / "walk", WANTED)
    video.write_bytes(video.read_bytes()[:keep])

    assert upload(video.parent).only_error().startswith("walk/video.mp4 cannot be opened as a video")


def test_a_playlist_named_as_a_video_is_not_followed(tmp_path, upload):
    video = recording_with(tmp_path / "walk", WANTED)
    (video.parent / "clips").mkdir()
    video.rename(video.parent / "clips/clip.mp4")
    video.write_text("ffconcat version 1.0\nfile clips/clip.mp4\n")

    assert "cannot be opened as a video" in upload(video.parent).only_error()


def test_a_stream_without_timestamps_is_refused_rather_than_given_a_rate(tmp_path, upload):
    recording_with(tmp_path, WANTED, "video.mjpeg", codec="mjpeg", pixel_format="yuvj420p")

    assert "does not store its frames' times" in upload(tmp_path).only_error()


@pytest.mark.parametrize(
    ("options", "plays_as_is"),
    [
        ({}, True),
        ({"container_options": {}}, False),
        ({"with_audio": True}, False),
        ({"rotation": 90}, False),
        (VIDEOS["open groups"][1], False),
        (VIDEOS["rolling refresh"][1], False),
        ({"pixel_format": "yuv444p"}, False),
        ({"codec": "mjpeg", "pixel_format": "yuvj420p"}, False),
    ],
)
def test_only_a_video_that_suits_browsers_plays_as_it_is(tmp_path, upload, options, plays_as_is):
    recording_with(tmp_path, WANTED, **{"container_options": FASTSTART} | options)

    assert upload(tmp_path).only_recording().plays_as_is == plays_as_is


def test_suitable_frames_are_copied_for_playback_not_compressed_again(tmp_path, upload):
    video = recording_with(tmp_path, WANTED, with_audio=True)
    uploaded = upload(tmp_path)
    playback = uploaded.playback(uploaded.only_recording())

    with av.open(str(video)) as container:
        assert all(bytes(packet) in playback for packet in container.demux(video=0))


@pytest.mark.parametrize("kind", ["B-frames", "MJPEG", "MPEG-4", "quarter turn"])
def test_colours_stay_as_they_were(tmp_path, upload, kind):
    name, options = VIDEOS[kind]
    recording_with(tmp_path / "walk", [0], name, times_ms=TIMES_MS[:3], **options)
    uploaded = upload(tmp_path / "walk")
    recording = uploaded.only_recording()
    (tmp_path / "playback.mp4").write_bytes(uploaded.playback(recording))
    with av.open(str(tmp_path / "playback.mp4")) as container:
        played = next(container.decode(video=0)).to_ndarray(format="bgr24")

    for picture in (decoded(uploaded.extract(recording)[0]), played):
        assert picture[-9, -9].tolist() == pytest.approx(draw_numbered_frame(0)[-9, -9].tolist(), abs=5)
