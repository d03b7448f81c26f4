"""What users stored under an earlier schema opens whole."""

import asyncio
import io
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import asyncpg
from pogo_core.util import migrate

import gazenote_api
from gazenote.client import ApiError
from tests.stack import eventually, exported, run_apart

OLD_RECIPE = "dinov2-s-reg4-238px-v2"

_RECORDINGS = "recording_id IN (SELECT id FROM recordings WHERE project_id = $1)"
_ROWS = {
    **dict.fromkeys(["teams", "users", "memberships", "tokens"], "$1::uuid IS NOT NULL"),
    "projects": "id = $1",
    **dict.fromkeys(["participants", "recordings"], "project_id = $1"),
    "fixations": _RECORDINGS,
    **dict.fromkeys(["aois", "example_images", "actions", "label_events", "labels", "models"], "project_id = $1"),
    "model_versions": "model_id IN (SELECT id FROM models WHERE project_id = $1)",
    "suggestions": _RECORDINGS,
}


async def copy_under_first_schema(url, old_url, project_id, folder):
    """Makes a database that has only the first migration, and the project's rows in that migration's columns."""
    shutil.copy(Path(gazenote_api.__file__).with_name("migrations") / "0001_initial.sql", folder)
    source = await asyncpg.connect(url)
    await source.execute("CREATE DATABASE first_schema")
    old = await asyncpg.connect(old_url)
    await migrate.apply(old, folder, schema_name="public")
    for table, condition in _ROWS.items():
        columns = ", ".join(column.name for column in (await old.prepare(f"TABLE {table}")).get_attributes())
        rows = io.BytesIO()
        await source.copy_from_query(f"SELECT {columns} FROM {table} WHERE {condition}", project_id, output=rows)
        await old.copy_to_table(table, source=io.BytesIO(rows.getvalue()))
    await asyncio.gather(source.close(), old.close())


@contextmanager
def running(module, environment):
    with subprocess.Popen([sys.executable, "-m", module], env=environment) as process:
        try:
            yield
        finally:
            process.terminate()


def test_a_database_of_the_first_schema_opens_whole_and_learns_again(stack, study, tmp_path):
    def everything():
        with suppress(ApiError):
            rows = [row | {"green": ""} for row in exported(project)]
            return rows, project.aois(), study.get("history/0"), study.get("labels")

    def sql(query):
        return stack.sql(query, url=old_url)

    project = study.project
    (tmp_path / "crop.jpg").write_bytes(stack.http.get(f"{study.recording_path}/crops/7").content)
    example = project.add_example("book", tmp_path / "crop.jpg")
    study.send(study.label_write(study.book, 0), study.label_write(study.cup, 0, 1), study.label_write(study.book, 5))
    project.wait()
    before = everything()
    blobs = stack.data / "blobs" / str(project.id)
    old_features = [
        blobs / f"recordings/{project.recording('r1').id}/1/features/{OLD_RECIPE}/0",
        blobs / f"examples/{example.id}/features/{OLD_RECIPE}",
    ]
    for file in old_features:
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(b"old")

    environment = stack.process("api").environ()
    url = environment["GAZENOTE_DATABASE_URL"]
    old_url = environment["GAZENOTE_DATABASE_URL"] = url.replace("/postgres?", "/first_schema?")
    (tmp_path / "migrations").mkdir()
    run_apart(copy_under_first_schema(url, old_url, project.id, tmp_path / "migrations"))

    with stack.without("api", "worker"), running("gazenote_api", environment):
        assert eventually(everything) == before
        assert project.recording("r1").embedded_count == 0

        # Only the example image is embedded at first. What is learned from it must not cost the old suggestions.
        sql(
            "INSERT INTO jobs (project_id, kind, subject_id, state, due_at)"
            " SELECT project_id, 'embed', id, 'queued', 'infinity' FROM recordings"
        )
        with running("gazenote_api.worker", environment):
            eventually(lambda: not sql("SELECT FROM discarded_blobs WHERE key ~ 'features'"))
            assert not any(file.exists() and file.read_bytes() == b"old" for file in old_features)
            eventually(lambda: sql("SELECT FROM models JOIN projects USING (examples_revision)"))
            assert everything() == before

            assert study.send(study.label_write(study.cup, 2)) == [None]
            sql("DELETE FROM jobs WHERE due_at = 'infinity'")
            assert project.wait().example_count == project.report().example_count == 5
