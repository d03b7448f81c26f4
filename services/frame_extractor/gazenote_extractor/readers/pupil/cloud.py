"""Exports of Neon and Pupil Invisible recordings, from Pupil Cloud or Neon Player."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from gazenote.errors import BadInput
from gazenote.extraction import Camera
from gazenote.schemas import VendorClock
from gazenote_extractor.files import File, Folder
from gazenote_extractor.readers.base import Event, Fixations, Gaze, VideoPart
from gazenote_extractor.readers.pupil.columns import count_rows
from gazenote_extractor.readers.pupil.details import present
from gazenote_extractor.readers.pupil.devices import Device, device_in, device_of_size, read_json_calibration
from gazenote_extractor.readers.pupil.reader import Facts, PupilReader, timed_part
from gazenote_extractor.readers.pupil.timeseries import START, Timeseries

_REMEDY = 'Download "Timeseries Data + Scene Video" from Pupil Cloud, or export the video too from Neon Player.'


@dataclass
class PupilCloudReader(PupilReader):
    format = "Pupil Cloud or Neon Player export"
    looks_for = "fixations.csv or gaze.csv, world_timestamps.csv and the scene video"

    export: Timeseries

    @classmethod
    def recognise(cls, folder: Folder) -> list[Self]:
        export = Timeseries(folder)
        if not export.is_export:
            return []
        below = (Timeseries(inner) for inner in folder.folders)
        is_above_recordings = not export.times_file and any(one.is_export and not one.enriched_table for one in below)
        return [] if is_above_recordings and not export.enriched_table else [cls(folder, export)]

    @property
    def files(self) -> list[File]:
        if self.export.enriched_table:
            return [self.export.enriched_table]
        optional = present(self.export.event_file, self._calibration_file)
        return [*self.export.tables, *self._videos, *optional, *self._detail_files]

    @property
    def format_name(self) -> str:
        if self.export.enriched_table:
            return "Pupil Cloud enrichment (not supported)"
        is_of_cloud = any(table.has_columns("section id") for table in self.export.tables)
        return "Pupil Cloud export" if is_of_cloud else "Neon Player export"

    def clock(self) -> VendorClock:
        return VendorClock(unit="ns", zero=str(self._zero_ns))

    def video_parts(self) -> list[VideoPart]:
        self._refuse_enrichment()
        videos, place = self._videos, self.root.shown
        no_video = f"There is no scene video in {place}. {_REMEDY}"
        if len(videos) > 1:
            names = ", ".join(video.path.name for video in videos[:5])
            no_video = f"There are {len(videos)} videos in {place} ({names}). Leave only the scene video there."
        no_times = f"There is no world_timestamps.csv in {place}, so fixations cannot be matched to frames. {_REMEDY}"
        return [
            timed_part(
                videos[0] if len(videos) == 1 else None,
                self.export.times_file,
                lambda source: self.export.frame_times(source, self._zero_ns),
                no_video=no_video,
                no_times=no_times,
            )
        ]

    def fixations(self) -> Fixations | None:
        self._refuse_enrichment()
        return self.export.fixations(self._zero_ns)

    def gaze(self) -> Gaze:
        self._refuse_enrichment()
        return self.export.gaze(self._zero_ns)

    def events(self) -> list[Event]:
        return self.export.events(self._zero_ns)

    def vendor_id(self) -> str | None:
        return super().vendor_id() or self.export.recording_id

    def facts(self) -> Facts:
        tables = {f"{kind}_count": self.export.folder.find(f"{kind}s.csv") for kind in ("saccade", "blink")}
        return super().facts() | {key: count_rows(table, START) for key, table in tables.items() if table}

    @property
    def _zero_ns(self) -> int:
        return self.export.first_ns

    @property
    def _videos(self) -> list[File]:
        """Those that could be the scene video. The vendors' own names for it go first."""
        videos = self.root.scene_videos
        return [video for video in videos if video.matches("world.mp4", "????????_*.*-*.*.mp4")] or videos

    @cached_property
    def _device(self) -> Device | None:
        return device_in(self._info) or device_of_size(self._picture_size)

    @property
    def _calibration_file(self) -> File | None:
        return self.export.folder.find("scene_camera.json", "calibration.json")

    def _calibration(self) -> Camera | None:
        source = self._calibration_file
        return read_json_calibration(source, self._device.size_px) if source and self._device else None

    def _refuse_enrichment(self) -> None:
        if table := self.export.enriched_table:
            raise BadInput(
                f"{table.shown} is from a Pupil Cloud enrichment, and gives no positions in the scene video. "
                'Download the recordings as "Timeseries Data + Scene Video" instead.'
            )
