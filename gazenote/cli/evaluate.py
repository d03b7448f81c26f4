from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from gazenote.cli.progress import progress_line
from gazenote.errors import BadInput
from gazenote.evaluation.plan import BASE_DRAW_COUNT, Model, Part, Plan, steps_of

if TYPE_CHECKING:
    from gazenote.evaluation.split import Split
    from gazenote.evaluation.study import Study

_INTERRUPTED_STATUS = 130


def evaluate(
    study: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="A folder of recordings.")],
    labels: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="A label table or an export. [default: STUDY/truth.csv]"),
    ] = None,
    train: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A recording to train on. Repeatable. [default: the first with labels]"),
    ] = None,
    merge: Annotated[
        list[str] | None, typer.Option(metavar="NEW=A,B", help="Treat these AOIs as one. Repeatable.")
    ] = None,
    output: Annotated[
        Path, typer.Option("-o", "--output", file_okay=False, help="The folder for evaluation.json and report.html.")
    ] = Path("evaluation"),
    model: Annotated[list[Model] | None, typer.Option(help="Only this model. Repeatable. [default: all]")] = None,
    skip: Annotated[list[Part] | None, typer.Option(help="Leave this part out. Repeatable.")] = None,
    cache: Annotated[
        Path | None, typer.Option(file_okay=False, help="A folder that keeps crops and features between runs.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="For the draws of examples, and the baselines.")] = 0,
    draws: Annotated[int, typer.Option(min=1, max=100, help="Draws in the base setting.")] = BASE_DRAW_COUNT,
    baseline_epochs: Annotated[
        int | None, typer.Option(min=1, max=1000, help="In place of each baseline's own number.")
    ] = None,
) -> None:
    """Measure the model on a labelled study, beside the paper's baselines. Needs no server."""
    from gazenote.evaluation.split import split_study
    from gazenote.evaluation.study import read_study

    plan = Plan(steps_of(model or list(Model), skip or []), seed, draws, baseline_epochs)
    if not plan.steps:
        raise BadInput("--model and --skip leave nothing to evaluate.")
    labels = labels or study / "truth.csv"
    if not labels.exists():
        raise BadInput(f"{study} has no truth.csv. Name the label table with --labels.")
    with progress_line() as progress:
        read = read_study(study, labels, merge or [], progress)
    split = split_study(read, train or [])
    if split.is_by_time:
        typer.echo("Only one recording has labels: the earlier half trains, and the later half is tested.", err=True)
    output.mkdir(parents=True, exist_ok=True)
    with nullcontext(cache) if cache else TemporaryDirectory(prefix="gazenote-") as blobs:
        _run(read, split, plan, Path(blobs), output)


def _run(study: "Study", split: "Split", plan: Plan, blobs: Path, output: Path) -> None:
    from gazenote.blobs import open_store
    from gazenote.evaluation import report
    from gazenote.evaluation.experiment import Experiment

    blobs.mkdir(parents=True, exist_ok=True)
    evaluation, is_saved, is_interrupted = None, False, False
    try:
        with progress_line() as progress:
            for evaluation in Experiment(study, split, plan, open_store(str(blobs)), progress).run():
                if evaluation.settings or evaluation.effort:  # or a failure would replace an earlier run's results
                    report.save(evaluation, output)
                    is_saved = True
    except KeyboardInterrupt:
        is_interrupted = True
    if evaluation is None:
        raise typer.Exit(_INTERRUPTED_STATUS)
    for line in report.summary_lines(evaluation):
        typer.echo(line)
    for step in evaluation.unfinished:
        typer.echo(f"{step.model.caption}, {step.part}: {step.error or 'not finished.'}", err=True)
    if is_saved:
        typer.echo(f"Wrote {output / report.REPORT_NAME} and {output / report.JSON_NAME}.", err=True)
    if evaluation.unfinished:
        raise typer.Exit(_INTERRUPTED_STATUS if is_interrupted else 1)
