"""The commands that show where a recording's fixations come from, correct them and detect them again."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from typing import TYPE_CHECKING, Annotated

import typer

from gazenote.cli.common import AsJson, ProjectName, open_project, tell
from gazenote.cli.layout import columns
from gazenote.cli.progress import progress_line
from gazenote.cli.source_text import describe_detection, effect_lines, source_lines
from gazenote.errors import BadInput, GazenoteError

if TYPE_CHECKING:
    from gazenote.client import Project
    from gazenote.schemas import Detection, FixationSource, GazeOffset

app = typer.Typer(help="Show, correct and detect a recording's fixations.", no_args_is_help=True)

RecordingName = Annotated[str, typer.Argument(help="The recording's name.")]


def recordings(project: ProjectName) -> None:
    """List a project's recordings."""
    with open_project(project) as opened:
        rows = [
            [r.name, r.participant or "-", r.format or "-", r.state]
            + [f"{count:,}" for count in (r.fixation_count, r.excluded_count, r.labelled_count)]
            for r in opened.recordings()
        ]
    header = ["Recording", "Participant", "Format", "State", "Fixations", "Excluded", "Labelled"]
    typer.echo("\n".join(columns([header, *rows], "<<<<>>>")))


@app.command()
def show(project: ProjectName, recording: RecordingName, json: AsJson = False) -> None:
    """The method and its parameters, the corrections, and counts of the gaze samples."""
    with open_project(project) as opened:
        source = opened.revisions.source(recording)
    typer.echo(source.model_dump_json(indent=2) if json else "\n".join(source_lines(source)))


@app.command()
def offset(
    project: ProjectName,
    recording: RecordingName,
    x_px: Annotated[float, typer.Option("-x", help="Pixels to the right.")] = 0,
    y_px: Annotated[float, typer.Option("-y", help="Pixels down.")] = 0,
    start_ms: Annotated[float | None, typer.Option(help="Only from this time on.")] = None,
    end_ms: Annotated[float | None, typer.Option(help="Only before this time.")] = None,
    shift_ms: Annotated[
        float | None, typer.Option(help="Set how much later than stated the gaze is in the video.")
    ] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Remove the earlier offsets first.")] = False,
) -> None:
    """Move the gaze. Offsets add up. Crops and suggestions follow, and labels stay."""
    from gazenote.schemas import FixationSettings, GazeOffset

    if not (x_px or y_px or reset or shift_ms is not None):
        raise BadInput("Give -x, -y, --shift-ms or --reset.")
    if not (x_px or y_px) and (start_ms, end_ms) != (None, None):
        raise BadInput("--start-ms and --end-ms need -x or -y. A shift is always of the whole recording.")
    move = {"x_px": x_px, "y_px": y_px, "start_ms": start_ms, "end_ms": end_ms}
    added = [GazeOffset.checked(move)] if x_px or y_px else []
    with open_project(project) as opened, _telling_of_checks(opened):
        source = opened.revisions.source(recording)
        now = source.settings
        offsets = added if reset else now.offsets + added
        shift_ms = now.shift_ms if shift_ms is None else shift_ms
        wanted = FixationSettings.checked({"detection": now.detection, "offsets": offsets, "shift_ms": shift_ms})
        for new in added:
            _require_fixation(opened, recording, new, shift_ms - now.shift_ms)
        if wanted == now and not (source.pending and source.pending.state in ("detecting", "extracting")):
            tell("Nothing was changed: these are its corrections already.")
        else:
            with progress_line() as report:
                opened.revisions.revise(recording, wanted, report)
        typer.echo("\n".join(source_lines(opened.revisions.source(recording))))
        for warning in opened.recording(recording).warnings:
            tell(warning)


def _require_fixation(project: "Project", recording: str, offset: "GazeOffset", later_by_ms: float) -> None:
    fixations = project.fixations(recording)
    first, stop = -inf if offset.start_ms is None else offset.start_ms, inf if offset.end_ms is None else offset.end_ms
    spans = zip(fixations.start_ms, fixations.end_ms, strict=True)
    if not any(first <= (start + end) / 2 + later_by_ms < stop for start, end in spans):
        raise BadInput(f"{recording} has no fixation in that span. Times are milliseconds from the first frame.")


@contextmanager
def _telling_of_checks(project: "Project") -> Iterator[None]:
    """Of those that become stale in the block."""
    sound = {check.number for check in project.checks.all() if not check.stale}
    yield
    for check in project.checks.all():
        if check.stale and check.number in sound:
            tell(check.message)


@app.command()
def detect(
    project: ProjectName,
    names: Annotated[list[str] | None, typer.Argument(metavar="[RECORDING]...", help="[default: all]")] = None,
    preset: Annotated[
        str | None,
        typer.Option(
            help="tobii-attention, tobii-fixation, pupil-core, neon or pupil-invisible; `vendor` for the fixations "
            "that came with the recording. [default: the present method, or else the tracker's own]"
        ),
    ] = None,
    changes: Annotated[list[str] | None, typer.Option("--set", help="A parameter, such as min_ms=100.")] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Replace the fixations. Without it, nothing changes.")] = False,
) -> None:
    """Detect fixations again, and show which labels that affects."""
    has_failed = False
    with open_project(project) as opened, _telling_of_checks(opened):
        names = names or [recording.name for recording in opened.recordings() if recording.state != "failed"]
        # All first, so that a wrong name or parameter does not leave a study half changed.
        chosen = {name: _chosen_detection(opened.revisions.source(name), preset, changes or []) for name in names}
        for name, detection in chosen.items():
            try:
                typer.echo(f"{name}: " + "\n  ".join(_detect_one(opened, name, detection, apply)))
            except GazenoteError as error:
                tell(f"{name}: failed. {error}")
                has_failed = True
    if not apply:
        tell("Nothing was changed. To replace the fixations, add --apply.")
    if has_failed:
        raise typer.Exit(1)


@app.command()
def discard(project: ProjectName, recording: RecordingName) -> None:
    """Give up a change that is under way, proposed or failed."""
    with open_project(project) as opened:
        opened.revisions.discard(recording)
    typer.echo(f"{recording} has no pending change now.")


def _detect_one(project: "Project", name: str, detection: "Detection | None", apply: bool) -> Iterator[str]:
    yield describe_detection(detection)
    with progress_line() as report:
        try:
            proposal = project.revisions.detect(name, detection, report)
        except GazenoteError:
            if project.recording(name).revising == "failed":  # its cause is told here, and need not stay on screen
                project.revisions.discard(name)
            raise
        if not proposal or not proposal.effect:
            yield "These are its fixations already."
            return
        yield from effect_lines(proposal.effect, project.aoi_names())
        if apply:
            project.revisions.apply(name, proposal, report)
            yield "Applied."
        else:
            project.revisions.discard(name)


def _chosen_detection(source: "FixationSource", preset: str | None, changes: list[str]) -> "Detection | None":
    from gazenote.schemas import DETECTION_PRESETS

    if preset == "vendor":
        if changes:
            raise BadInput("The vendor's fixations have no parameters to set.")
        return None
    if preset and preset not in DETECTION_PRESETS:
        raise BadInput(f"There is no preset “{preset}”. Choose from {', '.join(DETECTION_PRESETS)} and vendor.")
    base = DETECTION_PRESETS[preset] if preset else source.settings.detection or source.vendor_detection
    values = base.model_dump()
    for name, _, value in (change.partition("=") for change in changes):
        if name not in values.keys() - {"method"}:
            raise BadInput(f"{describe_detection(base)} has no parameter “{name}”.")
        values[name] = None if value.lower() in ("none", "null") else value
    return base.checked(values)
