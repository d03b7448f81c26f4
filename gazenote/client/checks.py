"""Blind checks, from the plan to the result."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from gazenote import schemas
from gazenote.client.http import Http
from gazenote.client.waiting import Report, ignore
from gazenote.client.writes import send_writes
from gazenote.errors import GazenoteError

if TYPE_CHECKING:
    from gazenote.client.project import Project

Look = Literal[1, 2]

_OPEN_LOOKS: dict[schemas.CheckState, Look] = {"first_look": 1, "second_look": 2}
_MOST_FITS = 5


def open_look(check: schemas.Check) -> Look:
    """The look that was open when the check was read."""
    if check.state not in _OPEN_LOOKS:
        raise GazenoteError(f"Check {check.number} is over. {check.message}")
    return _OPEN_LOOKS[check.state]


class Checks:
    """Get it as `project.checks`. A method that takes a check works on the look that was open when it was read."""

    def __init__(self, http: Http, project: "Project") -> None:
        self._http = http
        self._project = project
        self._path = f"{project.path}/checks"

    def preview(
        self,
        *,
        target: float | None = None,
        aoi: str | None = None,
        sample_size: int | None = None,
        report: Report = ignore,
    ) -> schemas.CheckPreview:
        """The plan of a check that started now. It waits for the full fit that this needs, and costs no attempt."""
        aoi_id = None if aoi is None else self._project.aoi(aoi).id
        request = {"target": target, "aoi_id": aoi_id, "sample_size": sample_size}
        for _ in range(_MOST_FITS):
            self._project.wait(report)
            preview = self._http.call(schemas.CheckPreview, "POST", f"{self._path}/preview", json=request)
            if not preview.needs_fit:
                return preview
        raise GazenoteError("A check needs a model that has seen every label, but labels keep changing. Try again.")

    def start(
        self,
        *,
        target: float | None = None,
        aoi: str | None = None,
        sample_size: int | None = None,
        report: Report = ignore,
    ) -> schemas.Check:
        """Starts what `preview` plans. That uses up part of the error budget, even if the check is cancelled."""
        preview = self.preview(target=target, aoi=aoi, sample_size=sample_size, report=report)
        if preview.obstacle or preview.plan is None:
            raise GazenoteError(preview.obstacle or "There is nothing to check.")
        request = preview.plan.model_dump(include={"target", "aoi_id", "sample_size"})
        return self._http.call(schemas.Check, "POST", self._path, json=request)

    def get(self, number: int | None = None) -> schemas.Check:
        """By default the newest, which is the open one if any is."""
        if number is not None:
            return self._http.call(schemas.Check, "GET", f"{self._path}/{number}")
        if not (checks := self.all()):
            raise GazenoteError("The project has had no check yet.")
        return checks[0]

    def all(self) -> list[schemas.Check]:
        """The newest first."""
        return self._http.call(list[schemas.Check], "GET", self._path)

    def items(self, check: schemas.Check) -> list[schemas.CheckItem]:
        look = open_look(check)
        asked = self._http.call(schemas.CheckItems, "GET", f"{self._path}/{check.number}/items")
        if asked.look != look:
            raise GazenoteError(f"Look {look} of check {check.number} is over.")
        return asked.items

    def answer(self, check: schemas.Check, answers: Mapping[int, str]) -> schemas.Check:
        """Gives items (by their `fixation_id`) an AOI (by name). Until `finish_look`, an answer can be replaced."""
        aoi_ids = self._project.aoi_ids(answers.values())
        common = {"kind": "answer", "check": check.number, "look": open_look(check)}
        writes = [{**common, "fixation_id": id_, "aoi_id": aoi_ids[name]} for id_, name in answers.items()]
        send_writes(self._http, self._project.path, writes)
        return self.get(check.number)

    def finish_look(self, check: schemas.Check) -> schemas.Check:
        """Returns the check with its second look open, or with its `result`."""
        path = f"{self._path}/{check.number}/finish-look"
        return self._http.call(schemas.Check, "POST", path, json={"look": open_look(check)})

    def cancel(self, check: schemas.Check) -> schemas.Check:
        return self._http.call(schemas.Check, "POST", f"{self._path}/{check.number}/cancel")
