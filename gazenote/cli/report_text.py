"""The model's report in plain words."""

from typing import TYPE_CHECKING

from gazenote.cli.layout import columns, paragraphs, thinned

if TYPE_CHECKING:
    from gazenote.schemas import ModelReport, ModelStatus


def describe(report: "ModelReport", status: "ModelStatus") -> str:
    return paragraphs(
        [status.message],
        _accuracy(report),
        _aoi_table(report),
        _confusions(report),
        _evidence(report),
        _history(report),
    )


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"


def _accuracy(report: "ModelReport") -> list[str]:
    lines = []
    if report.accuracy is not None:
        lines += [
            f"Held out: {report.accuracy:.0%} of {report.held_out_count:,} labels were recognised by models that had"
            f" not seen them (macro F1 {report.macro_f1:.2f}).",
            "  This is measured on the labelled fixations. If they came from `gazenote next` or the teaching queue,",
            "  they are the hardest ones, and the model does better on the others.",
        ]
    elif report.fitted_at:
        lines += ["Held out: there are too few labels to test the model on. Example images do not count here."]
    if report.accuracy is None and report.suggestion_count:
        lines += [f"Suggestions for unlabelled fixations: {report.suggestion_count:,}. How many are right is unknown."]
    elif report.expected_accuracy is not None:
        lines += [
            f"Expected: about {report.expected_accuracy:.0%} of the suggestions for {report.suggestion_count:,}"
            f" unlabelled fixations are right. Green at the default trust: {report.green_count:,}.",
            "  This is the model's own estimate. Nobody has checked these.",
        ]
    return lines


def _aoi_table(report: "ModelReport") -> list[str]:
    header = ["AOI", "Examples", "Precision", "Recall", "Suggested", "Standing", "Advice"]
    rows = [
        [
            aoi.name,
            *(f"{aoi.example_count:,}", _percent(aoi.precision), _percent(aoi.recall), f"{aoi.suggestion_count:,}"),
            aoi.standing.replace("_", " "),
            aoi.advice + ("" if aoi.reliable or not aoi.suggestion_count else " Not green for now."),
        ]
        for aoi in report.aois
    ]
    return columns([header, *rows], "<>>>><<")


def _confusions(report: "ModelReport") -> list[str]:
    names = {aoi.aoi_id: aoi.name for aoi in report.aois}
    lines = [f"  {names[c.aoi_id]} taken for {names[c.suggested_aoi_id]}: {c.count:,}" for c in report.confusions]
    return ["Commonest mistakes on held-out labels:", *lines] if lines else []


def _evidence(report: "ModelReport") -> list[str]:
    lines = [f"  {each.text}: {each.share:.0%}" for each in report.evidence if round(each.share, 2)]
    return ["What it leans on:", *lines] if lines else []


def _history(report: "ModelReport") -> list[str]:
    if len(report.history) < 2:
        return []
    points = [f"{point.accuracy:.0%} at {point.example_count:,}" for point in thinned(report.history)]
    return [f"Held-out accuracy by number of examples: {', '.join(points)}."]
