"""Generates the gRPC stubs and builds the UI. Hatch runs it for a wheel, and scripts/setup for a checkout."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parents[1]
UI = ROOT / "ui"
STATIC = ROOT / "services/annotation_api/gazenote_api/static"


def generate_stubs() -> None:
    outputs = [f"--{kind}_out=." for kind in ("python", "pyi", "grpc_python")]
    protos = [path.relative_to(ROOT) for path in (ROOT / "protos").rglob("*.proto")]
    subprocess.run([sys.executable, "-m", "grpc_tools.protoc", "-Iprotos", *outputs, *protos], cwd=ROOT, check=True)


def npm(*arguments: str) -> None:
    sys.path.insert(0, str(ROOT))
    from gazenote.local.programs import node_bin

    environment = os.environ | {"PATH": f"{node_bin()}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["npm", *arguments], cwd=UI, env=environment, check=True)


def npm_if_changed(inputs: Iterable[Path], stamp: Path, *arguments: str) -> None:
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(inputs) if path.is_file())).hexdigest()
    if not stamp.exists() or stamp.read_text() != digest:
        print("==> npm", *arguments, flush=True)
        npm(*arguments)
        stamp.write_text(digest)


def build() -> None:
    generate_stubs()
    npm_if_changed([UI / "package-lock.json"], UI / "node_modules/.inputs", "ci")
    npm_if_changed([*UI.glob("*"), *UI.glob("src/**/*"), *UI.glob("public/*")], STATIC / ".inputs", "run", "build")


class BuildHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build()


if __name__ == "__main__":
    # With arguments it is npm, on a Node.js that is new enough.
    if sys.argv[1:]:
        npm(*sys.argv[1:])
    else:
        build()
