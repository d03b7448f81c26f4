"""Learns a video's frames and their times from its packets."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import av
import numpy as np
from numpy.typing import NDArray

from gazenote.errors import BadInput
from gazenote_extractor.files import File
from gazenote_extractor.frame_index import NO_FRAME, FrameIndex, Ints
from gazenote_extractor.timing import find_holes
from gazenote_extractor.video import OpenVideo, Packet, first_frame, open_video

MAX_FRAMES = 10_000_000

_DEMUXERS_WITHOUT_CLOCK = ("mjpeg", "jpeg_pipe", "h264")
# To reach a frame, a browser decodes from the keyframe before it.
_MAX_PIXELS_PER_SEEK = 64 * 1920 * 1080

_IDR_SLICE = 5

_PACKET = np.dtype(
    [("stamp", "i8"), ("decode_stamp", "i8"), ("is_key", "?"), ("is_idr", "?"), ("is_shown", "?"), ("end_byte", "i8")]
)
_Packets = NDArray[np.void]


@dataclass(frozen=True)
class Probe:
    index: FrameIndex
    first_ms: float  # the time that the file gives its first frame
    has_clock: bool
    is_cut_short: bool
    is_web_ready: bool  # a silent MP4 that starts at 0 and has no holes, with its own index at the front


def probe_video(file: File) -> Probe:
    first = first_frame(file)
    quarter_turns = round(first.rotation / 90) % 4
    with open_video(file) as video:
        packets, is_cut_short = _list_packets(file, video)
        start = _first_sound_packet(first, packets)
        packets["is_key"][:start], packets["is_key"][start] = False, packets["is_key"][start] or first.key_frame
        in_order, doubtful_frames = _order_shown_packets(file, video, packets)
        packet_frames = np.full(len(packets), NO_FRAME)
        packet_frames[in_order] = np.arange(len(in_order))
        stamps, tick_s = np.sort(packets["stamp"][in_order]), video.stream.time_base
        assert tick_s
        index = FrameIndex(
            time_ms=(stamps - stamps[0]) * 1000.0 * tick_s.numerator / tick_s.denominator,
            packet_frames=packet_frames,
            packet_is_key=packets["is_key"],
            width_px=first.height if quarter_turns % 2 else first.width,
            height_px=first.width if quarter_turns % 2 else first.height,
            quarter_turns=quarter_turns,
            can_copy_stream=not is_cut_short and _suits_browsers(video, first, packets, start),
            doubtful_frames=doubtful_frames,
        )
        has_clock = video.container.format.name not in _DEMUXERS_WITHOUT_CLOCK
        first_ms = float(1000 * int(stamps[0]) * tick_s)
        is_web_ready = (
            start == 0 and not find_holes(index.time_ms).any() and _is_web_file(file, video, packets[in_order])
        )
        return Probe(index, first_ms, has_clock, is_cut_short, is_web_ready)


def _first_sound_packet(first: av.VideoFrame, packets: _Packets) -> int:
    """Not always the first: Pupil Invisible can start a file with one that cannot be decoded."""
    return first.pts if first.key_frame and first.pts is not None and 0 <= first.pts < len(packets) else 0


def _list_packets(file: File, video: OpenVideo) -> tuple[_Packets, bool]:
    """The packets, and whether the file ends before it should."""
    packets = np.fromiter(islice(_describe_packets(video), MAX_FRAMES + 1), _PACKET)
    if len(packets) > MAX_FRAMES:
        raise BadInput(f"{file.shown} has more than {MAX_FRAMES:,} frames, which is the limit. Split it.")
    listed = np.fromiter((entry.pos for entry in video.stream.index_entries if entry.size), np.int64)
    if 0 < len(packets) < len(listed) and packets["end_byte"].max() > listed[len(packets)]:
        raise BadInput(
            f"{file.shown} is damaged: frames are lost in its middle, which would shift all later ones. Copy it again."
        )
    is_cut_short = bool(len(packets) < len(listed) or (packets["end_byte"][-1:] < 0).any())
    if is_cut_short:  # a lost frame can belong before the last ones that are there
        packets["is_shown"] &= packets["stamp"] <= packets["decode_stamp"].max(initial=0)
    if not packets["is_shown"].any():
        raise BadInput(f"{file.shown} has no complete frame. Copy it again.")
    return packets, is_cut_short


def _describe_packets(video: OpenVideo) -> Iterator[tuple[int, int, bool, bool, bool, int]]:
    stores_pts = video.container.format.name != "avi"  # FFmpeg's are guesses there
    stamp = -1
    for packet in video.packets():
        stated = packet.pts if stores_pts and packet.pts is not None else packet.dts
        stamp = stamp + 1 if stated is None else stated
        decode_stamp = stamp if packet.dts is None else packet.dts
        end_byte = -1 if packet.is_corrupt else (packet.pos or 0) + packet.size
        is_idr = packet.is_keyframe and _is_idr(packet)
        yield stamp, decode_stamp, packet.is_keyframe, is_idr, not (packet.is_discard or packet.is_corrupt), end_byte


def _is_idr(packet: Packet) -> bool:
    """Whether this is H.264, stored as in MP4, that starts afresh. Browsers go wrong seeking to other keyframes."""
    codec = packet.stream.codec_context
    if codec.name != "h264" or not (codec.extradata or b"").startswith(b"\x01"):
        return False
    data, start = memoryview(packet), 0
    while start + 4 < len(data):  # each unit is its length in four bytes, then its type in five bits
        if data[start + 4] & 0x1F == _IDR_SLICE:
            return True
        start += 4 + int.from_bytes(data[start : start + 4])
    return False


def _order_shown_packets(file: File, video: OpenVideo, packets: _Packets) -> tuple[Ints, Ints]:
    """Their places in the order shown, and the frames whose order is in doubt."""
    shown = np.flatnonzero(packets["is_shown"])
    stamps = packets["stamp"][shown]
    if not video.stream.codec_context.has_b_frames or (np.diff(stamps) < 0).any():
        return shown[stamps.argsort(kind="stable")], np.empty(0, np.int64)
    # The codec reorders frames but the file does not say how, so ask the decoder.
    with open_video(file) as again:
        frames = again.decode(np.arange(len(packets)), np.ones(len(packets), bool))
        decoded = np.array([*dict.fromkeys(frame.pts for frame in frames)], np.int64)
    has_come, groups = np.isin(shown, decoded), packets["is_key"].cumsum()
    shown[has_come] = decoded[np.isin(decoded, shown)]
    # A packet that fails keeps its place, though it could belong anywhere in its group.
    return shown, np.flatnonzero(np.isin(groups[shown], groups[shown[~has_come]]))


def _is_web_file(file: File, video: OpenVideo, packets_in_order: _Packets) -> bool:
    return bool(
        len(video.container.streams) == 1
        and "mp4" in video.container.format.name
        and video.container.metadata.get("major_brand", "qt").strip() != "qt"
        and packets_in_order["stamp"][0] == 0
        and (np.diff(packets_in_order["stamp"]) > 0).all()
        and packets_in_order["end_byte"].max() == file.path.stat().st_size  # no index follows the frames
    )


def _suits_browsers(video: OpenVideo, first: av.VideoFrame, packets: _Packets, start: int) -> bool:
    all_are_shown, packets = packets["is_shown"].all(), packets[start:]
    longest_group = np.diff([*np.flatnonzero(packets["is_key"]), len(packets)]).max(initial=0)
    return bool(
        packets["is_idr"][0]
        and (packets["is_idr"] == packets["is_key"]).all()
        and first.format.name in ("yuv420p", "yuvj420p")
        and video.stream.profile in ("Baseline", "Constrained Baseline", "Main", "High")
        and not first.rotation
        and not first.interlaced_frame
        and video.stream.sample_aspect_ratio in (None, 0, 1)
        and all_are_shown
        and packets["stamp"].argmin() == 0
        and longest_group * first.width * first.height <= _MAX_PIXELS_PER_SEEK
    )
