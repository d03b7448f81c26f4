"""Correcting a recording's gaze, and detecting its fixations again."""

from typing import TYPE_CHECKING

from gazenote.client.http import Http
from gazenote.client.waiting import Outage, Report, ignore, wait_until
from gazenote.errors import GazenoteError
from gazenote.schemas import Detection, FixationSettings, FixationSource, GazeOffset, PendingRevision, Services

if TYPE_CHECKING:
    from gazenote.client.project import Project


class Revisions:
    """Recordings are given by name. Each call waits for its result."""

    def __init__(self, http: Http, project: "Project") -> None:
        self._http = http
        self._project = project

    def source(self, recording: str) -> FixationSource:
        return self._source(self._path(recording))

    def add_offset(self, recording: str, offset: GazeOffset, report: Report = ignore) -> None:
        """Fixations keep their ids and labels."""
        settings = self.source(recording).settings
        self.revise(recording, settings.model_copy(update={"offsets": [*settings.offsets, offset]}), report)

    def detect(self, recording: str, detection: Detection | None, report: Report = ignore) -> PendingRevision | None:
        """Proposes other fixations, or with None the vendor's. Nothing changes until `apply`."""
        source = self.source(recording)
        if detection == source.settings.detection:
            return None
        return self.revise(recording, source.settings.model_copy(update={"detection": detection}), report)

    def revise(self, recording: str, settings: FixationSettings, report: Report = ignore) -> PendingRevision | None:
        """Returns the proposal if the detection is another. Otherwise the settings are in force on return."""
        path = self._path(recording)
        if (earlier := self._source(path).pending) and earlier.state in ("detecting", "extracting"):
            raise GazenoteError(f"Another change to {recording} is under way. Wait for it, or discard it.")
        body = {"settings": settings.model_dump(mode="json")}
        pending = self._http.call(FixationSource, "POST", f"{path}/revisions", json=body).pending
        assert pending
        return self._wait(recording, path, pending, report)

    def apply(self, recording: str, proposal: PendingRevision, report: Report = ignore) -> None:
        path = self._path(recording)
        self._http.send("POST", f"{path}/revisions/{proposal.number}/apply")
        self._wait(recording, path, proposal, report)

    def discard(self, recording: str) -> None:
        self._http.send("DELETE", f"{self._path(recording)}/revisions/pending")

    def _path(self, recording: str) -> str:
        return f"{self._project.path}/recordings/{self._project.recording(recording).id}"

    def _source(self, path: str) -> FixationSource:
        return self._http.call(FixationSource, "GET", f"{path}/source")

    def _wait(self, recording: str, path: str, ours: PendingRevision, report: Report) -> PendingRevision | None:
        proposal = None

        def has_settled() -> bool:
            nonlocal proposal
            source = self._source(path)
            if not (pending := source.pending) or pending.number != ours.number:
                if source.settings != ours.settings:
                    raise GazenoteError(f"The change to {recording} was discarded or replaced meanwhile.")
                return True
            if pending.state == "failed":
                raise GazenoteError(f"{recording} stays as it was. {pending.error}")
            if pending.state == "proposed":
                proposal = pending
                return True
            if missing := set(self._http.call(Services, "GET", "/services").missing) - {"model_server"}:
                raise Outage(f"The change is stored, and is made once this answers: {', '.join(sorted(missing))}.")
            cutting = f"cutting pictures, {pending.extracted_count:,} of {pending.fixation_count:,}"
            report(f"{recording}: {cutting if pending.state == 'extracting' else 'finding the fixations'}")
            return False

        wait_until(has_settled, report)
        return proposal
