"""Writes recordings as Tobii's glasses and Pro Lab do."""

import gzip
import json
import struct

from tests.formats.looks import LOOKS, SAMPLE_TIMES_MS, SIZE, look_at, write_video

CALIBRATION = {
    "focal-length": [76, 77],
    "principal-point": [81, 59],
    "radial-distortion": [-0.0625, 0.03125, -0.015625],
    "tangential-distortion": [0.001953125, 0.0009765625],
    "resolution": SIZE,
}


def write_lines(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    content = "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines).encode()
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)


def shares(time_ms):
    return (look := look_at(time_ms)) and [look[1] / SIZE[0], look[2] / SIZE[1]]


def g3_gaze(first_ms=0):
    return [
        {"type": "gaze", "timestamp": (ms + first_ms) / 1000, "data": {"gaze2d": shares(ms)} if shares(ms) else {}}
        for ms in SAMPLE_TIMES_MS
    ]


def write_g3(folder, first_ms=200):
    """The video starts at `first_ms` on its own clock, as the real ones do."""
    write_video(folder / "scenevideo.mp4", first_ms)
    write_lines(folder / "gazedata.gz", g3_gaze(first_ms))
    events = [
        '{"type":"syncport","timestamp":0.614680,"data":{"direction":"out","value":0}}',
        '{"type":"event","timestamp":1.2,"data":{"tag":"trial start","object":{"n":1}}}',
    ]
    write_lines(folder / "eventdata.gz", events)
    manifest = {
        "uuid": "0c1e",
        "name": "Kim",
        "duration": 1.6,
        "meta-folder": "meta",
        "scenecamera": {"file": "scenevideo.mp4", "camera-calibration": CALIBRATION},
        "eyecameras": None,
        "gaze": {"file": "gazedata.gz", "samples": len(SAMPLE_TIMES_MS)},
        "events": {"file": "eventdata.gz"},
    }
    write_lines(folder / "recording.g3", [manifest])
    write_lines(folder / "meta/participant", [{"name": "Kim"}])
    return folder


def write_g2_segment(folder, zero_us, syncs=((0, 0), (640, 640)), first_number=0):
    """`syncs` are the device's and the video's time, in ms from the video's start."""
    write_video(folder / "fullstream.mp4", first_number=first_number)
    lines = [{"ts": zero_us + 1000 * ms, "s": 0, "vts": 1000 * video_ms} for ms, video_ms in syncs]
    lines += [{"ts": zero_us + 50_000, "s": 1, "vts": 0}, {"ts": zero_us + 400_001, "s": 0, "dir": "in", "sig": 1}]
    lines.append({"ts": zero_us + 900_000, "s": 0, "ets": 1, "type": "trial", "tag": "A"})
    for ms in reversed(range(-100, SAMPLE_TIMES_MS.stop, 20)):
        lines.append({"ts": zero_us + 1000 * ms, "s": 0 if shares(ms) else 1, "l": 8, "gp": shares(ms) or [0, 0]})
        lines += [{"ts": zero_us + 1000 * ms, "s": 0, "pd": 5.5, "eye": "left"}] * (ms % 200 == 0)
    write_lines(folder / "livedata.json.gz", lines)


def write_g2(card, zeros_us=(485_478_112,)):
    folder = card / "projects/pr1/recordings/gz7"
    for number, zero_us in enumerate(zeros_us, 1):
        write_g2_segment(folder / f"segments/{number}", zero_us, first_number=35 * (number - 1))
    details = {"rec_id": "gz7", "rec_info": {"Name": "Recording011"}, "rec_segments": len(zeros_us)}
    write_lines(folder / "recording.json", [details])
    write_lines(folder / "participant.json", [{"pa_id": "vx2", "pa_info": {"Name": "Kim"}}])
    lens = [*CALIBRATION["focal-length"], 0, *CALIBRATION["principal-point"], *CALIBRATION["radial-distortion"]]
    camera = struct.pack("<4x23f2h", *[0] * 12, *lens, *CALIBRATION["tangential-distortion"], 0, *SIZE)
    records = struct.pack("<hhi", 10, 0, 5) + bytes(8) + struct.pack("<hhi", 300, 0, len(camera)) + camera
    (folder / "segments/1/et.tslv.gz").write_bytes(gzip.compress(records))
    return folder


def pro_lab_rows(name="Recording1", participant="Kim", per_ms=1000, x_shift=0):
    """With bare names of columns. A gyroscope's row follows each sample, and repeats its fixation."""
    identity = {"Participant name": participant, "Recording name": name}
    rows = [{"Recording timestamp": 0, "Sensor": "", **identity, "Event": "RecordingStart"}]
    for ms in SAMPLE_TIMES_MS:
        movement = {"Eye movement type": "EyesNotFound", "Gaze event duration": 80, "Eye movement type index": 7}
        gaze = {}
        if look := look_at(ms):
            number, x, y = look
            duration_ms = LOOKS[number - 1][1] - LOOKS[number - 1][0] + 20
            movement = dict(zip(movement, ["Fixation", duration_ms, number + 6], strict=True))
            movement |= {"Fixation point X": x + x_shift, "Fixation point Y": y}
            gaze = {"Gaze point X": x + x_shift, "Gaze point Y": y}
        shared = {**identity, "Recording media name": "scenevideo.mp4", **movement}
        rows.append({"Recording timestamp": ms * per_ms, "Sensor": "Eye Tracker", **shared, **gaze})
        rows.append({"Recording timestamp": (ms + 7) * per_ms, "Sensor": "Gyroscope", **shared, "Gyro X": "-0,25"})
    return [*rows, {"Recording timestamp": 1390 * per_ms, **identity, "Event": "Key", "Event value": "a"}]


def write_table(path, rows, renamed=None, without=(), delimiter="\t"):
    columns = [column for column in dict.fromkeys(column for row in rows for column in row) if column not in without]
    cells = [[(renamed or {}).get(column, column) for column in columns]]
    cells += [[row.get(column, "") for column in columns] for row in rows]
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".xlsx":
        from openpyxl import Workbook

        workbook = Workbook()
        for row in cells:
            workbook.active.append([None if cell == "" else cell for cell in row])
        workbook.save(path)
    else:
        path.write_bytes("".join(delimiter.join(map(str, row)) + "\r\n" for row in cells).encode())
    return path
