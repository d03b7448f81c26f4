"""The silent copy for browsers, in which the video's time is the recording's time."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from av.video.frame import PictureType
from av.video.reformatter import ColorRange, VideoReformatter
from av.video.stream import VideoStream

from gazenote_extractor.footage import Footage
from gazenote_extractor.frame_index import FrameIndex, Ints
from gazenote_extractor.stills import shown_size, upright_picture
from gazenote_extractor.timing import duration_ms
from gazenote_extractor.video import OpenVideo, open_video

_TICKS_PER_MS = 90
_TIME_BASE = Fraction(1, 1000 * _TICKS_PER_MS)
_X264_OPTIONS = {"preset": "superfast", "crf": "24", "g": "30", "bf": "0"}
_BT709, _BT601 = 1, 6  # FFmpeg's numbers for these colour matrices


def write_playback(footage: Footage, target: Path) -> None:
    source, index = footage.parts[0].video, footage.parts[0].index
    ticks = _frame_ticks(index)
    with open_video(source) as video, av.open(str(target), "w", "mp4", options={"movflags": "+faststart"}) as output:
        packets = (_copy if index.can_copy_stream else _transcode)(video, index, ticks, output)
        for packet in packets:
            assert packet.pts is not None
            packet.duration = int(ticks[ticks.searchsorted(packet.pts) + 1]) - packet.pts
            output.mux(packet)


def _frame_ticks(index: FrameIndex) -> Ints:
    """Each frame's start, then the last one's end. Frames with equal times are moved a tick apart."""
    time_ms = np.append(index.time_ms, duration_ms(index.time_ms))
    numbers = np.arange(len(time_ms))
    ticks: Ints = np.maximum.accumulate(np.round(time_ms * _TICKS_PER_MS).astype(np.int64) - numbers) + numbers
    return ticks


def _copy(
    video: OpenVideo, index: FrameIndex, ticks: Ints, output: OutputContainer
) -> Iterator["av.Packet[VideoStream]"]:
    stream = output.add_stream_from_template(video.stream)
    stream.time_base = _TIME_BASE
    # A packet is decoded no later than it is shown, so with B-frames decoding runs a few frames ahead.
    lead = int((np.arange(index.frame_count) - index.packet_frames).max())
    decode_ticks = np.concatenate([np.arange(-lead, 0) * ticks[1], ticks])
    for packet, frame, decode_tick in zip(video.packets(), index.packet_frames, decode_ticks, strict=False):
        packet.stream, packet.time_base = stream, _TIME_BASE
        packet.pts, packet.dts = int(ticks[frame]), int(decode_tick)
        yield packet


def _transcode(
    video: OpenVideo, index: FrameIndex, ticks: Ints, output: OutputContainer
) -> Iterator["av.Packet[VideoStream]"]:
    rate = Fraction(max(1, round(1000 * _TICKS_PER_MS * index.frame_count / int(ticks[-1]))))
    stream = output.add_stream("libx264", rate=min(rate, Fraction(240)), options=_X264_OPTIONS)
    stream.width, stream.height = (side + side % 2 for side in shown_size(index))  # yuv420p needs even sides
    stream.pix_fmt = "yuv420p"
    stream.time_base = stream.codec_context.time_base = _TIME_BASE
    stream.codec_context.color_range = ColorRange.MPEG
    keeps_bt709 = video.stream.codec_context.colorspace == _BT709 and not index.quarter_turns
    stream.codec_context.colorspace = _BT709 if keeps_bt709 else _BT601
    to_bgr, to_yuv = VideoReformatter(), VideoReformatter()
    previous = -1
    for frame in video.decode(index.packet_frames, index.packets_needed_for_all):
        number = frame.pts
        if number is None or number <= previous:
            continue
        if index.quarter_turns:
            frame = av.VideoFrame.from_ndarray(np.asarray(upright_picture(frame, index, to_bgr), np.uint8), "bgr24")
        frame = to_yuv.reformat(frame, stream.width, stream.height, "yuv420p", dst_color_range=ColorRange.MPEG)
        # If the first frames cannot be decoded, the next stands in for them: browsers differ on a later start.
        frame.pts, frame.time_base = int(ticks[number]) if previous >= 0 else 0, _TIME_BASE
        frame.pict_type = PictureType.NONE
        previous = number
        yield from stream.encode(frame)
    yield from stream.encode()
