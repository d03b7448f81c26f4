from uuid import UUID

from gazenote.schemas import Fixations, Notice, Recording, RecordingChange
from gazenote_api.store import fixations, recordings
from gazenote_api.web.routing import PROJECT, RECORDING, Call, Routes

routes = Routes()


@routes.on("GET", PROJECT + "/recordings")
async def list_recordings(call: Call, project_id: UUID) -> list[Recording]:
    """The project's recordings, by name."""
    return await recordings.of_project(call.db, project_id)


@routes.on("GET", RECORDING)
async def get_recording(call: Call, project_id: UUID, recording_id: UUID) -> Recording:
    """A recording's state and progress."""
    return await recordings.get(call.db, project_id, recording_id)


@routes.on("PATCH", RECORDING)
async def rename_recording(call: Call, project_id: UUID, recording_id: UUID, body: RecordingChange) -> Recording:
    """Rename a recording."""
    async with call.backend.change(project_id, Notice(topic="recordings")) as db:
        await recordings.rename(db, project_id, recording_id, body.name)
        return await recordings.get(db, project_id, recording_id)


@routes.on("DELETE", RECORDING)
async def delete_recording(call: Call, project_id: UUID, recording_id: UUID) -> None:
    """Delete a recording that has never been labelled or flagged."""
    async with call.backend.change(project_id, Notice(topic="recordings")) as db:
        await recordings.delete(db, project_id, recording_id)


@routes.on("GET", RECORDING + "/fixations")
async def get_fixations(call: Call, project_id: UUID, recording_id: UUID) -> Fixations:
    """A recording's fixations."""
    return await fixations.of_recording(call.db, await recordings.keys(call.db, project_id, recording_id))
