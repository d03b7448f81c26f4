"""A connection keeps the plans that it made while the tables were small."""

from uuid import uuid4

from gazenote_api.store import database, fixations, labels
from tests.api.helpers import worker_settings
from tests.stack import run_apart

COUNT = 3000

ADD_FIXATIONS = """
    INSERT INTO fixations (recording_id, revision, position, vendor_id, vendor_start, vendor_end, start_ms, end_ms,
        x_px, y_px)
    SELECT $1, 1, n, n, '', '', n, n, 0, 0 FROM generate_series($2::int, $3::int - 1) n RETURNING id
"""
ROWS_READ = "SELECT sum(seq_tup_read + coalesce(idx_tup_fetch, 0)) FROM pg_stat_xact_user_tables"


def test_many_labels_at_once_read_each_row_only_a_few_times(stack):
    name = f"plans_{uuid4().hex}"
    stack.sql(f"CREATE DATABASE {name}")
    url = f"{worker_settings(stack).database_url.get_secret_value().rpartition('/')[0]}/{name}"

    async def count_rows_read():
        async with database.connect(url) as pool, pool.acquire() as db, db.transaction():
            user_id = await db.fetchval("INSERT INTO users (name) VALUES ('u') RETURNING id")
            project_id, recording_id, aoi_id = await db.fetchrow(
                """
                WITH t AS (INSERT INTO teams (name) VALUES ('t') RETURNING id),
                    p AS (INSERT INTO projects (team_id, name) SELECT id, 'p' FROM t RETURNING id),
                    r AS (INSERT INTO recordings (project_id, name, state) SELECT id, 'r', 'ready' FROM p RETURNING id),
                    a AS (INSERT INTO aois (project_id, name, colour) SELECT id, 'a', '' FROM p RETURNING id)
                SELECT * FROM p, r, a
                """
            )

            async def label(first, stop):
                ids = [row["id"] for row in await db.fetch(ADD_FIXATIONS, recording_id, first, stop)]
                for _ in range(2):
                    assert len(await fixations.recordings_of(db, project_id, ids)) == len(ids)
                    new = [labels.NewLabel(id_, aoi_id, "bulk") for id_ in ids]
                    await labels.append(db, labels.Action(project_id, uuid4(), user_id), new)
                    assert len(await labels.sources_of(db, ids)) == len(ids)

            await label(0, 10)
            await db.execute("ANALYZE")
            for first in range(10, 100, 10):
                await label(first, first + 10)
            await label(100, 100 + COUNT)
            return await db.fetchval(ROWS_READ)

    assert run_apart(count_rows_read()) < 50 * COUNT
