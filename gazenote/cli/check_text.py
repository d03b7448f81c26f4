"""A check's plan and result in plain words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gazenote.cli.common import command
from gazenote.cli.layout import columns, paragraphs, percent, percent_at_least

if TYPE_CHECKING:
    from gazenote.schemas import Check, CheckPlan, CheckPreview, CheckResult


def describe_preview(preview: "CheckPreview", names: dict[int, str], project: str) -> str:
    plan = preview.plan
    if preview.obstacle or plan is None:
        last = preview.obstacle or "There is nothing to check."
    else:
        alone = ["--aoi", names[plan.aoi_id]] if plan.aoi_id else []
        options = ["--target", plan.target, *alone, "--sample-size", plan.sample_size]
        last = f"To start it: {command('check start', project, *options)}"
    return paragraphs(*(_plan(plan, names) if plan else []), [last])


def describe(check: "Check", names: dict[int, str], project: str) -> str:
    return paragraphs(*_plan(check.plan, names), [describe_progress(check, project)])


def describe_progress(check: "Check", project: str) -> str:
    lines = [f"Check {check.number}: {_state(check)}.", check.message]
    if check.stale and check.stale not in check.message:
        lines.append(check.stale)
    if check.asked_count:
        lines.append(f"Answered: {check.answered_count:,} of {check.asked_count:,}.")
    result = _result(check.result, check.plan) if check.result else []
    return paragraphs(lines, *result, [f"Next: {next_command(check, project) or command('review status', project)}"])


def next_command(check: "Check", project: str) -> str | None:
    """None once the check is over."""
    if not check.asked_count:
        return None
    if check.stale:
        return command("check cancel", project)
    table = f"check-{check.number}-{check.state.replace('_', '-')}.csv"
    return f"{command('check items', project, '--pictures', 'pictures')} > {table}"


def overview(checks: Sequence["Check"], names: dict[int, str]) -> str:
    if not checks:
        return "The project has had no check yet."
    header = ["Check", "Of", "Target", "Set", "Sample", "Settled", "Bound", "State"]
    rows = [
        [
            *(str(check.number), names[check.plan.aoi_id] if check.plan.aoi_id else "all AOIs"),
            *(percent(check.plan.target), f"{check.plan.set_count:,}", f"{check.plan.sample_size:,}"),
            percent(check.result.accuracy if check.result else None),
            percent_at_least(check.result.lower_bound if check.result else None),
            _state(check),
        ]
        for check in checks
    ]
    return "\n".join(columns([header, *rows], "><>>>>><"))


def _state(check: "Check") -> str:
    return check.state.replace("_", " ") + (", stale" if check.stale else "")


def _plan(plan: "CheckPlan", names: dict[int, str]) -> list[list[str]]:
    of = f" of “{names[plan.aoi_id]}”" if plan.aoi_id else ""
    outcome = f"passes with up to {plan.allowed_errors:,} wrong" if plan.allowed_errors >= 0 else "cannot pass"
    facts = [
        f"Target: {percent(plan.target)}. Attempt {plan.attempt}, at {percent(plan.confidence_level)} confidence.",
        f"Set: {plan.set_count:,} fixations{of}. Suggested with a confidence from {plan.sure_from:.3g}: "
        f"{plan.suggested_count:,}. In bulk: {plan.bulk_count:,}. Automatic: {plan.automatic_count:,}.",
        f"Unlabelled and not in the set: {plan.left_count:,}.",
        f"Sample: {plan.sample_size:,}. It {outcome}.",
    ]
    chances = [[percent(each.accuracy), f"{each.chance:.0%}", ""] for each in plan.chances]
    expected = [percent(plan.expected.accuracy), f"{plan.expected.chance:.0%}", "to be expected"]
    return [facts, columns([["If the set is right", "Chance to pass", ""], *chances, expected], ">><"), plan.rules]


def _result(result: "CheckResult", plan: "CheckPlan") -> list[list[str]]:
    figures = [
        f"First look: {result.raw_right_count:,} of {plan.sample_size:,} agreed ({percent(result.raw_accuracy)}).",
        f"Settled: {result.right_count:,} right ({percent(result.accuracy)}). "
        f"Second looks: {result.second_look_count:,}. Cannot tell: {result.cannot_tell_count:,}.",
        f"Lower bound: {percent_at_least(result.lower_bound)}, at {percent(plan.confidence_level)} confidence.",
        f"Automatic labels given: {result.accepted_count:,}.",
    ]
    header = ["AOI", "In the set", "Checked", "Right", "Missed", "Accuracy", "Bound", "Target"]
    rows = [
        [
            aoi.name,
            *(f"{count:,}" for count in (aoi.set_count, aoi.checked_count, aoi.right_count, aoi.missed_count)),
            *(percent(aoi.accuracy), percent_at_least(aoi.lower_bound), aoi.verdict),
        ]
        for aoi in result.aois
    ]
    return [figures, columns([header, *rows], "<>>>>>><")]
