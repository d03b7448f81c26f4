"""Which suggestions are sure enough to be left to a check."""

from uuid import UUID

from gazenote_api.store import projects, survey
from gazenote_api.store.database import Db
from gazenote_api.store.survey import Survey


def sure_from(target: float) -> float:
    """Most sure suggestions lie far above this, so together they can beat the target. At 95 % they are the green."""
    return round(max(0.5, 1 - 3 * (1 - target)), 4)


async def survey_at_target(db: Db, project_id: UUID) -> Survey:
    return await survey.of_project(db, project_id, sure_from(await projects.target(db, project_id)))
