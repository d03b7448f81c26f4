from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gazenote.cli.common import ProjectName, open_project, tell
from gazenote.cli.progress import progress_line

if TYPE_CHECKING:
    from gazenote.client import ImportResult

_INTERRUPTED = 130


def import_recordings(
    project: ProjectName,
    paths: Annotated[list[Path], typer.Argument(exists=True, help="Recordings, zips, or folders that hold them.")],
) -> None:
    """Upload recordings and wait until they are ready. Creates the project.

    After a break, run it again to go on. Ctrl-C cancels.
    """
    from gazenote.client import importing

    try:
        with progress_line() as report, importing.search(paths, report) as search:
            results = importing.failures_of(search)
            if search.found:  # or a mistyped path would leave an empty project
                with open_project(project, create=True) as opened:
                    results = opened.import_found(search, report)
    except importing.Cancelled as cancelled:
        tell(str(cancelled))
        raise typer.Exit(_INTERRUPTED) from None
    for result in results:
        _print_result(result)
    if any(result.error for result in results):
        raise typer.Exit(1)


def _print_result(result: "ImportResult") -> None:
    if result.error or result.recording is None:
        tell(f"{result.name}: failed. {result.error}")
    elif result.duplicate:
        typer.echo(f"{result.name}: imported before, and left as it is")
    else:
        typer.echo(f"{result.name}: ready, {result.recording.fixation_count:,} fixations")
        for warning in result.recording.warnings:
            tell(f"{result.name}: {warning}")
