"""Runs child processes, starts one again when it dies, and stops them all."""

import json
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import psutil

from gazenote.local.data_folder import DataFolder, write_private
from gazenote.local.instances import identify, still_running

_STOP_TIMEOUT_S = 20
_MAX_LOG_BYTES = 20 * 2**20


@dataclass(frozen=True)
class Program:
    name: str
    command: list[str | Path]
    environment: dict[str, str] = field(default_factory=dict)
    stop_signal: signal.Signals = signal.SIGTERM
    popen_options: dict[str, Any] = field(default_factory=dict)


@dataclass
class _Child:
    program: Program
    process: psutil.Popen
    identity: tuple[int, float]
    started: float
    early_deaths: int
    restart_at: float | None = None


class Supervisor:
    def __init__(self, data: DataFolder, report: Callable[[str], None]) -> None:
        self._data = data
        self._report = report
        self._children: dict[str, _Child] = {}
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._stop_leftovers()
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._watcher.join()
        for child in reversed(self._children.values()):
            _stop(child.process, child.program.stop_signal)
        self._data.processes_file.unlink(missing_ok=True)

    def start(self, program: Program) -> None:
        with self._lock:
            self._spawn(program, early_deaths=0)

    def keeps_dying(self, name: str) -> bool:
        return self._children[name].early_deaths >= 2

    def last_words(self, name: str) -> str:
        log = self._data.log_file(name)
        lines = log.read_text(errors="replace").strip().splitlines()
        return f"{lines[-1] if lines else ''}\nIts log is {log}"

    def _spawn(self, program: Program, early_deaths: int) -> None:
        log = self._data.log_file(program.name)
        if log.exists() and log.stat().st_size > _MAX_LOG_BYTES:
            log.replace(log.with_suffix(".old.log"))
        with log.open("ab") as output:
            # In a session of its own, Ctrl-C does not reach it before the supervisor stops it in order.
            process = psutil.Popen(
                program.command,
                env=os.environ | program.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                **program.popen_options,
            )
        self._children[program.name] = _Child(program, process, identify(process), time.monotonic(), early_deaths)
        record = {
            name: {"process": child.identity, "stop_signal": child.program.stop_signal}
            for name, child in self._children.items()
        }
        write_private(self._data.processes_file, json.dumps({"folder": str(self._data.path), "children": record}))

    def _watch(self) -> None:
        while not self._stopping.wait(0.1):
            with self._lock:
                for child in list(self._children.values()):
                    with suppress(OSError):  # a full disk or a closed terminal must not end the watch
                        self._revive(child)

    def _revive(self, child: _Child) -> None:
        now = time.monotonic()
        if child.restart_at is None and child.process.poll() is not None:
            _kill_group(child.process.pid)
            # A signal from outside says nothing about whether it can run.
            failed_early = now - child.started < 60 and child.process.returncode > 0
            child.early_deaths = child.early_deaths + 1 if failed_early else 0
            child.restart_at = now + min(30, 0.25 * 2 ** min(child.early_deaths, 10))
            name = child.program.name
            if child.early_deaths <= 3:
                cause = self.last_words(name) if child.process.returncode > 0 else ""
                self._report(f"The {name} process stopped ({child.process.returncode}) and is started again. {cause}")
        elif child.restart_at is not None and now >= child.restart_at:
            try:
                self._spawn(child.program, child.early_deaths)
            except OSError as error:
                self._report(f"Could not start the {child.program.name} process: {error}")
                child.restart_at = now + 30

    def _stop_leftovers(self) -> None:
        """Children outlive a supervisor that is killed outright."""
        if not self._data.processes_file.exists():
            return
        record = json.loads(self._data.processes_file.read_text())
        if record["folder"] == str(self._data.path):  # a copy's record names the original's processes
            for entry in reversed(record["children"].values()):
                if process := still_running(*entry["process"]):
                    _stop(process, entry["stop_signal"])


def _stop(process: psutil.Process, stop_signal: int) -> None:
    with suppress(psutil.NoSuchProcess):
        process.send_signal(stop_signal)
        deadline = time.monotonic() + _STOP_TIMEOUT_S
        while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
            time.sleep(0.02)
        _kill_group(process.pid)
        with suppress(psutil.TimeoutExpired):
            process.wait(timeout=1)


def _kill_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)
