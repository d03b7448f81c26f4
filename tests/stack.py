"""The whole product under `gazenote up`, as tests and benchmarks drive it."""

import asyncio
import csv
import io
import json
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import asyncpg
import httpx
import psutil

from gazenote.client import Client


def eventually(check, timeout_s=90, pause_s=0.1):
    """Returns what `check` returns, once that is true."""
    deadline = time.monotonic() + timeout_s
    while not (result := check()):
        assert time.monotonic() < deadline, f"still {result!r} after {timeout_s} s"
        time.sleep(pause_s)
    return result


def run_apart(coroutine):
    """In a thread, because Playwright keeps an event loop running in this one."""
    with ThreadPoolExecutor() as thread:
        return thread.submit(asyncio.run, coroutine).result()


def exported(project, *, wait=False):
    """The rows of a project's export, as dicts."""
    if wait:
        project.wait()
    table = io.BytesIO()
    project.write_fixations(table)
    return list(csv.DictReader(io.StringIO(table.getvalue().decode(), newline="")))


class Stack:
    """Its processes are called postgres, nats, api, worker, extractor and model_server."""

    def __init__(self, data, *, demo=False, environment=None):
        self.data = data
        self.output = data.with_suffix(".out")
        self.port = 0
        self._demo = demo
        self._environment = environment or {}

    def __enter__(self):
        self.start()
        self.token = (self.data / "token").read_text()
        self.client = Client(self.url, self.token)
        self.http = httpx.Client(
            base_url=f"{self.url}/api/v1", headers={"authorization": f"Bearer {self.token}"}, timeout=60
        )
        return self

    def __exit__(self, *_):
        self.client.close()
        self.http.close()
        self.stop()

    def start(self):
        arguments = ["up", "--data", self.data, "--port", str(self.port), "--demo" if self._demo else "--no-demo"]
        with self.output.open("w") as output:
            self.launcher = subprocess.Popen(
                [sys.executable, "-m", "gazenote", *arguments],
                stdout=output,
                stderr=output,
                env=os.environ | self._environment,
            )
        try:
            link = eventually(self._find_link, timeout_s=280)
        except BaseException:
            self.stop()
            raise
        self.sign_in_link, self.url, self.port = link[0], link[1], int(link[2])

    def _find_link(self):
        assert self.launcher.poll() is None, self.output.read_text()
        return re.search(r"(http://127\.0\.0\.1:(\d+))/sign-in#token=\w+(?=\n)", self.output.read_text())

    def stop(self):
        self.launcher.terminate()
        return self.launcher.wait(timeout=120)

    def restart(self):
        """On the same data and port."""
        self.stop()
        self.start()

    def process(self, name):
        return psutil.Process(json.loads((self.data / "processes.json").read_text())["children"][name]["process"][0])

    def kill(self, name):
        """With SIGKILL. The launcher starts it again."""
        process = self.process(name)
        process.kill()
        eventually(lambda: not process.is_running() or _is_zombie(process))

    @contextmanager
    def without(self, *names):
        """Keeps these processes dead for the block, and waits until all is well again after it."""
        self.launcher.send_signal(signal.SIGSTOP)
        try:
            for name in names:
                self.kill(name)
            yield
        finally:
            self.launcher.send_signal(signal.SIGCONT)
            self.wait_until_ready()

    def wait_until_ready(self):
        def is_ready():
            try:
                return httpx.get(f"{self.url}/readyz", timeout=15).status_code == 200
            except httpx.TransportError:
                return False

        eventually(is_ready, timeout_s=120)

    def cli(self, *arguments, check=True, environment=None):
        result = subprocess.run(
            [sys.executable, "-m", "gazenote", *map(str, arguments)],
            capture_output=True,
            text=True,
            env=os.environ | {"GAZENOTE_URL": self.url, "GAZENOTE_TOKEN": self.token} | (environment or {}),
        )
        assert "Traceback" not in result.stderr, result.stderr
        assert not check or result.returncode == 0, result.stderr
        return result

    def shelve(self, project):
        """Holds the project's model work for good, so that it takes no time from later tests."""
        self.sql(
            """
            INSERT INTO jobs (project_id, kind, subject_id, state, attempt, due_at)
            SELECT $1, kind, id, 'running', 0, 'infinity' FROM unnest('{embed, predict, train, fit}'::text[]) kind,
                (SELECT $1::uuid AS id UNION SELECT id FROM recordings WHERE project_id = $1) subjects
            ON CONFLICT (subject_id, kind) DO UPDATE SET attempt = 0, due_at = 'infinity'
            """,
            project.id,
        )

    def sql(self, query, *arguments, url=None):
        """For what no route shows or sets up."""

        async def fetch():
            db = await asyncpg.connect(url or self.process("api").environ()["GAZENOTE_DATABASE_URL"])
            try:
                return await db.fetch(query, *arguments)
            finally:
                await db.close()

        return run_apart(fetch())


def _is_zombie(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
