"""Hands notices from NATS to the event streams that this process has open."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from gazenote import bus
from gazenote.schemas import Notice


class Inbox:
    """Holds each notice once, so that a slow browser costs no more memory than a quick one."""

    def __init__(self) -> None:
        self._notices: dict[Notice, None] = {}
        self._filled = asyncio.Event()

    def put(self, notice: Notice) -> None:
        self._notices[notice] = None
        self._filled.set()

    async def take(self) -> list[Notice]:
        await self._filled.wait()
        self._filled.clear()
        notices, self._notices = self._notices, {}
        return list(notices)


class Notices:
    def __init__(self, nats: bus.Bus) -> None:
        self._inboxes: dict[Inbox, UUID] = {}
        for subject in (bus.change_subject("*"), bus.notice_subject("*")):
            nats.listen(subject, self._deliver)

    @contextmanager
    def inbox(self, project_id: UUID) -> Iterator[Inbox]:
        inbox = Inbox()
        self._inboxes[inbox] = project_id
        try:
            yield inbox
        finally:
            del self._inboxes[inbox]

    def tell_all(self, notice: Notice) -> None:
        for inbox in self._inboxes:
            inbox.put(notice)

    def _deliver(self, subject: str, data: bytes) -> None:
        project_id, notice = bus.project_of(subject), Notice.model_validate_json(data)
        for inbox, watched in self._inboxes.items():
            if watched == project_id:
                inbox.put(notice)
