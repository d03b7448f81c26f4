import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from uuid import UUID

from sse_starlette import EventSourceResponse
from starlette.responses import Response

from gazenote.schemas import EventsQuery, Notice
from gazenote_api.errors import NotSignedIn
from gazenote_api.store import accounts, database, recordings
from gazenote_api.web import auth
from gazenote_api.web.routing import PROJECT, Call, Routes

routes = Routes()

_CHECK_EVERY_S = 5


@routes.on("GET", PROJECT + "/events", gives="text/event-stream", schema=Notice)
async def stream_events(call: Call, project_id: UUID, query: EventsQuery) -> Response:
    """Server-sent events, each a notice of what has changed."""
    return EventSourceResponse(_notices(call, project_id, query.recording_id), send_timeout=60)


async def _notices(call: Call, project_id: UUID, on_screen: UUID | None) -> AsyncIterator[str]:
    with call.server.notices.inbox(project_id) as inbox:
        inbox.put(Notice(topic="everything"))
        while await _stays_open(call, project_id, on_screen):
            next_check = time.monotonic() + _CHECK_EVERY_S
            with suppress(TimeoutError):
                while (left_s := next_check - time.monotonic()) > 0:
                    for notice in await asyncio.wait_for(inbox.take(), left_s):
                        yield notice.model_dump_json()


async def _stays_open(call: Call, project_id: UUID, on_screen: UUID | None) -> bool:
    """A stream ends with its viewer's access. Until then, it keeps its recording first in line for suggestions."""
    try:
        user = await auth.signed_in_user(call.request, call.backend)
        if on_screen:
            await recordings.keep_open(call.db, project_id, on_screen, 3 * _CHECK_EVERY_S)
        return await accounts.may_open(call.db, user.id, project_id)
    except (NotSignedIn, *database.UNAVAILABLE):
        return False
