"""Which of the files that vendors' software writes are uploaded. All others stay on the user's machine."""

import re
from fnmatch import fnmatchcase
from pathlib import PurePath

VIDEO_SUFFIXES = frozenset({".avi", ".h264", ".m4v", ".mjpeg", ".mkv", ".mov", ".mp4", ".webm"})
_DATA_SUFFIXES = frozenset(
    {".bin", ".csv", ".dtype", ".g3", ".gz", ".intrinsics", ".json", ".meta", ".npy", ".pldata", ".raw", ".time"}
    | {".jsonl", ".tsv", ".txt", ".xlsx"}
)
_DATA_NAMES = frozenset({"eventdata", "gaze_mappers.msgpack", "gazedata", "participant"})

# Patterns are in lower case. The eye cameras' files could identify a participant.
_EYE_FILES = (
    *("eye[01].*", "eye[01]_*", "neon sensor module *", "pi left *", "pi right *"),
    *("eyesstream.*", "eyevideo*", "eyecamera*", "*-eye.*", "*-eyes.*"),
)
# What people make of those names, such as P01_eye0.mp4. "eye tracking.mp4" is a scene video.
_EYE_VIDEO = re.compile(
    r"^eyes?$|(?<![a-z])(eyes?[01](?!\d)|eyes?[ _-]?(left|right|cam|camera|video|stream)|(left|right)[ _-]?eye"
    r"|neon.sensor.module|pi.(left|right).v1)(?![a-z])"
)
_BULKY_FILES = (
    *("pupil.pldata", "offline_pupil.pldata", "pupil_positions.csv", "3d_eye_states.csv", "eye_state ps*"),
    *("imu.csv", "imu ps*", "extimu ps*", "imudata.gz", "gaze_right ps*", "gaze_left ps*"),
)


def is_of_eyes(path: PurePath) -> bool:
    is_video = path.suffix.lower() in VIDEO_SUFFIXES
    return _matches(path, _EYE_FILES) or (is_video and bool(_EYE_VIDEO.search(path.stem.lower())))


def is_wanted(path: PurePath) -> bool:
    readable = path.suffix.lower() in _DATA_SUFFIXES | VIDEO_SUFFIXES or path.name.lower() in _DATA_NAMES
    is_macos_shadow = path.name.startswith("._") or "__MACOSX" in path.parts
    return readable and not is_macos_shadow and not is_of_eyes(path) and not _matches(path, _BULKY_FILES)


def is_archive(path: PurePath) -> bool:
    """A zip that may hold recordings. Pupil Labs' phones leave a zipped log in each of theirs."""
    return _matches(path, ("*.zip",)) and not _matches(path, (".*", "*.log.zip"))


def _matches(path: PurePath, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(path.name.lower(), pattern) for pattern in patterns)
