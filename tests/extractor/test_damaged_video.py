"""Damage costs the frames that it spoils. It never shifts another, and never gives a garbled picture."""

import av
import numpy as np
import pytest

from gazenote.errors import BadInput
from gazenote_extractor.decoding import map_frames
from gazenote_extractor.probe import probe_video
from tests.extractor.test_decoding import MJPEG, numbers_read, small_video
from tests.extractor.test_frames import TIMES_MS, VIDEOS, WANTED, assert_plays, recording_with

GROUPS_OF_TWELVE = {"options": {"g": "12", "bf": "0", "sc_threshold": "0"}}


def blank_packet(video, place, header_bytes=0, spared_share=0):
    with av.open(str(video)) as container:
        packet = list(container.demux(video=0))[place]
    start, end = packet.pos - header_bytes + int(spared_share * packet.size), packet.pos + packet.size
    data = bytearray(video.read_bytes())
    data[start:end] = bytes(end - start)
    video.write_bytes(data)


@pytest.mark.parametrize(
    ("packet", "shown"),
    [(30, [5, 29, None, None, 36, 80]), (24, [5, None, None, None, 36, 80]), (4, [None, 29, 30, 33, 36, 80])],
)
def test_damage_costs_only_the_frames_that_it_spoils(tmp_path, upload, packet, shown):
    video = recording_with(tmp_path / "walk", [5, 29, 30, 33, 36, 80], **GROUPS_OF_TWELVE)
    blank_packet(video, packet)
    uploaded = upload(video.parent)
    recording = uploaded.only_recording()

    assert uploaded.numbers_on_stills(recording) == shown
    assert [bool(crop) for crop in uploaded.images(recording, "crops")] == [frame is not None for frame in shown]
    table = uploaded.fixations(recording)
    [warning] = table.warnings
    assert table.frames == shown
    assert warning.startswith(f"walk/video.mp4 is damaged: the frames of {shown.count(None)} of 6 fixations")


def test_a_recording_in_which_no_fixation_can_be_decoded_fails(tmp_path, upload):
    blank_packet(recording_with(tmp_path, [31], **GROUPS_OF_TWELVE), 30)
    uploaded = upload(tmp_path)

    with pytest.raises(BadInput, match="no fixation's frame can be decoded"):
        uploaded.extract(uploaded.only_recording())


@pytest.mark.parametrize("kind", ["B-frames", "open groups", "MPEG-4", "H.264 in AVI"])
def test_no_frame_comes_that_was_painted_from_a_lost_one_even_if_it_is_shown_earlier(tmp_path, kind):
    name, options = VIDEOS[kind]
    file = small_video(tmp_path / name, TIMES_MS[:48], **options)
    whole = file.path.read_bytes()

    def pictures(*choices):
        index = probe_video(file).index
        read = (map_frames(file, index, wanted, lambda _, frame: frame.to_ndarray()) for wanted in choices)
        return [each for frames in read for each in frames]

    right = dict(pictures(range(48)))
    for place in range(12, 19):
        file.path.write_bytes(whole)
        blank_packet(file.path, place)
        read = pictures(range(48), *([number] for number in range(12, 20)))

        assert [number for number, picture in read if not np.array_equal(picture, right[number])] == []
        assert {*range(36, 48)} <= {number for number, _ in read} < {*range(48)}


def test_half_a_jpeg_does_not_pass_for_a_frame(tmp_path):
    file = small_video(tmp_path / "v.mp4", TIMES_MS[:5], **MJPEG)
    blank_packet(file.path, 2, spared_share=0.7)

    assert numbers_read(file, [1, 2, 3]) == [(1, 1), (3, 3)]


def test_a_frame_lost_from_a_file_without_timestamps_is_an_error_not_a_shift(tmp_path, upload):
    name, options = VIDEOS["MJPEG in AVI"]
    blank_packet(recording_with(tmp_path, WANTED, name, **options), 30, header_bytes=8)

    assert "frames are lost in its middle" in upload(tmp_path).only_error()


def second_is_a_keyframe_too(path):
    """Drops all before the last frame of the first group, which then cannot be decoded, as on Pupil Invisible."""
    whole = path.rename(path.with_name("whole"))
    with av.open(str(whole)) as source, av.open(str(path), "w", options={"movflags": "+faststart"}) as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        for place, packet in enumerate(list(source.demux(video=0))[11:-1]):
            packet.stream, packet.is_keyframe = stream, packet.is_keyframe or place == 0
            packet.pts = packet.dts = place * 3600
            target.mux(packet)
    whole.unlink()


@pytest.mark.parametrize(("options", "first_number"), [(MJPEG, 0), (GROUPS_OF_TWELVE, 11)])
def test_a_first_frame_that_cannot_be_decoded_keeps_its_number_and_time(tmp_path, upload, options, first_number):
    video = recording_with(tmp_path, [0, 1, 50], **options)
    if first_number:
        second_is_a_keyframe_too(video)
    blank_packet(video, 0)
    uploaded = upload(tmp_path)
    recording, count = uploaded.only_recording(), 100 - first_number

    assert (recording.frame_count, recording.plays_as_is) == (count, False)
    assert uploaded.fixations(recording).frames == [None, 1, 50]
    assert uploaded.numbers_on_stills(recording) == [None, first_number + 1, first_number + 50]
    assert_plays(uploaded.playback(recording), range(first_number + 1, 100), [0, *TIMES_MS[2:count]])
