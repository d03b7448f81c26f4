"""The folder in which the local mode keeps everything."""

import os
import secrets
from dataclasses import dataclass
from pathlib import Path

import platformdirs


def default_data_path() -> Path:
    return platformdirs.user_data_path("gazenote")


def write_private(path: Path, text: str) -> None:
    """Readable by this user alone, and never seen half written."""
    draft = path.with_name(f"{path.name}.draft")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @property
    def token_file(self) -> Path:
        return self.path / "token"

    @property
    def lock_file(self) -> Path:
        """Locked for as long as `gazenote up` runs on this folder."""
        return self.path / "lock"

    @property
    def processes_file(self) -> Path:
        return self.path / "processes.json"

    def folder(self, name: str) -> Path:
        """Scene videos show people, so other users of the machine are kept out."""
        (self.path / name).mkdir(mode=0o700, exist_ok=True)
        return self.path / name

    def log_file(self, process: str) -> Path:
        return self.folder("logs") / f"{process}.log"

    def token(self) -> str:
        return _kept_secret(self.token_file)

    def secret(self, name: str) -> str:
        return _kept_secret(self.folder("secrets") / name)


def _kept_secret(path: Path) -> str:
    if not path.exists():
        write_private(path, secrets.token_hex(32))
    return path.read_text().strip()
