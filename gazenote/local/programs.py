"""Finds or fetches the programs that are not Python packages. The build hook uses this too, so it imports little."""

import asyncio
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import platformdirs
from filelock import FileLock

from gazenote.errors import GazenoteError

# Changing this needs a migration: a data folder opens only with the major version that made it.
POSTGRES_MAJOR = 18
_OLDEST_NODE = {20: 19, 22: 12}  # Vite's minimum for these major versions


def programs_folder() -> Path:
    # Root runs PostgreSQL as `nobody`, who cannot enter root's home.
    cache = platformdirs.site_cache_path if os.geteuid() == 0 else platformdirs.user_cache_path
    return cache("gazenote")


def postgres_bin() -> Path:
    if chosen := os.environ.get("GAZENOTE_POSTGRES_BIN"):
        return Path(chosen)
    return _from_conda_forge(f"postgresql-{POSTGRES_MAJOR}", f"postgresql {POSTGRES_MAJOR}.*")


def node_bin() -> Path:
    node, npm = shutil.which("node"), shutil.which("npm")
    if node and npm:
        version = subprocess.run([node, "--version"], capture_output=True, text=True, check=True).stdout
        major, minor = map(int, version.lstrip("v").split(".")[:2])
        if major > max(_OLDEST_NODE) or minor >= _OLDEST_NODE.get(major, sys.maxsize):
            return Path(node).parent
    return _from_conda_forge("nodejs-24", "nodejs 24.*")


def nats_server() -> Path:
    unpacked = programs_folder() / "nats-server-debian"
    search_path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", str(unpacked / "usr/sbin")])
    if found := os.environ.get("GAZENOTE_NATS_SERVER") or shutil.which("nats-server", path=search_path):
        return Path(found)
    try:
        return _from_conda_forge("nats-server", "nats-server") / "nats-server"
    except GazenoteError as error:
        if not shutil.which("apt-get"):
            raise GazenoteError(f"{error}\nInstall nats-server, or set GAZENOTE_NATS_SERVER to it.") from error
    _from_debian("nats-server", unpacked)
    return unpacked / "usr/sbin/nats-server"


def _from_conda_forge(name: str, spec: str) -> Path:
    prefix = programs_folder() / name
    finished = prefix / ".installed"
    with FileLock(programs_folder() / f"{name}.lock"):
        if not finished.exists():
            print(f"Fetching {name} from conda-forge (first time only)", file=sys.stderr)
            umask = os.umask(0o022)
            try:
                asyncio.run(_install(spec, prefix))
            except Exception as error:  # rattler's errors share no base class
                raise GazenoteError(f"Could not install {name} from conda-forge: {error}") from error
            finally:
                os.umask(umask)
            finished.touch()
    return prefix / "bin"


async def _install(spec: str, prefix: Path) -> None:
    import rattler

    cache = programs_folder() / "conda"
    gateway = rattler.Gateway(cache_dir=cache / "repodata")
    records = await rattler.solve(["conda-forge"], [spec], gateway, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=sys.stderr.isatty())


def _from_debian(package: str, target: Path) -> None:
    print(f"Fetching {package} from the system's package archive (first time only)", file=sys.stderr)
    with FileLock(f"{target}.lock"), tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        if target.exists():
            return
        # With lists of its own, apt needs no root and leaves the system as it is.
        (Path(scratch) / "lists/partial").mkdir(parents=True)
        apt = ["apt-get", "-qq", "-o", f"Dir::State::Lists={scratch}/lists", "-o", f"Dir::Cache={scratch}"]
        try:
            for command in (["update"], ["download", package]):
                subprocess.run([*apt, *command], cwd=scratch, capture_output=True, text=True, check=True)
        except subprocess.CalledProcessError as error:
            raise GazenoteError(f"Could not fetch {package}. Install it yourself.\n{error.stderr}") from error
        subprocess.run(["dpkg-deb", "-x", next(Path(scratch).glob("*.deb")), f"{scratch}/files"], check=True)
        Path(scratch, "files").rename(target)
