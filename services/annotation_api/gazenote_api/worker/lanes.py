"""A lane does one kind of the model's work, a piece at a time under a lease, taking the projects in turn."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Generic, TypeVar
from uuid import UUID

import grpc

from gazenote.schemas import Notice
from gazenote_api.backend import Backend
from gazenote_api.loops import Alarm
from gazenote_api.store import database, jobs
from gazenote_api.store.database import Db
from gazenote_api.store.due_work import Work

log = logging.getLogger(__name__)

Piece = TypeVar("Piece", bound=Work)

_FAILURES = {
    "embed": "Looking at the pictures",
    "train": "Training",
    "fit": "Training",
    "predict": "Making suggestions",
}


@dataclass
class Lane(Generic[Piece]):
    backend: Backend
    alarm: Alarm
    kind: str
    find: Callable[[Db], Awaitable[Sequence[Piece]]]
    do: Callable[[Backend, Piece], Awaitable[None]]
    # How long to rest after a piece, as a multiple of the time that it took.
    rest: Callable[[Piece], float] = lambda piece: 0
    _served_at: dict[UUID, float] = field(default_factory=dict)

    async def work_once(self) -> bool:
        due = await self.find(self.backend.pool)
        # Waiting for the model server must not use up a job's attempts.
        if not due or not await self.backend.model_server.is_serving():
            return False
        piece = min(due, key=lambda piece: self._served_at.get(piece.project_id, 0))
        started = self._served_at[piece.project_id] = time.monotonic()
        held = await jobs.claim(self.backend.pool, piece.project_id, self.kind, piece.subject_id)
        if held:
            await self._work_on(piece, held)
            self.alarm.ring()
            await asyncio.sleep(self.rest(piece) * (time.monotonic() - started))
        return True

    async def _work_on(self, piece: Piece, held: jobs.Held) -> None:
        await self.backend.announce(piece.project_id, Notice(topic="model"))
        try:
            async with self._renewing(held):
                await self.do(self.backend, piece)
        except asyncio.CancelledError:
            await jobs.release(self.backend.pool, held)
            raise
        except Exception as error:
            cause = error.details() if isinstance(error, grpc.aio.AioRpcError) else repr(error)
            log.exception("Could not %s %s (attempt %d)", self.kind, piece.subject_id, held.attempt)
            await jobs.note_error(self.backend.pool, held, f"{_FAILURES[self.kind]} failed: {cause}")
        else:
            await jobs.release(self.backend.pool, held)
        for notice in (Notice(topic="model"), Notice(topic="recordings")):
            await self.backend.announce(piece.project_id, notice)

    @asynccontextmanager
    async def _renewing(self, held: jobs.Held) -> AsyncIterator[None]:
        async def renew() -> None:
            while True:
                await asyncio.sleep(jobs.LEASE.total_seconds() / 3)
                with suppress(*database.UNAVAILABLE):
                    await jobs.renew(self.backend.pool, held)

        renewal = asyncio.create_task(renew())
        try:
            yield
        finally:
            renewal.cancel()
            await asyncio.gather(renewal, return_exceptions=True)
