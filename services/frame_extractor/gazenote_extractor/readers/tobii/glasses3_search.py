"""Which of a folder's files make up recordings of Tobii Glasses 3."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from gazenote.errors import BadInput
from gazenote.vendor_files import is_wanted
from gazenote_extractor.files import File, Folder
from gazenote_extractor.readers.tobii.glasses3_files import Manifest, Stream, holds_gaze
from gazenote_extractor.readers.tobii.json_files import read_json
from gazenote_extractor.readers.video_matching import Match, Wanted, match_videos

_GAZE_NAMES = ("gazedata", "gazedata.*")
_KIND_IN_NAME = re.compile(r"[ ._-]*(?<![a-z])(gaze|event)s?[ _-]?(data)?(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class RecordingFiles:
    match: Match
    gaze_file: File | None
    event_file: File | None = None
    manifest_file: File | None = None
    pair_name: str | None = None
    neighbours: list[File] = field(default_factory=list)  # by which a video without gaze is known as Tobii's


def find_recording_files(folder: Folder) -> list[RecordingFiles]:
    gaze_files = [file for file in folder.files if is_wanted(file.path) and holds_gaze(file)]
    if not (whole := _whole_recording(folder, gaze_files)):
        return _pairs(folder, gaze_files) if gaze_files else []
    others = [file for file in gaze_files if file != whole.gaze_file and not file.matches(*_GAZE_NAMES)]
    has_other_videos = len(folder.scene_videos) > len(whole.match.videos)
    pairs = _pairs(folder, others) if others and has_other_videos else []
    return [whole, *(pair for pair in pairs if pair.gaze_file)]


def _pairs(folder: Folder, gaze_files: list[File]) -> list[RecordingFiles]:
    by_name = {_pair_name(file): file for file in gaze_files}  # a file and its unpacked copy count once
    event_files = {_pair_name(file): file for file in folder.files if file.matches("*eventdata*.gz")}
    matches = match_videos(folder, [Wanted(name) for name in by_name])
    pairs = [
        RecordingFiles(match, file, event_files.get(name), pair_name=name)
        for (name, file), match in zip(by_name.items(), matches, strict=True)
    ]
    matched = {video for match in matches for video in match.videos}
    lone = {video.path.stem: video for video in folder.scene_videos if matched and video not in matched}
    neighbours = next(
        ([*filter(None, [pair.gaze_file]), *pair.match.videos] for pair in pairs if pair.match.videos), []
    )
    return pairs + [
        RecordingFiles(Match([video], is_guess=True), None, pair_name=name, neighbours=neighbours)
        for name, video in lone.items()
    ]


def _whole_recording(folder: Folder, gaze_files: list[File]) -> RecordingFiles | None:
    manifest_file, manifest = folder.find("*.g3"), Manifest()
    with suppress(BadInput):
        manifest = read_json(manifest_file, Manifest) if manifest_file else manifest
    usual = next((file for file in gaze_files if file.matches(*_GAZE_NAMES)), None)
    gaze_file = _named(folder, manifest.gaze) or folder.find("gazedata.gz") or usual
    if not manifest_file and not gaze_file:
        return None
    video = _named(folder, manifest.scenecamera) or folder.find("scenevideo.mp4")
    videos = [video] if video else folder.scene_videos
    fault = "" if len(videos) == 1 else f"There is no scenevideo.mp4 in {folder.shown}. Copy the whole recording."
    event_file = _named(folder, manifest.events) or folder.find("eventdata.gz", "eventdata")
    gaze_file = gaze_file or (gaze_files[0] if len(gaze_files) == 1 else None)
    return RecordingFiles(Match([] if fault else videos, fault), gaze_file, event_file, manifest_file)


def _named(folder: Folder, stream: Stream | None) -> File | None:
    """Only a name in the folder counts, never a path."""
    return next(
        (file for file in folder.files if stream and file.path.name == stream.file and is_wanted(file.path)), None
    )


def _pair_name(file: File) -> str:
    stem = re.sub(r"(\.(tsv|txt|jsonl?))?(\.gz)?$", "", file.path.name, count=1, flags=re.IGNORECASE)
    return _KIND_IN_NAME.sub("", stem).strip(" ._-") or stem
