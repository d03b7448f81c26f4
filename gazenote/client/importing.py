"""Finds recordings on disk, uploads each, and follows them until they are ready or have failed."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from gazenote.client.http import ApiError, Http
from gazenote.client.waiting import Outage, Report, persist, wait_until
from gazenote.errors import BadInput
from gazenote.names import as_text, name_after
from gazenote.schemas import Recording, Services, Upload, UploadOutcome

if TYPE_CHECKING:
    from gazenote_extractor.discovery import Found


@dataclass(frozen=True)
class ImportResult:
    name: str
    recording: Recording | None = None
    error: str | None = None
    duplicate: bool = False


@dataclass(frozen=True)
class Search:
    found: list["Found"]
    failures: list[ImportResult]  # one for each path without a recording


def search(paths: Iterable[str | os.PathLike[str]]) -> Search:
    from gazenote_extractor.discovery import find_recordings, named_together

    found: list[Found] = []
    failures = []
    for path in paths:
        try:
            found += find_recordings(Path(path))
        except BadInput as error:
            failures.append(ImportResult(str(path), error=str(error)))
    return Search(named_together(found), failures)


class Importer:
    def __init__(self, http: Http, project_path: str, report: Report) -> None:
        self._http = http
        self._project_path = project_path
        self._report = report
        self._scanning: list[Upload] = []
        self._outcomes: list[UploadOutcome] = []
        self._recordings: list[Recording | None] = []

    def run(self, found: list["Found"]) -> list[ImportResult]:
        failures = []
        for number, recording in enumerate(found, 1):
            try:
                self._scanning.append(self._upload(recording, f"Uploading {recording.name} ({number} of {len(found)})"))
            except BadInput as error:
                failures.append(ImportResult(recording.name, error=str(error)))
            except ApiError as error:
                if error.is_outage:
                    raise
                failures.append(ImportResult(recording.name, error=str(error)))
            except OSError as error:
                failures.append(ImportResult(recording.name, error=f"{error.filename}: {error.strerror}."))
        wait_until(self._are_finished, self._report)
        return failures + [
            ImportResult(
                recording.name, recording, recording.error if recording.state == "failed" else None, o.duplicate
            )
            if recording
            else ImportResult(str(o.recording_id), error="It was removed or replaced during the import.")
            for o, recording in zip(self._outcomes, self._recordings, strict=True)
        ]

    def _upload(self, found: "Found", title: str) -> Upload:
        found.check()
        sizes = [file.stat().st_size for file in found.files]
        folder = name_after(found.root.name.lstrip("."))  # the server passes over hidden folders
        listed = [
            {"path": as_text(f"{folder}/{file.relative_to(found.root).as_posix()}"), "size": size}
            for file, size in zip(found.files, sizes, strict=True)
        ]
        body = {"files": listed, "name": name_after(found.name)}
        upload = persist(
            lambda: self._http.call(Upload, "POST", f"{self._project_path}/uploads", json=body), self._report
        )
        path = self._upload_path(upload)

        def content(index: int) -> Iterator[bytes]:
            with found.files[index].open("rb") as source:
                while piece := source.read(2**20):
                    self._report(f"{title}: {(sum(sizes[:index]) + source.tell()) / sum(sizes):.0%}")
                    yield piece

        def send_the_rest() -> Upload:
            for index in self._http.call(Upload, "GET", path).wanted:
                self._http.send("PUT", f"{path}/files/{index}", content=content(index))
            return self._http.call(Upload, "POST", f"{path}/finish")

        return persist(send_the_rest, self._report)

    def _upload_path(self, upload: Upload) -> str:
        return f"{self._project_path}/uploads/{upload.id}"

    def _are_finished(self) -> bool:
        while self._scanning:
            upload = self._http.call(Upload, "GET", self._upload_path(self._scanning[0]))
            if upload.state != "done":
                return self._keep_waiting(f"Reading the recordings: {len(self._scanning)} to go")
            self._outcomes += upload.outcomes
            del self._scanning[0]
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
