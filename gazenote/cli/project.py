"""The commands that work on a project through the API."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from gazenote.cli.common import ProjectName, Wait, open_project
from gazenote.errors import BadInput

_NOT_CSV = {".gz", ".json", ".ods", ".parquet", ".tsv", ".xls", ".xlsx", ".zip"}


class ExportTable(StrEnum):
    FIXATIONS = "fixations"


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
        if output and str(output) != "-":
            opened.export_fixations(output)
        else:
            opened.write_fixations(sys.stdout.buffer)
