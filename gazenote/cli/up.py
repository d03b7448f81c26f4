from pathlib import Path
from typing import Annotated

import typer


def up(
    data: Annotated[
        Path | None, typer.Option(help="Where to keep everything. [default: your user's data folder]", file_okay=False)
    ] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="0 takes any free one. [default: 8420]")] = None,
    demo: Annotated[bool, typer.Option(help="Add the demo study, once.")] = True,
) -> None:
    """Run all of gazenote on this machine, and print a sign-in link."""
    from gazenote.local import data_folder, launcher

    launcher.up(data or data_folder.default_data_path(), port, demo=demo)
