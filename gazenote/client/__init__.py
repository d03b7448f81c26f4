"""The Python client.

with Client() as client:
    project = client.project("Kitchen", create=True)
    project.import_recordings("recordings/")
    project.import_labels("labels.csv")
    project.export_fixations("fixations.csv", wait=True)
"""

import os
from typing import Self

from gazenote import schemas
from gazenote.client.checks import Checks
from gazenote.client.http import ApiError, Http
from gazenote.client.importing import ImportResult
from gazenote.client.project import Project
from gazenote.client.review import Review
from gazenote.errors import GazenoteError
from gazenote.local import instances
from gazenote.names import name_key

__all__ = ["ApiError", "Checks", "Client", "GazenoteError", "ImportResult", "Project", "Review"]


class Client:
    """Without arguments it reads GAZENOTE_URL and GAZENOTE_TOKEN, or finds a local `gazenote up`."""

    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        url = url or os.environ.get("GAZENOTE_URL")
        token = token or os.environ.get("GAZENOTE_TOKEN")
        if not url or not token:
            local = instances.find(url)
            url, token = local.url, token or local.data.token()
        self.http = Http(url, token)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.http.close()

    def projects(self) -> list[schemas.Project]:
        return self.http.call(list[schemas.Project], "GET", "/projects")

    def project(self, name: str, *, create: bool = False) -> Project:
        """Names are compared without regard to letter case."""
        if create:
            try:
                return Project(self.http, self.http.call(schemas.Project, "POST", "/projects", json={"name": name}))
            except ApiError as error:
                if error.status != 409:
                    raise
        projects = self.projects()
        for project in projects:
            if name_key(project.name) == name_key(name):
                return Project(self.http, project)
        names = ", ".join(project.name for project in projects) or "none yet"
        raise GazenoteError(f"There is no project called “{name}”. Your projects: {names}.")
