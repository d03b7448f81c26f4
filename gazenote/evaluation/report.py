"""Writes an evaluation for programs, for a browser and for a terminal."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from gazenote.evaluation import effort, paper_frnet, plain_classifier, plots
from gazenote.evaluation.plan import BASE_EXAMPLES_PER_AOI, Part
from gazenote.evaluation.results import Evaluation, Result, mean_of
from gazenote.model import GREEN_FROM

JSON_NAME = "evaluation.json"
REPORT_NAME = "report.html"

_UNDEFINED = "–"


def save(evaluation: Evaluation, folder: Path) -> None:
    _replace(folder / JSON_NAME, evaluation.model_dump_json(indent=1))
    _replace(folder / REPORT_NAME, _page(evaluation))


def _page(evaluation: Evaluation) -> str:
    return _template().render(
        **dict(evaluation),
        plots=plots,
        with_spread=_with_spread,
        base_examples=BASE_EXAMPLES_PER_AOI,
        starting_labels=effort.STARTING_LABELS_PER_AOI,
        green_from=GREEN_FROM,
        paper=paper_frnet,
        plain=plain_classifier,
    )


def summary_lines(evaluation: Evaluation) -> Iterator[str]:
    columns = "{:8}{:19}{:15}{:15}{:7}{}".format
    if evaluation.settings:
        yield columns("Setting", "Model", "Accuracy", "Macro F1", "ECE", "Training")
    for setting, results in evaluation.settings.items():
        for model, result in results.items():
            spreads = _with_spread(result, "accuracy"), _with_spread(result, "macro_f1")
            error, training_s = result.mean.calibration_error, result.mean.training_s
            yield columns(setting, model.caption, *spreads, _figure(error), f"{training_s:.1f} s")
    for setting, results in evaluation.settings.items():
        for mean in (result.mean for result in results.values() if result.mean.green_share is not None):
            right = "" if mean.green_accuracy is None else f", of which {_percent(mean.green_accuracy)} right"
            yield f"Green, {setting}: {_percent(mean.green_share)}{right}"
    for part, curve in evaluation.effort.items():
        order = "as gazenote asks" if part == Part.EFFORT else "in recording order"
        yield f"Labelled for {_percent(curve.target_accuracy, 0)} right, {order}: {_percent(curve.reached.share)}"


@cache
def _template() -> Template:
    loader = PackageLoader(__package__)
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {"figure": _figure, "percent": _percent, "mean": mean_of, "count_of": "{:,}".format}
    return environment.get_template("report.html")


def _figure(value: float | None, decimals: int = 3) -> str:
    return _UNDEFINED if value is None else f"{value:.{decimals}f}"


def _percent(share: float | None, decimals: int = 1) -> str:
    return _UNDEFINED if share is None else f"{100 * share:.{decimals}f} %"


def _with_spread(result: Result, name: str) -> str:
    spread = result.standard_deviation.get(name)
    return _figure(getattr(result.mean, name)) + ("" if spread is None else f" ± {_figure(spread)}")


def _replace(path: Path, text: str) -> None:
    """An interruption leaves the file as it was."""
    partial = path.with_name(f".{path.name}.partial")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)
