"""Uploads the recordings that were found on disk, and follows them until they are ready or have failed."""

import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gazenote.client.http import ApiError, Http
from gazenote.client.meter import Meter
from gazenote.client.parcels import Parcel, problems_of
from gazenote.client.transfer import Advance, Transfer
from gazenote.client.waiting import Outage, Report, ignore, wait_until
from gazenote.errors import BadInput
from gazenote.schemas import Recording, Services, Upload, UploadOutcome

if TYPE_CHECKING:
    from gazenote_extractor.archives import Search
    from gazenote_extractor.discovery import Found


@dataclass(frozen=True)
class ImportResult:
    name: str
    recording: Recording | None = None
    error: str | None = None
    duplicate: bool = False


class Cancelled(KeyboardInterrupt):
    """Ctrl-C during an import. The message says what became of it."""


def search(paths: Iterable[str | os.PathLike[str]], report: Report = ignore) -> AbstractContextManager["Search"]:
    from gazenote_extractor.archives import recordings_under

    return recordings_under(paths, report)


def failures_of(search: "Search") -> list[ImportResult]:
    return [ImportResult(name, error=error) for name, error in search.failures]


class Importer:
    def __init__(self, http: Http, project_path: str, report: Report) -> None:
        self._http = http
        self._project_path = project_path
        self._report = report
        self._failures: list[ImportResult] = []
        self._unread: list[Transfer] = []
        self._sent_count = 0
        self._outcomes: list[UploadOutcome] = []
        self._recordings: list[Recording | None] = []

    def run(self, found: list["Found"]) -> list[ImportResult]:
        try:
            self._upload(found)
            wait_until(self._are_finished, self._report)
        except KeyboardInterrupt:
            if all(transfer.cancel() for transfer in reversed(self._unread)):
                raise Cancelled("Cancelled. Recordings that had been read already stay in the project.") from None
            raise Cancelled("Stopped. The server did not answer, so it keeps what was sent for now.") from None
        return self._failures + [
            ImportResult(
                recording.name, recording, recording.error if recording.state == "failed" else None, o.duplicate
            )
            if recording
            else ImportResult(str(o.recording_id), error="It was removed or replaced during the import.")
            for o, recording in zip(self._outcomes, self._recordings, strict=True)
        ]

    def _upload(self, found: list["Found"]) -> None:
        from gazenote_extractor.discovery import sharing_files

        parcels = []
        for group in sharing_files(found):
            self._report(f"Checking {group[0].name}")
            with self._noting_failure(one.name for one in group):
                if problems := problems_of(group):
                    self._failures += [ImportResult(name, error=error) for name, error in problems.items()]
                else:
                    parcels.append(Parcel.of(group))
        meter, done_bytes = Meter(sum(parcel.size for parcel in parcels), self._report), 0
        for number, parcel in enumerate(parcels, 1):
            with self._noting_failure(parcel.names.values()):
                self._send(parcel, meter, f"{parcel.title} ({number} of {len(parcels)})", done_bytes)
            done_bytes += parcel.size

    def _send(self, parcel: Parcel, meter: Meter, title: str, done_bytes: int) -> None:
        def start() -> Advance:
            meter.start(title, done_bytes)
            return meter.advance

        self._unread.append(transfer := Transfer(self._http, self._project_path, parcel.files, self._report))
        try:
            transfer.send(parcel.naming, start)
        except (ApiError, BadInput, OSError):
            self._unread.pop()  # the server keeps what has arrived, for the next try
            raise
        self._sent_count += len(parcel.names)

    @contextmanager
    def _noting_failure(self, names: Iterable[str]) -> Iterator[None]:
        try:
            yield
        except (ApiError, BadInput, OSError) as error:
            if isinstance(error, ApiError) and error.is_outage:
                raise ApiError(f"{error}\nImport the same files again to go on from here.", error.status) from error
            cause = f"A file cannot be read: {error.strerror}." if isinstance(error, OSError) else str(error)
            self._failures += [ImportResult(name, error=cause) for name in names]

    def _are_finished(self) -> bool:
        while self._unread:
            upload = self._http.call(Upload, "GET", str(self._unread[0].path))
            if upload.state != "done":
                read_count = len(self._outcomes) + len(upload.outcomes)
                return self._keep_waiting(f"Reading the recordings: {read_count} of {self._sent_count}")
            self._outcomes += upload.outcomes
            del self._unread[0]
        by_id = {r.id: r for r in self._http.call(list[Recording], "GET", f"{self._project_path}/recordings")}
        self._recordings = [by_id.get(outcome.recording_id) for outcome in self._outcomes]
        ours = [recording for recording in self._recordings if recording]
        if all(recording.state != "extracting" for recording in ours):
            return True
        done, total = sum(r.extracted_count for r in ours), sum(r.fixation_count for r in ours)
        return self._keep_waiting(f"Cutting stills: {done:,} of {total:,}")

    def _keep_waiting(self, doing: str) -> bool:
        missing = set(self._http.call(Services, "GET", "/services").missing) - {"model_server"}
        if missing:
            raise Outage(f"The files are uploaded, and are imported once this answers: {', '.join(sorted(missing))}.")
        self._report(doing)
        return False
