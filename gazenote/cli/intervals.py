"""The commands for trials, exclusions and the recordings' events."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from gazenote.cli.common import AsJson, ProjectName, command, open_project, print_csv, tell
from gazenote.cli.layout import columns
from gazenote.errors import BadInput
from gazenote.names import name_key

if TYPE_CHECKING:
    from collections.abc import Sequence

    from gazenote.schemas import IntervalOutcome, IntervalSpan

app = typer.Typer(help="Work with a project's trials and exclusions.", no_args_is_help=True)

Kind = Literal["trial", "exclusion"]
OneRecording = Annotated[str | None, typer.Option(help="Only this recording.")]
Reason = Annotated[str, typer.Option(help="Why it is excluded.")]
Preview = Annotated[bool, typer.Option("--preview", help="List the intervals, and store nothing.")]


def events(project: ProjectName, recording: Annotated[str | None, typer.Argument()] = None) -> None:
    """The names of the recordings' events, or one recording's events, as CSV."""
    with open_project(project) as opened:
        if recording is None:
            header = ["name", "count", "recordings"]
            rows: list[Sequence[object]] = [
                (e.name, e.count, e.recording_count) for e in opened.intervals.event_names()
            ]
        else:
            header = ["name", "time_ms", "vendor_time"]
            rows = [(e.name, f"{e.time_ms:.3f}", e.vendor_time) for e in opened.intervals.events(recording)]
    print_csv(header, rows)
    if not rows:
        tell("There are no events.")


@app.command("list")
def list_intervals(project: ProjectName, recording: OneRecording = None, as_json: AsJson = False) -> None:
    """List them, by recording and time."""
    with open_project(project) as opened:
        intervals = opened.intervals.all(recording)
    if as_json:
        typer.echo(json.dumps([interval.model_dump(mode="json") for interval in intervals], indent=2))
    elif intervals:
        rows = [[str(id_), *row] for id_, row in zip(["Id", *(i.id for i in intervals)], _rows(intervals), strict=True)]
        typer.echo("\n".join(columns(rows, ">" + _SIDES)))
    else:
        typer.echo("There are no trials or exclusions.")


@app.command()
def export(project: ProjectName) -> None:
    """Print them as the CSV table that `intervals import` reads."""
    with open_project(project) as opened:
        typer.echo(opened.intervals.table(), nl=False)


@app.command()
def add(
    project: ProjectName,
    recording: Annotated[str, typer.Argument(help="The recording's name.")],
    kind: Annotated[Kind, typer.Option()],
    name: Annotated[str, typer.Option()],
    start_ms: Annotated[float, typer.Option(help="From the video's first frame.")],
    end_ms: Annotated[float, typer.Option()],
    reason: Reason = "",
) -> None:
    """Add a trial or an exclusion. It holds the fixations whose midpoint lies in it."""
    with open_project(project) as opened:
        added = opened.intervals.add(recording, kind, name, start_ms, end_ms, reason=reason)
    typer.echo(f"The {kind} “{added.name}” has the id {added.id}. Fixations in it: {added.fixation_count:,}.")


@app.command()
def remove(
    project: ProjectName,
    ids: Annotated[list[int] | None, typer.Argument(metavar="[ID]...", help="As `intervals list` shows them.")] = None,
    recording: OneRecording = None,
    kind: Annotated[Kind | None, typer.Option(help="Only this kind.")] = None,
    name: Annotated[str | None, typer.Option(help="Only those with this name.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="All of the project's.")] = False,
) -> None:
    """Remove those that fit all that you give. The labels in an exclusion count again."""
    if not (ids or recording or kind or name or everything):
        raise BadInput("Give ids, --recording, --kind, --name or --all.")
    with open_project(project) as opened:
        stored = {interval.id: interval for interval in opened.intervals.all(recording)}
        if unknown := [id_ for id_ in ids or [] if id_ not in stored]:
            raise BadInput(f"No interval has the id {unknown[0]}. See: {command('intervals list', project)}")
        chosen = {
            id_
            for id_ in ids or stored
            if kind in (None, stored[id_].kind) and (name is None or name_key(name) == name_key(stored[id_].name))
        }
        opened.intervals.remove(chosen)
    typer.echo(f"Intervals removed: {len(chosen):,}.")


@app.command("import")
def import_table(
    project: ProjectName,
    file: Annotated[
        Path,
        typer.Argument(exists=True, dir_okay=False, help="Columns: recording, kind, name, start_ms, end_ms, reason."),
    ],
    kind: Annotated[Kind | None, typer.Option(help="For the rows that have none.")] = None,
    preview: Preview = False,
) -> None:
    """Store trials and exclusions from a CSV file."""
    with open_project(project) as opened:
        _print(opened.intervals.import_table(file, kind=kind, preview=preview), "Intervals", preview)


@app.command()
def from_events(
    project: ProjectName,
    start: Annotated[
        str | None, typer.Option(help="An event's name, such as 'trial_*_start'. Without it, the recording's start.")
    ] = None,
    end: Annotated[str | None, typer.Option(help="An event's name. Without it, the recording's end.")] = None,
    kind: Kind = "trial",
    name: Annotated[str | None, typer.Option(help="Of the intervals. A * is what was matched, or a count.")] = None,
    reason: Reason = "",
    alternate: Annotated[
        bool, typer.Option("--alternate", help="With one name for both: the events start and end in turn.")
    ] = False,
    recording: OneRecording = None,
    preview: Preview = False,
) -> None:
    """Make trials or exclusions from pairs of events. What a * matches pairs them and names the interval."""
    if start is None and end is None:
        raise BadInput(f"Give --start, --end or both. For the events' names: {command('events', project)}")
    with open_project(project) as opened:
        outcome = opened.intervals.from_events(
            start, end, kind=kind, name=name, reason=reason, alternate=alternate, recording=recording, preview=preview
        )
    _print(outcome, f"{kind.capitalize()}s", preview)
    if not outcome.intervals:
        raise BadInput(f"No interval was found. For the events' names: {command('events', project)}")


@app.command()
def exclude_outside(project: ProjectName, recording: OneRecording = None, preview: Preview = False) -> None:
    """Exclude all that is outside the trials. Run it again after changing the trials."""
    with open_project(project) as opened:
        _print(opened.intervals.exclude_outside(recording, preview=preview), "Exclusions", preview)


_SIDES = "<<<>>><"


def _rows(intervals: "Sequence[IntervalSpan]") -> list[list[str]]:
    rows = [["Recording", "Kind", "Name", "Start (ms)", "End (ms)", "Fixations", "Reason"]]
    for i in intervals:
        numbers = (f"{number:,.0f}" for number in (i.start_ms, i.end_ms, i.fixation_count))
        rows.append([i.recording, i.kind, i.name, *numbers, " ".join(i.reason.split())])
    return rows


def _print(outcome: "IntervalOutcome", things: str, preview: bool) -> None:
    if preview and outcome.intervals:
        typer.echo("\n".join(columns(_rows(outcome.intervals), _SIDES)))
    added, removed = ("to add", "To remove") if preview else ("added", "Removed")
    sentences = [f"{things} {added}: {outcome.added_count:,}.", f"Already there: {outcome.unchanged_count:,}."]
    if outcome.removed_count:
        sentences.append(f"{removed}, as the trials have changed: {outcome.removed_count:,}.")
    typer.echo(" ".join(sentences))
    for warning in outcome.warnings:
        tell(warning)
