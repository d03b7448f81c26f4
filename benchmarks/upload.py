"""Uploads: speed against a plain copy and a whole-file PUT, and memory with a small and a large video.

Run: python benchmarks/upload.py [--gb N] [--folder ON_A_DISK]
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import psutil

from gazenote.client import Project
from gazenote.client.transfer import LocalFile, Transfer
from gazenote.client.waiting import ignore
from tests.api.helpers import write_recording
from tests.browser.driver import chromium, signed_in
from tests.stack import Stack, eventually

MB = 2**20
SMALL_MB = 128
SMALL_FILE_COUNT = 1500

Processes = Callable[[], list[psutil.Process]]


def write_large(folder: Path, megabytes: int) -> Path:
    noise = os.urandom(MB)
    with (write_recording(folder, count=2) / "video.mp4").open("ab") as video:
        video.write((1).to_bytes(4) + b"free" + (16 + megabytes * MB).to_bytes(8))
        video.writelines(noise for _ in range(megabytes))
    return folder


def write_zip(folder: Path) -> Path:
    with zipfile.ZipFile(folder.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED, compresslevel=0) as archive:
        for file in folder.iterdir():
            archive.write(file, file.name)
    return folder.with_suffix(".zip")


@contextmanager
def by_command(stack: Stack, project: Project, path: Path) -> Iterator[Processes]:
    environment = os.environ | {"GAZENOTE_URL": stack.url, "GAZENOTE_TOKEN": stack.token}
    command = [sys.executable, "-m", "gazenote", "import", project.name, str(path)]
    with psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        yield lambda: [process]


@contextmanager
def by_browser(stack: Stack, project: Project, path: Path) -> Iterator[Processes]:
    with chromium() as browser:
        page = signed_in(browser, stack.sign_in_link)
        page.goto(project.path)
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Choose folder" if path.is_dir() else "Choose files").click()
        chooser.value.set_files(path)
        family = [child for child in psutil.Process().children(recursive=True) if "chrom" in child.name()]
        yield lambda: family


def memory_mb(processes: list[psutil.Process]) -> float:
    """Without pages that are shared, such as those of files."""
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            info = process.memory_info()
            total += info.rss - getattr(info, "shared", 0)
    return total / MB


def measure(stack: Stack, way: Callable, path: Path, megabytes: int) -> str:
    """From the listing to the last byte."""
    project, api = stack.client.project(uuid4().hex, create=True), stack.process("api")
    database = api.environ()["GAZENOTE_DATABASE_URL"]
    began, client_mb, api_mb = None, 0.0, 0.0
    with way(stack, project, path) as processes:
        while True:
            client_mb, api_mb = max(client_mb, memory_mb(processes())), max(api_mb, memory_mb([api]))
            rows = stack.sql("SELECT state FROM uploads WHERE project_id = $1", project.id, url=database)
            began = began or (time.monotonic() if rows else None)
            if rows and rows[0]["state"] != "receiving":
                break
            time.sleep(0.2)
        speed = megabytes / max(time.monotonic() - began, 0.2)
    eventually(lambda: any(recording.state != "extracting" for recording in project.recordings()), timeout_s=300)
    free_room(stack, project)
    return f"{speed:5.0f} MB/s, client {client_mb:4.0f} MB, API {api_mb:4.0f} MB"


def free_room(stack: Stack, project: Project) -> None:
    shutil.rmtree(stack.data / "blobs" / str(project.id) / "uploads", ignore_errors=True)


def timed(work: Callable[[], object]) -> float:
    began = time.monotonic()
    work()
    return time.monotonic() - began


def copy(video: Path) -> None:
    with Path(shutil.copyfile(video, video.with_name("copy"))).open("rb") as file:
        os.fsync(file.fileno())
    video.with_name("copy").unlink()


def put_whole(stack: Stack, video: Path) -> None:
    project = stack.client.project(uuid4().hex, create=True)
    listing = {"files": [{"path": video.name, "size": video.stat().st_size}]}
    path = f"{project.path}/uploads/{stack.http.post(f'{project.path}/uploads', json=listing).json()['id']}"
    with video.open("rb") as file:
        stack.http.put(f"{path}/files/0", content=iter(lambda: file.read(MB), b""), timeout=600).raise_for_status()
    free_room(stack, project)


def send_small_files(stack: Stack, table: Path) -> None:
    project = stack.client.project(uuid4().hex, create=True)
    files = [LocalFile(table, f"{number}.raw", table.stat().st_size) for number in range(SMALL_FILE_COUNT)]
    Transfer(stack.client.http, project.path, files, ignore).send({}, lambda: lambda *_: None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gb", type=float, default=5)
    parser.add_argument("--folder", type=Path, help="Needs four times that room.")
    options = parser.parse_args()
    large_mb = round(options.gb * 1024)
    with tempfile.TemporaryDirectory(dir=options.folder) as scratch, Stack(Path(scratch) / "data") as stack:
        small, large = write_large(Path(scratch) / "small", SMALL_MB), write_large(Path(scratch) / "large", large_mb)
        print(f"copy on the disk  {large_mb / timed(lambda: copy(large / 'video.mp4')):5.0f} MB/s")
        for name, way in ("command", by_command), ("browser", by_browser):
            print(f"{name}, small    {measure(stack, way, small, SMALL_MB)}")
            print(f"{name}, large    {measure(stack, way, large, large_mb)}")
        print(f"browser, zipped   {measure(stack, by_browser, write_zip(large), large_mb)}")
        print(f"whole-file PUT    {large_mb / timed(lambda: put_whole(stack, large / 'video.mp4')):5.0f} MB/s")
        seconds = timed(lambda: send_small_files(stack, small / "fixations.csv"))
        print(f"small files       {SMALL_FILE_COUNT / seconds:5.0f} a second")


if __name__ == "__main__":
    main()
