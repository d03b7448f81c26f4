"""The review's steps, but for the queue (`Project.next`) and the checks."""

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING
from uuid import UUID

from gazenote import schemas
from gazenote.client.http import Http
from gazenote.client.waiting import Report, ignore, require_working, wait_until
from gazenote.errors import BadInput

if TYPE_CHECKING:
    from gazenote.client.project import Project


class Review:
    """Get it as `project.review`."""

    def __init__(self, http: Http, project: "Project") -> None:
        self._http = http
        self._project = project
        self._path = f"{project.path}/review"

    def status(self) -> schemas.Review:
        return self._http.call(schemas.Review, "GET", self._path)

    def groups(
        self, count: int = 28, *, seed: int = 0, wait: bool = False, report: Report = ignore
    ) -> list[schemas.Group]:
        """Unlabelled fixations that look alike, of those that the encoder has seen. `wait` until it has seen all."""

        def is_encoded() -> bool:
            model = self._project.model()
            require_working(model)
            report(model.message)
            return model.state not in ("embedding", "training")  # the second hides the first

        if wait:
            wait_until(is_encoded, report)
        query = {"count": count, "seed": seed}
        return self._http.call(list[schemas.Group], "GET", f"{self._path}/groups", params=query)

    def name_group(self, group: schemas.Group, aoi: str, *, without: Collection[int] = ()) -> UUID:
        """Labels its members, `without` those of these ids, and creates the AOI if new. Returns the key for `undo`."""
        ids = [member.fixation_id for member in group.members]
        if strangers := set(without).difference(ids):
            raise BadInput(f"Fixation {min(strangers)} is not in this group.")
        labels = {fixation_id: aoi for fixation_id in ids if fixation_id not in without}
        if not labels:
            raise BadInput("No member of the group is left to label.")
        self._project.add_missing_aois([aoi])
        return self._project.label(labels, bulk=True)

    def page(
        self, aoi: str | None = None, *, count: int = 60, seat: str | None = None, keep: Iterable[int] = ()
    ) -> schemas.Page:
        """Tiles suggested as one AOI, by default the one with the most unsure suggestions. Held as by `next`."""
        aoi_id = None if aoi is None else self._project.aoi(aoi).id
        request = {"aoi_id": aoi_id, "count": count, "seat": seat, "keep": list(keep)}
        return self._http.call(schemas.Page, "POST", f"{self._path}/pages", json=request)

    def accept(self, page: schemas.Page, fixes: Mapping[int, str | None] | None = None) -> UUID:
        """Stores a page as it was shown. Returns the key for `undo`.

        `fixes` gives tiles, by their index in `page.tiles`, another AOI, or None to leave them unlabelled.
        """
        fixes = fixes or {}
        if strangers := set(fixes).difference(range(len(page.tiles))):
            raise BadInput(f"The page has no tile with the index {min(strangers)}: it has {len(page.tiles)} tiles.")
        suggested = self._project.aoi_names()[page.aoi_id] if page.aoi_id else None
        labels = {
            member.fixation_id: aoi
            for index, tile in enumerate(page.tiles)
            if (aoi := fixes.get(index, suggested))
            for member in tile.members
        }
        if not labels:
            raise BadInput("The page has no tile to accept.")
        return self._project.label(labels, bulk=True)

    def withdraw(self, aoi: str | None = None) -> int:
        """Takes back the automatic labels, or those of one AOI. Returns how many."""
        body = {"aoi_id": None if aoi is None else self._project.aoi(aoi).id}
        path = f"{self._project.path}/automatic-labels/withdraw"
        return self._http.call(schemas.Withdrawn, "POST", path, json=body).count

    def methods(self) -> str:
        """A paragraph for a paper, on how the labels came about."""
        return self._http.call(schemas.Methods, "GET", f"{self._path}/methods").text
