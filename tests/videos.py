"""Videos in which every frame says which one it is."""

import csv
from fractions import Fraction

import av
import cv2
import numpy as np

_BITS = 16
_TICKS_PER_MS = 90


def draw_numbered_frame(number, width=320, height=240):
    """BGR. The top quarter holds the number's bits as blocks, and their inverse under them as a check."""
    frame = np.full((height, width, 3), (150, 90, 40), np.uint8)
    bits = np.array([number >> bit & 1 for bit in range(_BITS)], np.uint8)
    code = cv2.resize(np.stack([bits, 1 - bits]) * 255, (width, height // 4), interpolation=cv2.INTER_NEAREST)
    frame[: height // 4] = code[..., None]
    origin, thickness = (width // 8, height * 3 // 4), max(1, height // 50)
    cv2.putText(frame, str(number), origin, cv2.FONT_HERSHEY_SIMPLEX, height / 100, (255, 255, 255), thickness)
    return frame


def read_frame_number(image):
    """From a whole frame at any scale: a BGR array, or the bytes of a JPEG or PNG."""
    if not isinstance(image, np.ndarray):
        image = cv2.imdecode(np.frombuffer(image, np.uint8), cv2.IMREAD_COLOR)
    grey = cv2.cvtColor(image[: len(image) // 4], cv2.COLOR_BGR2GRAY)
    bits, inverse = cv2.resize(grey, (_BITS, 2), interpolation=cv2.INTER_AREA).astype(int)
    assert np.abs(bits - inverse).min() > 60, "the image holds no frame number"
    return sum(1 << int(bit) for bit in np.flatnonzero(bits > inverse))


def write_numbered_video(
    path,
    times_ms,
    *,
    size=(320, 240),
    codec="libx264",
    pixel_format="yuv420p",
    options=None,
    container_options=None,
    with_audio=False,
    rotation=0,
    time_base=Fraction(1, 1000 * _TICKS_PER_MS),
    draw=draw_numbered_frame,
):
    """One frame at each time. `size` is as shown: with a `rotation`, the stored frames are turned the other way."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if options is None:
        options = {"preset": "veryfast", "g": "12", "sc_threshold": "0"} if codec == "libx264" else {}
    with av.open(str(path), "w", options=container_options or {}) as container:
        audio = container.add_stream("aac", rate=8000, layout="mono") if with_audio else None
        stream = container.add_stream(codec, rate=30, options=options)
        stream.width, stream.height = size[::-1] if rotation % 180 else size
        stream.pix_fmt = pixel_format
        stream.time_base = stream.codec_context.time_base = time_base
        if rotation:
            stream.set_display_rotation(rotation)
        if audio:
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.float32), "fltp", "mono")
            silence.sample_rate, silence.pts = 8000, 0
            container.mux(audio.encode(silence) + audio.encode())
        for number, time_ms in enumerate(times_ms):
            picture = np.ascontiguousarray(np.rot90(draw(number, *size), -rotation // 90))
            frame = av.VideoFrame.from_ndarray(picture, "bgr24")
            frame.pts, frame.time_base = round(float(time_ms) / 1000 / time_base), time_base
            _mux(container, stream.encode(frame))
        _mux(container, stream.encode())
    return path


def _mux(container, packets):
    for packet in packets:
        packet.duration = max(1, round(1 / (30 * packet.time_base)))  # or an MP4 can end before its last frame
        container.mux(packet)


def write_plain_recording(folder, times_ms, fixations, **video_options):
    """`fixations` are (id, start_ms, end_ms, x_px, y_px)."""
    write_numbered_video(folder / "video.mp4", times_ms, **video_options)
    with (folder / "fixations.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("fixation_id", "start_ms", "end_ms", "x_px", "y_px"), *fixations])
    return folder
