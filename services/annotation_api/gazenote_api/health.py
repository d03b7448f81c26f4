"""Keeps track of which other parts of gazenote answer."""

import asyncio
from typing import get_args

from gazenote import bus
from gazenote.schemas import Notice, Service
from gazenote_api.backend import Backend
from gazenote_api.loops import repeat
from gazenote_api.notices import Notices
from gazenote_api.store import database


class Health:
    def __init__(self, backend: Backend, notices: Notices) -> None:
        self._backend = backend
        self._notices = notices
        self._reconnects = 0
        self.missing: list[Service] = list(get_args(Service))

    async def run(self) -> None:
        await repeat(self._look)

    async def find_missing(self) -> list[Service]:
        nats = self._backend.bus.connected
        checks = {
            "database": database.is_reachable(self._backend.pool),
            "worker": self._answers("worker"),
            "extractor": self._answers("extractor"),
            "model_server": self._backend.model_server.is_serving(),
        }
        there = dict(zip(checks, await asyncio.gather(*checks.values()), strict=True))
        if not nats:  # then nothing is known of those that are asked through it
            there |= {"nats": False, "worker": True, "extractor": True}
        return [service for service in get_args(Service) if not there.get(service, True)]

    async def _look(self) -> None:
        before, self.missing = self.missing, await self.find_missing()
        reconnects_before, self._reconnects = self._reconnects, self._backend.bus.reconnect_count
        if before != self.missing:
            self._notices.tell_all(Notice(topic="services"))
        # Notices may have been lost. While NATS is away, this is all that keeps browsers up to date.
        if before != self.missing or reconnects_before != self._reconnects or "nats" in self.missing:
            self._notices.tell_all(Notice(topic="everything"))

    async def _answers(self, service: Service) -> bool:
        try:
            await self._backend.bus.request(bus.ping_subject(service))
        except bus.UNAVAILABLE:
            return False
        return True
