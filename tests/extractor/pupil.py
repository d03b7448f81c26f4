"""Recordings as Pupil Capture and Pupil Player leave them."""

from fractions import Fraction

import msgpack
import numpy as np

from tests.videos import draw_numbered_frame, write_numbered_video

CLOCK_START_S = -3.25
TIMES_S = CLOCK_START_S + np.arange(101) / 10  # ten seconds, though the video plays for eight
FIRST_EXPORTED_FRAME = 20


def write_raw(folder, times_s=TIMES_S):
    write_numbered_video(folder / "world.mp4", np.arange(101) * 80, codec="mjpeg", pixel_format="yuvj422p")
    np.save(folder / "world_timestamps.npy", times_s)
    (folder / "eye0.mp4").write_bytes(b"an eye")
    (folder / "info.player.json").write_text("{}")
    return folder


def write_export(folder, fixations=((7, 3.0, 200, 0.25, 0.75), (8, 9.4, 200, 0.5, 0.1)), *, with_video=True):
    """A trimmed export. `fixations` are (id, s from the recording's start, duration in ms, x, y), or None."""
    folder.mkdir(parents=True)
    if fixations is not None:
        rows = [f"{n},{CLOCK_START_S + s:.4f},{ms},999,999,{x},{y},2d gaze,1.0 2.0\n" for n, s, ms, x, y in fixations]
        header = "id,start_timestamp,duration,start_frame_index,end_frame_index,norm_pos_x,norm_pos_y,method,base_data"
        (folder / "fixations.csv").write_text(f"{header}\n{''.join(rows)}")
    (folder / "gaze_positions.csv").write_text(
        "gaze_timestamp,world_index,confidence,norm_pos_x,norm_pos_y\n"
        "0.75,40,0.9,1.25,0.5\n-0.25,30,1.0,0.25,0.75\n0.25,35,0.0,0.0,0.0\n"
    )
    if with_video:
        times_s = TIMES_S[FIRST_EXPORTED_FRAME:]
        write_numbered_video(
            folder / "world.mp4",
            np.arange(len(times_s)) * 80,
            codec="mpeg4",
            time_base=Fraction(1, 65535),
            draw=lambda number, *size: draw_numbered_frame(number + FIRST_EXPORTED_FRAME, *size),
        )
        rows = [f"{time_s:f},{number}\n" for number, time_s in enumerate(times_s)]
        (folder / "world_timestamps.csv").write_text("# timestamps [seconds],pts\n" + "".join(rows))
    return folder


def write_pldata(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"".join(msgpack.packb(("topic", msgpack.packb(record))) for record in records))


def gaze_records(looks):
    """Steady gaze at 200 Hz. `looks` are (first s from the recording's start, count of samples, x, y)."""
    base_data = [msgpack.ExtType(13, msgpack.packb({0: "pupil"})), {1: [2.5]}]
    return [
        {"base_data": base_data, "timestamp": CLOCK_START_S + s + n / 200, "norm_pos": [x, y], "confidence": 0.9}
        for s, count, x, y in looks
        for n in range(count)
    ]


def fixation_records(fixations):
    """`fixations` are as for `write_export`."""
    return [
        {"id": n, "timestamp": CLOCK_START_S + s, "duration": ms, "norm_pos": [x, y], "base_data": [["gaze", 0.0]]}
        for n, s, ms, x, y in fixations
    ]


def write_world_part(folder, stem, first_frame, count):
    """These frames of the ten seconds, in a video that plays too fast."""
    write_numbered_video(
        folder / f"{stem}.mp4",
        np.arange(count) * 80,
        codec="mjpeg",
        pixel_format="yuvj422p",
        draw=lambda number, *size: draw_numbered_frame(first_frame + number, *size),
    )
    np.save(folder / f"{stem}_timestamps.npy", TIMES_S[first_frame : first_frame + count])
