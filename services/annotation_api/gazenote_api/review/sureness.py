"""Which suggestions are sure enough to be left to a check."""

from itertools import takewhile
from uuid import UUID

from gazenote_api.store import checks, projects, survey
from gazenote_api.store.checks import StoredCheck
from gazenote_api.store.database import Db
from gazenote_api.store.survey import Survey


def failure_count(stored: list[StoredCheck]) -> int:
    """Checks of the whole study that have failed since one last passed."""
    states = (check.state for check in stored if check.plan.aoi_id is None)
    return list(takewhile(lambda state: state != "passed", states)).count("failed")


def sure_from(target: float, stored: list[StoredCheck]) -> float:
    """Most sure suggestions lie far above this, so together they can beat the target. At 95 % they are the green.

    After a failed check it rises, so that the next set is a better one.
    """
    return round(max(0.5, 1 - max(1, 3 - failure_count(stored)) * (1 - target)), 4)


async def survey_at_target(db: Db, project_id: UUID) -> Survey:
    threshold = sure_from(await projects.target(db, project_id), await checks.of_project(db, project_id))
    return await survey.of_project(db, project_id, threshold)
