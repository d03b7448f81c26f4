"""The report's plots, as SVG in data addresses. No name from a study enters one: those stand in the page as text."""

from base64 import b64encode
from collections.abc import Mapping
from io import BytesIO
from typing import cast

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from gazenote.evaluation.plan import Model, Part
from gazenote.evaluation.results import Effort, Result

# Okabe and Ito's colours, which people with colour blindness can tell apart.
COLOURS = {
    Model.GAZENOTE: "#0072b2",
    Model.COMMONEST: "#8b93a1",
    Model.PAPER: "#d55e00",
    Model.RESNET: "#009e73",
    Model.MOBILENET: "#cc79a7",
}
EFFORT_LINES = {
    Part.EFFORT: ("What gazenote asks for", COLOURS[Model.GAZENOTE]),
    Part.EFFORT_IN_ORDER: ("In recording order", "#e69f00"),
}
_GUIDE_COLOUR = "#444c56"


def effort(curves: Mapping[Part, Effort]) -> str:
    axes = _axes("Share of the study labelled", "Share of the study that is right")
    for part, curve in curves.items():
        label, colour = EFFORT_LINES[part]
        shares, accuracies = zip(*((point.share, point.accuracy) for point in curve.points), strict=True)
        axes.plot(shares, accuracies, ".-", color=colour, label=label)
        axes.axhline(curve.target_accuracy, color=_GUIDE_COLOUR, linestyle=":", linewidth=1)
    axes.set(xlim=(0, None), ylim=(min(0.8, axes.get_ylim()[0]), 1.005))
    axes.legend(loc="lower right", frameon=False)
    return _address(axes)


def calibration(results: Mapping[Model, Result]) -> str:
    axes = _axes("Confidence", "Share of suggestions that are right")
    axes.plot([0, 1], [0, 1], color=_GUIDE_COLOUR, linestyle=":", linewidth=1)
    for model, result in results.items():
        bins = result.runs[0].calibration
        confidences, accuracies = [bin_.confidence for bin_ in bins], [bin_.accuracy for bin_ in bins]
        total = sum(bin_.count for bin_ in bins)
        _line(axes, model, confidences, accuracies)
        axes.scatter(confidences, accuracies, [6 + 150 * bin_.count / total for bin_ in bins], COLOURS[model])
    return _address(axes)


def acceptance(results: Mapping[Model, Result]) -> str:
    axes = _axes("Share labelled automatically", "Share of those that are right")
    for model, result in results.items():
        points = result.runs[0].acceptance
        _line(axes, model, [point.share for point in points], [point.accuracy for point in points])
        axes.scatter(points[-1].share, points[-1].accuracy, 16, COLOURS[model])
    axes.set(xlim=(0, 1.02), ylim=(max(0, axes.get_ylim()[0]), 1.01))
    return _address(axes)


def roc(results: Mapping[Model, Result], aoi_index: int) -> str:
    axes = Figure((2, 1.9)).add_axes((0.14, 0.13, 0.82, 0.84))
    axes.set(xticks=[0, 1], yticks=[0, 1])
    for model, result in results.items():
        if curve := result.runs[0].aois[aoi_index].roc:
            _line(axes, model, curve.false_positive_rates, curve.true_positive_rates)
    return _address(axes)


def _axes(x_label: str, y_label: str) -> Axes:
    axes = Figure((5.2, 3.7)).add_axes((0.16, 0.15, 0.79, 0.82))
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.grid(color="#e6e9ee")
    axes.set_axisbelow(True)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda share, _: f"{round(100 * share, 2):g} %"))
    return axes


def _line(axes: Axes, model: Model, x: list[float], y: list[float]) -> None:
    is_ours = model == Model.GAZENOTE
    axes.plot(x, y, color=COLOURS[model], linewidth=2 if is_ours else 1.2, zorder=2 + is_ours)


def _address(axes: Axes) -> str:
    axes.spines[["top", "right"]].set_visible(False)
    svg = BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        cast(Figure, axes.figure).savefig(svg, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{b64encode(svg.getvalue()).decode()}"
