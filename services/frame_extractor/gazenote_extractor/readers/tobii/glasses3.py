"""Tobii Glasses 3: a recording's folder, or videos that each have their gaze file beside them."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from gazenote.errors import BadInput
from gazenote.extraction import Camera
from gazenote.schemas import VendorClock
from gazenote.vendor_files import is_wanted
from gazenote_extractor.files import File, Folder
from gazenote_extractor.readers.base import Coordinates, Event, Gaze, Reader, VideoPart
from gazenote_extractor.readers.tobii.cameras import USUAL_GLASSES_3
from gazenote_extractor.readers.tobii.glasses3_files import (
    Manifest,
    Participant,
    Stream,
    holds_gaze,
    read_events,
    read_gaze,
)
from gazenote_extractor.readers.tobii.json_files import read_json
from gazenote_extractor.readers.video_matching import Match, Wanted, match_videos

_GAZE_NAMES = ("gazedata", "gazedata.*")
_KIND_IN_NAME = re.compile(r"[ ._-]*(?<![a-z])(gaze|event)s?[ _-]?(data)?(?![a-z])", re.IGNORECASE)


@dataclass
class Glasses3Reader(Reader):
    format = "Tobii Glasses 3"
    looks_for = "recording.g3, scenevideo.mp4 and gazedata.gz, or a video and its gaze file of the same name"

    root: Folder
    match: Match
    gaze_file: File | None
    event_file: File | None = None
    manifest_file: File | None = None
    pair_name: str | None = None
    neighbours: list[File] = field(default_factory=list)  # by which a video without gaze is known as Tobii's

    @classmethod
    def recognise(cls, folder: Folder) -> list[Self]:
        gaze_files = [file for file in folder.files if is_wanted(file.path) and holds_gaze(file)]
        if not (whole := cls._whole_recording(folder, gaze_files)):
            return cls._pairs(folder, gaze_files) if gaze_files else []
        others = [file for file in gaze_files if file != whole.gaze_file and not file.matches(*_GAZE_NAMES)]
        has_other_videos = len(folder.scene_videos) > len(whole.match.videos)
        pairs = cls._pairs(folder, others) if others and has_other_videos else []
        return [whole, *(pair for pair in pairs if pair.gaze_file)]

    @classmethod
    def _pairs(cls, folder: Folder, gaze_files: list[File]) -> list[Self]:
        by_name = {_pair_name(file): file for file in gaze_files}  # a file and its unpacked copy count once
        event_files = {_pair_name(file): file for file in folder.files if file.matches("*eventdata*.gz")}
        matches = match_videos(folder, [Wanted(name) for name in by_name])
        pairs = [
            cls(folder, match, file, event_files.get(name), pair_name=name)
            for (name, file), match in zip(by_name.items(), matches, strict=True)
        ]
        matched = {video for match in matches for video in match.videos}
        lone = {video.path.stem: video for video in folder.scene_videos if matched and video not in matched}
        neighbours = next((pair.files for pair in pairs if pair.match.videos), [])
        return pairs + [cls(folder, Match([lone[name]]), None, pair_name=name, neighbours=neighbours) for name in lone]

    @classmethod
    def _whole_recording(cls, folder: Folder, gaze_files: list[File]) -> Self | None:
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
        return cls(folder, Match([] if fault else videos, fault), gaze_file, event_file, manifest_file)

    @property
    def name(self) -> str | None:
        return self.pair_name

    @property
    def files(self) -> list[File]:
        own = [self.manifest_file, self.gaze_file, self.event_file, self._participant_file]
        return [*filter(None, own), *self.match.videos, *self.neighbours]

    @property
    def coordinates(self) -> Coordinates:
        return "shares"

    def video_parts(self) -> list[VideoPart]:
        if self.match.warning:
            self.warn(self.match.warning)
        return [VideoPart(self.match.video, zero_ms=0, fault=self.match.fault)]

    def gaze(self) -> Gaze:
        gaze, stated = self._gaze_and_line_count[0], self._stated.gaze
        if self.gaze_file and stated and stated.samples and abs(stated.samples - len(gaze.x)) > stated.samples // 100:
            self.warn(
                f"{self.gaze_file.shown} has {len(gaze.x):,} samples, but recording.g3 states {stated.samples:,}."
            )
        return gaze

    def events(self) -> list[Event]:
        return read_events(self.event_file, self.warn) if self.event_file else []

    def clock(self) -> VendorClock:
        return VendorClock(unit="s")

    def camera(self) -> Camera:
        calibration = (self._stated.scenecamera or Stream()).camera_calibration
        return calibration.camera() if calibration else USUAL_GLASSES_3

    def participant(self) -> str | None:
        return read_json(self._participant_file, Participant).name if self._participant_file else None

    def vendor_id(self) -> str | None:
        return self._stated.uuid

    def facts(self) -> dict[str, int | float | str]:
        gaze, calibration = self._stated.gaze or Stream(), (self._stated.scenecamera or Stream()).camera_calibration
        width_px, height_px = calibration.resolution if calibration else (None, None)
        facts = {
            "stated_width_px": width_px,
            "stated_height_px": height_px,
            "stated_duration_s": self._stated.duration,
            "stated_gaze_count": gaze.samples,
            "stated_valid_gaze_count": gaze.valid_samples,
        }
        with suppress(BadInput):
            facts["gaze_line_count"] = self._gaze_and_line_count[1]
        return {name: value for name, value in facts.items() if value is not None}

    @cached_property
    def _gaze_and_line_count(self) -> tuple[Gaze, int]:
        if not self.gaze_file:
            missing = f"gaze file for {self.match.videos[0].path.name}" if self.pair_name else "gazedata.gz"
            raise BadInput(f"There is no {missing} in {self.root.shown}. Copy it from the recording's folder.")
        return read_gaze(self.gaze_file, self.warn)

    @cached_property
    def _stated(self) -> Manifest:
        try:
            return read_json(self.manifest_file, Manifest) if self.manifest_file else Manifest()
        except BadInput as error:
            self.warn(f"{error} The usual values of the camera were taken.")
            return Manifest()

    @cached_property
    def _participant_file(self) -> File | None:
        meta = None if self.pair_name else self.root.inner(self._stated.meta_folder or "meta")
        return meta.find("participant") if meta else None


def _named(folder: Folder, stream: Stream | None) -> File | None:
    """Only a name in the folder counts, never a path."""
    return next(
        (file for file in folder.files if stream and file.path.name == stream.file and is_wanted(file.path)), None
    )


def _pair_name(file: File) -> str:
    stem = re.sub(r"(\.(tsv|txt|jsonl?))?(\.gz)?$", "", file.path.name, count=1, flags=re.IGNORECASE)
    return _KIND_IN_NAME.sub("", stem).strip(" ._-") or stem
