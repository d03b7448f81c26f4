"""Which of the files that vendors' software writes are uploaded. All others stay on the user's machine."""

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
_BULKY_FILES = (
    *("pupil.pldata", "offline_pupil.pldata", "pupil_positions.csv", "3d_eye_states.csv", "eye_state ps*"),
    *("imu.csv", "imu ps*", "extimu ps*", "imudata.gz", "gaze_right ps*", "gaze_left ps*"),
)


def is_of_eyes(path: PurePath) -> bool:
    return _matches(path, _EYE_FILES)


def is_wanted(path: PurePath) -> bool:
    readable = path.suffix.lower() in _DATA_SUFFIXES | VIDEO_SUFFIXES or path.name.lower() in _DATA_NAMES
    is_macos_shadow = path.name.startswith("._") or "__MACOSX" in path.parts
    return readable and not is_macos_shadow and not _matches(path, _EYE_FILES + _BULKY_FILES)


def is_archive(path: PurePath) -> bool:
    """A zip that may hold recordings. Pupil Labs' phones leave a zipped log in each of theirs."""
    return _matches(path, ("*.zip",)) and not _matches(path, (".*", "*.log.zip"))


def _matches(path: PurePath, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(path.name.lower(), pattern) for pattern in patterns)
