from uuid import UUID

from gazenote.schemas import NewProject, Notice, Project, ProjectChange
from gazenote_api.store import aois, models, projects
from gazenote_api.web.routing import PROJECT, Call, Routes

routes = Routes()


@routes.on("GET", "/projects")
async def list_projects(call: Call) -> list[Project]:
    """The projects of the user's teams, newest first."""
    return await projects.of_user(call.db, call.user.id)


@routes.on("POST", "/projects", status=201)
async def create_project(call: Call, body: NewProject) -> Project:
    """Create a project."""
    async with call.backend.transaction() as db:
        project_id = await projects.create(db, call.user.id, body.name)
        await aois.create_built_in(db, project_id)
        await models.create(db, project_id)
        return await projects.get(db, project_id)


@routes.on("GET", PROJECT)
async def get_project(call: Call, project_id: UUID) -> Project:
    """A project's settings and counts."""
    return await projects.get(call.db, project_id)


@routes.on("PATCH", PROJECT)
async def change_project(call: Call, project_id: UUID, body: ProjectChange) -> Project:
    """Change a project's name or settings."""
    async with call.backend.change(project_id, Notice(topic="project")) as db:
        await projects.update(db, project_id, body)
        return await projects.get(db, project_id)
