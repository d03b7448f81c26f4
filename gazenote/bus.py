"""NATS. It only wakes workers and browsers: whatever it loses, the database knows to be due."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from uuid import UUID

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import JetStreamContext
from nats.js.api import ConsumerConfig, RetentionPolicy, StreamConfig
from nats.js.errors import NoStreamResponseError

log = logging.getLogger(__name__)

UNAVAILABLE = (nats.errors.Error, TimeoutError)
"""What a call raises while NATS, or whoever should answer, is away."""

_TIMEOUT_S = 3
_DAY_S = 24 * 3600

AnyProject = UUID | str  # "*" in a subscription


def job_subject(project: AnyProject, kind: str, job: UUID | str) -> str:
    return f"gazenote.{project}.jobs.{kind}.{job}"


def lease_subject(project: AnyProject) -> str:
    return f"gazenote.{project}.leases"


def result_subject(project: AnyProject) -> str:
    return f"gazenote.{project}.results"


def change_subject(project: AnyProject) -> str:
    """Label events and the other changes that users make."""
    return f"gazenote.{project}.changes"


def notice_subject(project: AnyProject) -> str:
    """The worker's news for browsers, which no stream keeps."""
    return f"gazenote.{project}.notices"


def ping_subject(service: str) -> str:
    return f"gazenote.ping.{service}"


def project_of(subject: str) -> UUID:
    return UUID(subject.split(".")[1])


def _work_queue(name: str, subject: str, per_subject: int = -1) -> StreamConfig:
    return StreamConfig(
        name=name,
        subjects=[subject],
        retention=RetentionPolicy.WORK_QUEUE,
        max_age=_DAY_S,
        max_msgs=1_000_000,
        max_msgs_per_subject=per_subject,
    )


_STREAMS = [
    # Each job has its own subject, so that queueing it again replaces its message.
    _work_queue("JOBS", job_subject("*", "*", "*"), per_subject=1),
    _work_queue("RESULTS", result_subject("*")),
    _work_queue("CHANGES", change_subject("*")),
]


@dataclass(frozen=True)
class Queue:
    """Each message goes to one of the processes that consume the queue."""

    name: str
    subject: str


RESULTS = Queue("results", result_subject("*"))
CHANGES = Queue("changes", change_subject("*"))


def job_queue(kind: str) -> Queue:
    return Queue(kind, job_subject("*", kind, "*"))


class Bus:
    def __init__(self, url: str) -> None:
        self._url = url
        self._client = Client()
        self._jetstream = self._client.jetstream(timeout=_TIMEOUT_S)
        self._subscriptions: list[tuple[str, str, Callable[[Msg], Awaitable[None]]]] = []

    @property
    def connected(self) -> bool:
        return self._client.is_connected

    @property
    def reconnect_count(self) -> int:
        return self._client.stats["reconnects"]

    def listen(self, subject: str, handle: Callable[[str, bytes], None]) -> None:
        """Calls `handle(subject, data)` for every message. Register before `run`."""

        async def deliver(message: Msg) -> None:
            handle(message.subject, message.data)

        self._subscriptions.append((subject, "", deliver))

    def answer(self, subject: str, handle: Callable[[bytes], Awaitable[bytes]]) -> None:
        """Takes a share of the requests on a subject. Register before `run`."""

        async def reply(message: Msg) -> None:
            await message.respond(await handle(message.data))

        self._subscriptions.append((subject, "answerers", reply))

    def answer_pings(self, service: str) -> None:
        async def echo(data: bytes) -> bytes:
            return data

        self.answer(ping_subject(service), echo)

    async def run(self) -> None:
        """Connects, however long that takes, and stays connected until cancelled."""

        async def report(error: Exception) -> None:
            log.warning("NATS: %r", error)

        await self._client.connect(
            self._url, max_reconnect_attempts=-1, reconnect_time_wait=1, ping_interval=5, error_cb=report
        )
        try:
            for subject, group, callback in self._subscriptions:
                await self._client.subscribe(subject, queue=group, cb=callback)
            await asyncio.Future()
        finally:
            with suppress(*UNAVAILABLE, OSError):
                await self._client.close()

    async def enqueue(self, subject: str, data: bytes) -> None:
        """Returns once a stream has the message."""
        with self._call():
            try:
                await self._jetstream.publish(subject, data)
            except NoStreamResponseError:
                await self._create_streams()
                await self._jetstream.publish(subject, data)

    async def announce(self, subject: str, data: bytes) -> None:
        """Tells whoever listens now, if NATS is there."""
        with suppress(*UNAVAILABLE), self._call():
            await self._client.publish(subject, data)

    async def request(self, subject: str, data: bytes = b"") -> bytes:
        with self._call():
            return (await self._client.request(subject, data, timeout=_TIMEOUT_S)).data

    async def consume(self, queue: Queue) -> AsyncIterator[Msg]:
        """Yields one message at a time for ever; the caller acknowledges it. Outlasts a wipe of NATS's storage."""
        while True:
            with suppress(*UNAVAILABLE):
                with self._call():
                    await self._create_streams()
                    config = ConsumerConfig(ack_wait=15)
                    subscription = await self._jetstream.pull_subscribe(queue.subject, queue.name, config=config)
                try:
                    while True:
                        if message := await self._fetch(subscription):
                            yield message
                finally:
                    with suppress(*UNAVAILABLE):
                        await subscription.unsubscribe()
            await asyncio.sleep(0.25)

    async def acknowledge(self, message: Msg) -> None:
        """If this is lost the message comes again, which every consumer allows for."""
        with suppress(*UNAVAILABLE), self._call():
            await message.ack()

    async def _fetch(self, subscription: JetStreamContext.PullSubscription) -> Msg | None:
        with self._call():
            try:
                return (await subscription.fetch(1, timeout=_TIMEOUT_S))[0]
            except TimeoutError:
                await subscription.consumer_info()  # raises if the consumer is gone
                return None

    async def _create_streams(self) -> None:
        for stream in _STREAMS:
            await self._jetstream.add_stream(stream)

    @contextmanager
    def _call(self) -> Iterator[None]:
        """Fails at once without a connection, and passes on a cancellation that nats-py has swallowed."""
        if not self.connected:
            raise nats.errors.NoServersError
        try:
            yield
        finally:
            task = asyncio.current_task()
            if task and task.cancelling():
                raise asyncio.CancelledError
