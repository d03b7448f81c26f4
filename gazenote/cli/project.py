"""The commands that work on a project through the API."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gazenote.cli.common import ProjectName, Wait, open_project
from gazenote.cli.progress import progress_line
from gazenote.errors import BadInput

if TYPE_CHECKING:
    from gazenote.client import ImportResult

_NOT_CSV = {".gz", ".json", ".ods", ".parquet", ".tsv", ".xls", ".xlsx", ".zip"}


class ExportTable(StrEnum):
    FIXATIONS = "fixations"


def import_recordings(
    project: ProjectName,
    paths: Annotated[list[Path], typer.Argument(exists=True, help="Recordings, or folders that hold them.")],
) -> None:
    """Upload recordings and wait until they are ready. Creates the project."""
    from gazenote.client import importing

    search = importing.search(paths)
    results = search.failures
    if search.found:  # or a mistyped path would leave an empty project
        with open_project(project, create=True) as opened, progress_line() as report:
            results = opened.import_found(search, report)
    for result in results:
        _print_result(result)
    if any(result.error for result in results):
        raise typer.Exit(1)


def _print_result(result: "ImportResult") -> None:
    if result.error or result.recording is None:
        typer.echo(f"{result.name}: failed. {result.error}", err=True)
    elif result.duplicate:
        typer.echo(f"{result.name}: imported before, and left as it is")
    else:
        typer.echo(f"{result.name}: ready, {result.recording.fixation_count:,} fixations")
        for warning in result.recording.warnings:
            typer.echo(f"{result.name}: {warning}", err=True)


def export(
    project: ProjectName,
    table: Annotated[ExportTable, typer.Option()] = ExportTable.FIXATIONS,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", dir_okay=False, help="A CSV file. [default: standard output]")
    ] = None,
    wait: Wait = False,
) -> None:
    """Write one row for each fixation, with its label and its suggestion."""
    if output and output.suffix.lower() in _NOT_CSV:
        raise BadInput(f"The {table} table is written as CSV, so give a name that ends in .csv, not {output.name}.")
    with open_project(project, wait=wait) as opened:
        for recording in opened.recordings():
            if recording.state == "extracting":
                typer.echo(f"{recording.name} is left out: it is still being imported. Use --wait.", err=True)
        if output and str(output) != "-":
            opened.export_fixations(output)
        else:
            opened.write_fixations(sys.stdout.buffer)
