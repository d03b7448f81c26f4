"""What the commands on a project share."""

import csv
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from gazenote.cli.progress import progress_line
from gazenote.spreadsheets import escape

if TYPE_CHECKING:
    from gazenote.client import Project

ProjectName = Annotated[str, typer.Argument(help="The project's name.")]
Wait = Annotated[
    bool, typer.Option("--wait", help="First wait until the suggestions come from a full fit on all labels.")
]


@contextmanager
def open_project(name: str, *, create: bool = False, wait: bool = False) -> Iterator["Project"]:
    from gazenote.client import Client

    with Client() as client:
        project = client.project(name, create=create)
        if wait:
            with progress_line() as report:
                model = project.wait(report)
            if model.version is None:
                typer.echo(f"There are no suggestions yet. {model.message}", err=True)
        yield project


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    csv.writer(sys.stdout, lineterminator="\n").writerows([header, *([escape(str(c)) for c in row] for row in rows)])
