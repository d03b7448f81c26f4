"""Neon and Pupil Invisible recordings, as the phone writes them and as they are exported."""

import json

import numpy as np

from tests.videos import draw_numbered_frame, write_numbered_video

START_NS = 1_760_676_788_219_000_001  # no float holds it
RECORDING_ID = "d69bb34f-0000-4000-8000-000000000001"
SCENE_NAMES = {"Neon": "Neon Scene Camera v1", "Pupil Invisible": "PI world v1"}
MATRIX = [[888.0, 0, 805.0], [0, 887.0, 618.0], [0, 0, 1]]
DISTORTION = [-0.13, 0.108, 0, 0, 0, 0.17, 0.052, 0.025]
MOVEMENT = [
    *[("event_type", "<i4"), ("start_timestamp_ns", "<i8"), ("end_timestamp_ns", "<i8"), ("ends", "<f4", 4)],
    *[("mean_gaze_x", "<f4"), ("mean_gaze_y", "<f4"), ("speeds", "<f4", 4)],
]
# Three parts of 2 s with 2 s between them. Each has 20 frames and a look from 0.5 to 0.7 s, at its frame 6.
PART_STARTS_MS = (0, 4000, 8000)
LOOKS = [(500, 700, 80.5, 60.25), (4500, 4700, 160, 120), (8500, 8700, 240, 180)]
FRAMES = [6, 26, 46]


def ns(time_ms):
    return START_NS + np.rint(np.multiply(time_ms, 1e6)).astype(np.int64)


def write_frames(path, first, count, **options):
    """They play in 0.8 of the time in which they were recorded."""
    write_numbered_video(
        path, np.arange(count) * 80, draw=lambda n, *size: draw_numbered_frame(first + n, *size), **options
    )


def write_info(path, device="Neon", **changes):
    info = {
        "recording_id": RECORDING_ID,
        "wearer_id": "wearer-1",
        "start_time": START_NS,
        "app_version": "2.9.31-prod",
        "data_format_version": "2.5" if device == "Neon" else "1.4",
        "gaze_offset": [10.0, 5.0],
    }
    path.write_text(json.dumps(info | changes))


def write_events(folder):
    (folder / "event.txt").write_text("recording.begin\nKüche\n", "utf-8")
    ns([-250, 4500]).tofile(folder / "event.time")


def write_native(folder, device="Neon"):
    """Only Neon detects fixations on the phone."""
    for index, (start_ms, (first_ms, last_ms, x, y)) in enumerate(zip(PART_STARTS_MS, LOOKS, strict=True)):
        part = f"ps{index + 1}"
        write_frames(folder / f"{SCENE_NAMES[device]} {part}.mp4", 20 * index, 20)
        ns(start_ms + 100 * np.arange(20)).tofile(folder / f"{SCENE_NAMES[device]} {part}.time")
        ns(np.linspace(first_ms, last_ms, 41)).tofile(folder / f"gaze {part}.time")
        np.full((41, 2), (x, y), "<f4").tofile(folder / f"gaze {part}.raw")
        (folder / f"worn {part}.raw").write_bytes(b"\xff" * 42)
        if device == "Neon":
            spans = [(0, ns(first_ms - 30), ns(first_ms)), (1, ns(first_ms), ns(last_ms))]
            np.array([(*span, 0, x, y, 0) for span in spans], MOVEMENT).tofile(folder / f"fixations {part}.raw")
            ns([first_ms, last_ms]).tofile(folder / f"fixations {part}.time")
    lens = np.array([*np.ravel(MATRIX), *DISTORTION], "<f8").tobytes()
    calibration = (b"\x01123456" + lens).ljust(803, b"\0") if device == "Neon" else b"abcde" + lens + bytes(72)
    (folder / "calibration.bin").write_bytes(calibration)
    (folder / "gaze.dtype").write_text('[("x", "float32"), ("y", "float32")]')
    (folder / "wearer.json").write_text('{"uuid": "wearer-1", "name": "a name"}')
    (folder / ("Neon Sensor Module v1 ps1.mp4" if device == "Neon" else "PI left v1 ps1.mp4")).write_bytes(b"an eye")
    write_info(folder / "info.json", device)
    write_events(folder)
    return folder


def write_table(path, header, rows, recording_id=RECORDING_ID, *, of_cloud=True):
    path.parent.mkdir(parents=True, exist_ok=True)
    section_header, section = ("section id,", "27d80d6b,") if of_cloud else ("", "")
    lines = [f"{section}{recording_id},{','.join(map(str, row))}\n" for row in rows]
    path.write_text(f"{section_header}recording id,{header}\n{''.join(lines)}", "utf-8")


def write_fixation_table(folder, looks=LOOKS, **options):
    header = "fixation id,start timestamp [ns],end timestamp [ns],duration [ms],fixation x [px],fixation y [px]"
    rows = [(n, ns(start), ns(end), end - start, x, y) for n, (start, end, x, y) in enumerate(looks, start=11)]
    write_table(folder / "fixations.csv", header, rows, **options)


def write_gaze_table(path, **options):
    rows = [
        (time_ns, x, y, 1.0, n, "")
        for n, (start, end, x, y) in enumerate(LOOKS, start=11)
        for time_ns in ns(np.linspace(start, end, 41))
    ]
    header = "timestamp [ns],gaze x [px],gaze y [px],worn,fixation id,blink id"
    write_table(path, header, [*rows, (ns(9000), 1, 1, 0.0, "", 1)], **options)


def write_timeseries(folder, device="Neon", *, of_cloud=True):
    """Ten seconds without a gap, so the looks are at frames 6, 46 and 86."""
    write_frames(folder / ("27d80d6b_0.0-10.0.mp4" if of_cloud else "world.mp4"), 0, 100)
    write_fixation_table(folder, of_cloud=of_cloud)
    write_gaze_table(folder / "gaze.csv", of_cloud=of_cloud)
    times = [[time_ns if of_cloud else f"{time_ns:.16e}"] for time_ns in ns(100 * np.arange(100))]
    write_table(folder / "world_timestamps.csv", "timestamp [ns]", times, of_cloud=of_cloud)
    write_table(folder / "events.csv", "timestamp [ns],name,type", [(ns(4500), "Küche", "cloud")], of_cloud=False)
    write_info(folder / "info.json", device)
    if of_cloud:
        (folder / "scene_camera.json").write_text(json.dumps({"camera_matrix": MATRIX, "dist_coefs": [DISTORTION]}))
    else:
        calibration = {"scene_camera_matrix": MATRIX, "scene_distortion_coefficients": DISTORTION}
        (folder / "calibration.json").write_text(json.dumps(calibration))
    return folder
