"""Reading video. Frames are told apart by their packets, never by a frame rate or by seeking."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice

import av
import numpy as np
from av.container import InputContainer
from av.video.stream import VideoStream

from gazenote.errors import BadInput
from gazenote_extractor.files import File
from gazenote_extractor.frame_index import NO_FRAME, Flags, FrameIndex, Ints
from gazenote_extractor.heartbeat import beat

MAX_SIDE_PX = 8192

# Other demuxers follow playlists to files and hosts that are not part of the upload.
_DEMUXERS = "mov,matroska,avi,mjpeg,jpeg_pipe,mpegts"
_MAX_PACKETS_BEFORE_A_FRAME = 1000


@dataclass(frozen=True)
class OpenVideo:
    container: InputContainer
    stream: VideoStream

    def packets(self) -> Iterator["av.Packet[VideoStream]"]:
        """Up to the end of the file, or to where it is cut off."""
        with suppress(av.InvalidDataError, av.EOFError):
            for packet in self.container.demux(self.stream):
                beat()
                if packet.size:
                    yield packet

    def decode(self, stamps: Ints, needed: Flags) -> Iterator[av.VideoFrame]:
        """Decodes the needed packets. A frame's `pts` is its packet's stamp; one that fails to decode is left out."""
        self.stream.thread_type = "AUTO"
        has_skipped = False
        for packet, stamp, is_needed in zip(self.packets(), stamps, needed, strict=False):
            if not is_needed:
                has_skipped = True
                continue
            if has_skipped:
                yield from self._drain()
                has_skipped = False
            packet.pts, packet.dts = int(stamp), None
            yield from self._decode_packet(packet)
        yield from self._drain()

    def first_frame(self) -> av.VideoFrame | None:
        for packet in chain(islice(self.packets(), _MAX_PACKETS_BEFORE_A_FRAME), [None]):
            if frames := self._decode_packet(packet):
                return frames[0]
        return None

    def _drain(self) -> list[av.VideoFrame]:
        frames = self._decode_packet(None)
        self.stream.codec_context.flush_buffers()
        return frames

    def _decode_packet(self, packet: "av.Packet[VideoStream] | None") -> list[av.VideoFrame]:
        try:
            return self.stream.codec_context.decode(packet)
        except av.error.MemoryError:
            raise
        except av.FFmpegError:
            return []


@contextmanager
def open_video(file: File) -> Iterator[OpenVideo]:
    try:
        container = av.open(str(file.path), container_options={"format_whitelist": _DEMUXERS}, metadata_errors="ignore")
    except av.FFmpegError as error:
        raise BadInput(
            f"{file.shown} cannot be opened as a video. It may be damaged, incompletely copied, "
            "or from a recording that was never stopped."
        ) from error
    with container:
        stream = container.streams.best("video")
        if not isinstance(stream, VideoStream) or stream.codec_context is None:
            raise BadInput(f"{file.shown} has no video track that can be decoded. Convert it to H.264 in MP4.")
        if max(stream.width, stream.height) > MAX_SIDE_PX:
            raise BadInput(f"{file.shown} is {stream.width}×{stream.height} px. The limit is {MAX_SIDE_PX} px a side.")
        yield OpenVideo(container, stream)


def can_decode(file: File) -> bool:
    try:
        first_frame(file)
    except BadInput:
        return False
    return True


def first_frame(file: File) -> av.VideoFrame:
    with open_video(file) as video:
        if frame := video.first_frame():
            return frame
    raise BadInput(f"{file.shown} has no frame that can be decoded. Copy it again, or convert it to H.264 in MP4.")


def read_frames(file: File, index: FrameIndex, wanted: Iterable[int]) -> Iterator[tuple[int, av.VideoFrame]]:
    """Each wanted frame once, in order, with its number. Raises BadInput rather than give another picture."""
    due = deque(sorted(set(wanted)))
    # Some files mark packets as keyframes that a decoder cannot start from. They are read again without skipping.
    for needed in (index.packets_needed_for(np.array(due, np.int64)), index.packets_needed_for_all):
        if not due:
            return
        for number, frame in _sound_frames(file, index, needed):
            if number > due[0]:
                break
            if number == due[0]:
                yield due.popleft(), frame
                if not due:
                    return
    raise BadInput(
        f"{file.shown} is damaged: frame {due[0]}, at {index.time_ms[due[0]] / 1000:.2f} s, cannot be decoded. "
        "Copy the file again, or convert it with a video tool that repairs it."
    )


def _sound_frames(file: File, index: FrameIndex, needed: Flags) -> Iterator[tuple[int, av.VideoFrame]]:
    """Leaves out all from a lost or damaged frame to the next keyframe, which a decoder paints from older pictures."""
    expected = np.sort(index.packet_frames[needed & (index.packet_frames != NO_FRAME)])
    place, is_sound = -1, True
    with open_video(file) as video:
        for frame in video.decode(index.packet_frames, needed):
            if frame.pts is None or frame.pts == NO_FRAME:
                continue
            previous, place = place, int(expected.searchsorted(frame.pts))
            is_sound = not frame.is_corrupt and (frame.key_frame or (is_sound and place == previous + 1))
            if is_sound:
                yield frame.pts, frame
