"""The silent copy for browsers, in which the video's time is the recording's time."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, pairwise, starmap
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from av.video.frame import PictureType
from av.video.reformatter import ColorRange, VideoReformatter
from av.video.stream import VideoStream

from gazenote_extractor.footage import Footage, Part
from gazenote_extractor.frame_index import NO_FRAME, Ints
from gazenote_extractor.playback_clock import START, TICKS_PER_S, PlaybackClock
from gazenote_extractor.stills import shown_size, upright_picture
from gazenote_extractor.video import Packet, open_video

_TIME_BASE = Fraction(1, TICKS_PER_S)
_X264_OPTIONS = {"preset": "superfast", "crf": "24", "g": "30", "bf": "0"}
_BT709, _BT601 = 1, 6  # FFmpeg's numbers for these colour matrices
_GREY = 128


def write_playback(footage: Footage, target: Path) -> None:
    clock = PlaybackClock(footage)
    with av.open(str(target), "w", "mp4", options={"movflags": "+faststart"}) as output:
        for packet in (_copy if _can_copy(footage, clock) else _transcode)(footage, clock, output):
            assert packet.pts is not None
            packet.duration = clock.duration_from(packet.pts)
            output.mux(packet)


def _can_copy(footage: Footage, clock: PlaybackClock) -> bool:
    """Browsers cannot be trusted with a track whose settings change, as they would for another encoder's grey."""
    if not all(part.index.can_copy_stream for part in footage.parts):
        return False
    settings = set()
    for part in footage.parts:
        with open_video(part.video) as video:
            settings.add(video.stream.codec_context.extradata)
    shown = [START, *np.sort(_copied_places(footage, clock)).tolist(), len(footage.time_ms)]
    return len(settings) == 1 and not any(starmap(clock.grey_between, pairwise(shown)))


def _copied_packets(part: Part) -> slice:
    return slice(int(part.index.packet_is_key.argmax()), int(part.index.packets_needed_for_all.sum()))


def _copied_places(footage: Footage, clock: PlaybackClock) -> Ints:
    """In the order of the packets."""
    parts = zip(footage.parts, clock.first_places, strict=True)
    return np.concatenate([first + part.index.packet_frames[_copied_packets(part)] for part, first in parts])


def _copy(footage: Footage, clock: PlaybackClock, output: OutputContainer) -> Iterator[Packet]:
    with open_video(footage.parts[0].video) as video:
        stream = output.add_stream_from_template(video.stream)
    stream.time_base = _TIME_BASE
    ticks = clock.ticks[_copied_places(footage, clock)]
    ticks[0] = 0  # browsers differ on a later start
    # A packet is decoded no later than it is shown, so with B-frames decoding runs a few frames ahead.
    lead = int((np.arange(len(ticks)) - ticks.argsort().argsort()).max())
    times = zip(ticks, np.concatenate([np.arange(-lead, 0) * clock.step, np.sort(ticks)]), strict=False)
    for part in footage.parts:
        copied = _copied_packets(part)
        with open_video(part.video) as video:
            packets = islice(video.packets(), copied.start, copied.stop)
            for packet, (tick, decode_tick) in zip(packets, times, strict=False):
                packet.stream, packet.time_base = stream, _TIME_BASE
                packet.pts, packet.dts = int(tick), int(decode_tick)
                yield packet


def _transcode(footage: Footage, clock: PlaybackClock, output: OutputContainer) -> Iterator[Packet]:
    stream = _add_encoded_stream(footage.parts[0], clock, output)
    to_yuv = VideoReformatter()
    grey = av.VideoFrame.from_ndarray(np.full((stream.height, stream.width, 3), _GREY, np.uint8), "bgr24")

    def encode(picture: av.VideoFrame, tick: int) -> list[Packet]:
        frame = to_yuv.reformat(picture, stream.width, stream.height, "yuv420p", dst_color_range=ColorRange.MPEG)
        frame.pts, frame.time_base, frame.pict_type = tick, _TIME_BASE, PictureType.NONE
        return stream.encode(frame)

    previous = START
    for part, first_place in zip(footage.parts, clock.first_places, strict=True):
        for number, frame in _upright_frames(part):
            place = first_place + number
            grey_ticks = clock.grey_between(previous, place)
            for tick in grey_ticks:
                yield from encode(grey, tick)
            yield from encode(frame, int(clock.ticks[place]) if grey_ticks or previous != START else 0)
            previous = place
    for tick in clock.grey_between(previous, len(footage.time_ms)):
        yield from encode(grey, tick)
    yield from stream.encode()


def _add_encoded_stream(part: Part, clock: PlaybackClock, output: OutputContainer) -> VideoStream:
    rate = min(max(1, round(TICKS_PER_S / clock.step)), 240)
    stream = output.add_stream("libx264", rate=rate, options=_X264_OPTIONS)
    stream.width, stream.height = (side + side % 2 for side in shown_size(part.index))  # yuv420p needs even sides
    stream.pix_fmt = "yuv420p"
    stream.time_base = stream.codec_context.time_base = _TIME_BASE
    stream.codec_context.color_range = ColorRange.MPEG
    with open_video(part.video) as video:
        keeps_bt709 = video.stream.codec_context.colorspace == _BT709 and not part.index.quarter_turns
    stream.codec_context.colorspace = _BT709 if keeps_bt709 else _BT601
    return stream


def _upright_frames(part: Part) -> Iterator[tuple[int, av.VideoFrame]]:
    index, to_bgr = part.index, VideoReformatter()
    previous = index.first_decodable_frame - 1
    with open_video(part.video) as video:
        for frame in video.decode(index.packet_frames, index.packets_needed_for_all):
            number = NO_FRAME if frame.pts is None else frame.pts
            if number <= previous:
                continue
            if index.quarter_turns:
                picture = np.asarray(upright_picture(frame, index, to_bgr), np.uint8)
                frame = av.VideoFrame.from_ndarray(picture, "bgr24")
            previous = number
            yield number, frame
