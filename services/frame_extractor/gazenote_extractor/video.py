"""Reading video. Frames are told apart by their packets, never by a frame rate or by seeking."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import groupby
from typing import TypeAlias

import av
from av.container import InputContainer
from av.video.codeccontext import VideoCodecContext
from av.video.stream import VideoStream

from gazenote.errors import BadInput
from gazenote_extractor.files import File
from gazenote_extractor.frame_index import Flags, Ints
from gazenote_extractor.heartbeat import beat

MAX_SIDE_PX = 8192

Packet: TypeAlias = "av.Packet[VideoStream]"

# Other demuxers follow playlists to files and hosts that are not part of the upload.
_DEMUXERS = "mov,matroska,avi,mjpeg,jpeg_pipe,mpegts,h264"
# FFmpeg decodes a frame while it opens a file, and a stream can be larger than its header says.
_NO_HUGE_FRAMES = {"max_pixels": str(MAX_SIDE_PX**2)}
_MAX_PACKETS_BEFORE_A_FRAME = 1000


@dataclass(frozen=True)
class OpenVideo:
    container: InputContainer
    stream: VideoStream

    def packets(self) -> Iterator[Packet]:
        """Up to the end of the file, or to where it is cut off."""
        with suppress(av.InvalidDataError, av.EOFError):
            for packet in self.container.demux(self.stream):
                beat()
                if packet.size:
                    yield packet

    def decode(self, stamps: Ints, needed: Flags) -> Iterator[av.VideoFrame]:
        """Decodes the needed packets. A frame's `pts` is its packet's stamp; one that fails to decode is left out."""
        self.stream.thread_type = "AUTO"
        stamped = zip(self.packets(), stamps, needed, strict=False)
        for is_needed, run in groupby(stamped, key=lambda each: each[2]):
            if is_needed:
                yield from decode_run(self.stream.codec_context, ((packet, stamp) for packet, stamp, _ in run))


def decode_run(decoder: VideoCodecContext, packets: Iterable[tuple[Packet, int]]) -> Iterator[av.VideoFrame]:
    """Decodes packets with their stamps, and leaves the decoder ready to start afresh."""
    for packet, stamp in packets:
        packet.pts, packet.dts = int(stamp), None
        yield from _decode_packet(decoder, packet)
    yield from _decode_packet(decoder, None)
    decoder.flush_buffers()


def _decode_packet(decoder: VideoCodecContext, packet: "Packet | None") -> list[av.VideoFrame]:
    try:
        return decoder.decode(packet)
    except av.error.MemoryError:
        raise
    except av.FFmpegError:
        return []


@contextmanager
def open_video(file: File) -> Iterator[OpenVideo]:
    with _open(file, _NO_HUGE_FRAMES) as video:
        if not video.stream.width:  # some decoders forget a size that they refuse
            with _open(file, {"skip_frame": "all"}) as headers:
                _check_size(file, headers.stream)
        _check_size(file, video.stream)
        decoder = video.stream.codec_context
        # Unless it is strict, the JPEG decoder passes half a picture for a whole one.
        decoder.options = _NO_HUGE_FRAMES | ({"err_detect": "explode"} if decoder.name == "mjpeg" else {})
        yield video


@contextmanager
def _open(file: File, options: dict[str, str]) -> Iterator[OpenVideo]:
    try:
        container = av.open(
            str(file.path), options=options, container_options={"format_whitelist": _DEMUXERS}, metadata_errors="ignore"
        )
    except av.FFmpegError as error:
        raise BadInput(
            f"{file.shown} cannot be opened as a video. It may be damaged, incompletely copied, "
            "or from a recording that was never stopped."
        ) from error
    with container:
        stream = container.streams.best("video")
        if not isinstance(stream, VideoStream) or stream.codec_context is None:
            raise BadInput(f"{file.shown} has no video track that can be decoded. Convert it to H.264 in MP4.")
        yield OpenVideo(container, stream)


def _check_size(file: File, stream: VideoStream) -> None:
    if max(stream.width, stream.height) > MAX_SIDE_PX:
        raise BadInput(f"{file.shown} is {stream.width}×{stream.height} px. The limit is {MAX_SIDE_PX} px a side.")


def can_decode(file: File) -> bool:
    try:
        first_frame(file)
    except BadInput:
        return False
    return True


def first_frame(file: File) -> av.VideoFrame:
    """The first that can be decoded. Its `pts` is its packet's place in the file."""
    with open_video(file) as video:
        packets = zip(video.packets(), range(_MAX_PACKETS_BEFORE_A_FRAME), strict=False)
        if frame := next(decode_run(video.stream.codec_context, packets), None):
            return frame
    raise BadInput(f"{file.shown} has no frame that can be decoded. Copy it again, or convert it to H.264 in MP4.")
