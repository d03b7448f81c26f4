"""The commands of a blind check."""

from pathlib import Path
from typing import Annotated

import typer

from gazenote.cli import check_text
from gazenote.cli.common import (
    AsJson,
    Pictures,
    ProjectName,
    command,
    open_project,
    picture_folder,
    print_csv,
    tell,
)
from gazenote.cli.progress import progress_line
from gazenote.errors import GazenoteError

app = typer.Typer(help="Label a random sample blind, so that the rest can be accepted.", no_args_is_help=True)

Target = Annotated[float | None, typer.Option(min=0.8, max=0.995, help="Such as 0.95. [default: the project's]")]
Aoi = Annotated[str | None, typer.Option(help="Check this AOI alone.")]
SampleSize = Annotated[int | None, typer.Option(min=1, help="[default: enough for a good set to pass]")]


@app.command()
def plan(
    project: ProjectName,
    target: Target = None,
    aoi: Aoi = None,
    sample_size: SampleSize = None,
    as_json: AsJson = False,
) -> None:
    """Say what a check would cover, and its chance of passing. Starts nothing."""
    with open_project(project) as opened:
        with progress_line() as report:
            preview = opened.checks.preview(target=target, aoi=aoi, sample_size=sample_size, report=report)
        names = opened.aoi_names()
    typer.echo(preview.model_dump_json(indent=2) if as_json else check_text.describe_preview(preview, names, project))


@app.command()
def start(project: ProjectName, target: Target = None, aoi: Aoi = None, sample_size: SampleSize = None) -> None:
    """Draw the sample. This uses up part of the error budget, even if the check is cancelled."""
    with open_project(project) as opened:
        with progress_line() as report:
            check = opened.checks.start(target=target, aoi=aoi, sample_size=sample_size, report=report)
        typer.echo(check_text.describe(check, opened.aoi_names(), project))


@app.command()
def items(project: ProjectName, pictures: Pictures = None) -> None:
    """Print the open look's items, as CSV to fill in."""
    from gazenote.client.checks import open_look

    with open_project(project) as opened:
        check = opened.checks.get()
        look = open_look(check)
        if check.stale:  # or the person would learn it only after answering
            raise GazenoteError(check_text.describe_progress(check, project))
        asked, names = opened.checks.items(check), opened.aoi_names()
        if pictures:
            with picture_folder(opened, pictures) as folder:
                folder.add_items(f"Check {check.number}, look {look}", asked)
        answers = ", ".join(aoi.name for aoi in opened.aois())
    # `answer`, not `aoi`, so that the table cannot be imported as labels by mistake.
    header = ["check", "look", "item", "recording", "fixation_id", "answer"]
    rows = (
        [
            *(check.number, look, number, item.recording, item.vendor_id, names[item.answer] if item.answer else ""),
            *(names[choice] for choice in item.choices),
        ]
        for number, item in enumerate(asked, 1)
    )
    print_csv(header if look == 1 else [*header, "choice_1", "choice_2"], rows)
    tell(f"Fill in answer with one of: {answers}. Then: {command('check answer', project, 'FILE')}")


@app.command()
def answer(
    project: ProjectName,
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="From `check items`, filled in.")],
) -> None:
    """Store answers, and finish the look once every item has one."""
    from gazenote.cli.filled_tables import read_answers

    with open_project(project) as opened:
        check = opened.checks.get()
        answers = read_answers(opened, file, check)
        now = opened.checks.answer(check, answers)
        typer.echo(f"Answers stored: {len(answers):,}.\n")
        if now.answered_count == now.asked_count:
            now = opened.checks.finish_look(check)
    typer.echo(check_text.describe_progress(now, project))


@app.command()
def show(
    project: ProjectName,
    number: Annotated[int | None, typer.Argument(min=1, help="[default: the newest]")] = None,
    as_json: AsJson = False,
) -> None:
    """Print a check's plan, and its progress or result."""
    with open_project(project) as opened:
        check, names = opened.checks.get(number), opened.aoi_names()
    typer.echo(check.model_dump_json(indent=2) if as_json else check_text.describe(check, names, project))


@app.command("list")
def list_checks(project: ProjectName) -> None:
    """Print a line for each check, the newest first."""
    with open_project(project) as opened:
        typer.echo(check_text.overview(opened.checks.all(), opened.aoi_names()))


@app.command()
def cancel(project: ProjectName) -> None:
    """Give up the open check. Its part of the error budget stays used."""
    with open_project(project) as opened:
        typer.echo(check_text.describe_progress(opened.checks.cancel(opened.checks.get()), project))
