import asyncio
import json
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import asyncpg
from asyncpg.pool import PoolConnectionProxy
from pogo_core.util import migrate

if TYPE_CHECKING:
    Pool: TypeAlias = asyncpg.Pool[asyncpg.Record]
    Db: TypeAlias = Pool | PoolConnectionProxy[asyncpg.Record]
else:
    Pool = asyncpg.Pool
    Db = Pool | PoolConnectionProxy

UNAVAILABLE = (
    ConnectionError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,  # a connection that broke between two queries
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
)
"""What a query raises while PostgreSQL is away."""

_MIGRATIONS = Path(__file__).parent.parent / "migrations"
_MANY_ROWS = 500
_MIGRATION_LOCK = 0x67617A65


@asynccontextmanager
async def connect(url: str) -> AsyncIterator[Pool]:
    """A pool on a database that has every migration."""
    await _migrate(url)
    # Compiling a query costs more than any of ours takes to run.
    pool = await asyncpg.create_pool(
        url, min_size=2, max_size=10, init=_use_json, reset=_keep_session, server_settings={"jit": "off"}
    )
    try:
        yield pool
    finally:
        pool.terminate()


async def is_reachable(pool: Pool) -> bool:
    try:
        async with asyncio.timeout(5):
            await pool.execute("SELECT")
    except (*UNAVAILABLE, TimeoutError):
        return False
    return True


@asynccontextmanager
async def looking_up(db: Db, row_count: int) -> AsyncIterator[None]:
    """Around a statement that looks up so many rows by their keys, in a transaction.

    A plan that was made, or is made from statistics, from when a table was small reads all of it for each row.
    """
    if row_count < _MANY_ROWS:
        yield
        return
    await db.execute("SET LOCAL enable_seqscan = off; DISCARD PLANS")
    yield
    await db.execute("SET LOCAL enable_seqscan TO DEFAULT")


async def _migrate(url: str) -> None:
    db = await asyncpg.connect(url)
    try:
        async with db.transaction():
            await db.execute("SELECT pg_advisory_xact_lock($1)", _MIGRATION_LOCK)
            await migrate.apply(db, _MIGRATIONS, schema_name="public", logger=logging.getLogger(__name__))
    finally:
        await db.close()


async def _use_json(db: "asyncpg.Connection[asyncpg.Record]") -> None:
    await db.set_type_codec("jsonb", encoder=json.dumps, decoder=json.loads, schema="pg_catalog")


async def _keep_session(db: "asyncpg.Connection[asyncpg.Record]") -> None:
    """No query leaves session state behind, so the pool's round trip to reset it is saved."""
