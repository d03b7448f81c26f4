"""What a check would freeze, and how large its sample must be."""

import asyncio
from dataclasses import dataclass
from uuid import UUID

import numpy as np

from gazenote.model.teaching import Mask
from gazenote.schemas import CheckPlan, CheckPreview, NewCheck, PassChance
from gazenote_api.checks import statistics
from gazenote_api.errors import NotFound
from gazenote_api.review.sureness import sure_from, survey_at_target
from gazenote_api.store import checks, models, projects
from gazenote_api.store.checks import StoredCheck
from gazenote_api.store.database import Db
from gazenote_api.store.survey import Survey

# These are shares of the way from the target to 100 %.
_BULK_ACCURACY = 0.8
_PLANNED_FROM, _PLANNED_TO = 0.7, 0.86
_SHOWN_ACCURACIES = (0, 0.4, 0.6, 0.8, 1)

_RULES = [
    "The sample is drawn at random, and shown without labels or suggestions.",
    "Answers that differ from the set’s AOI get a second look, mixed with some that agree. The second answer counts.",
    "“Cannot tell” counts as an error of the set, unless the set says so too.",
    "Every check that is started uses up part of the error budget, so each attempt needs a larger sample.",
]
_FOIL_RULE = "So that the answer is not known beforehand, {:,} fixations of other AOIs are mixed in. They do not count."
_SAMPLED_PER_FOIL = 2


@dataclass(frozen=True)
class Draft:
    preview: CheckPreview
    study: Survey
    in_set: Mask


async def draft(db: Db, project_id: UUID, wish: NewCheck) -> Draft:
    target = wish.target or await projects.target(db, project_id)
    earlier = await checks.of_project(db, project_id)
    study = await survey_at_target(db, project_id, target, wish.aoi_id)
    if wish.aoi_id is not None and wish.aoi_id not in study.aoi_kinds:
        raise NotFound("AOI")
    in_scope = np.full(len(study.labels), True) if wish.aoi_id is None else study.guesses == wish.aoi_id
    in_set = in_scope & (study.is_offered | study.is_checkable_label)

    plan = await asyncio.to_thread(_plan, study, in_set, in_scope, wish, target, earlier) if in_set.any() else None
    needs_fit = len(study.model_versions) > 1 or not await models.is_fully_fitted(db, project_id, revision=0)
    preview = CheckPreview(plan=plan, needs_fit=needs_fit, obstacle=_obstacle(plan, earlier))
    return Draft(preview, study, in_set)


def _plan(
    study: Survey, in_set: Mask, in_scope: Mask, wish: NewCheck, target: float, earlier: list[StoredCheck]
) -> CheckPlan:
    def above_target(share: float) -> float:
        return target + share * (1 - target)

    def chance_at(accuracy: float) -> PassChance:
        return PassChance(accuracy=round(accuracy, 4), chance=round(statistics.pass_chance(size, allowed, accuracy), 4))

    is_bulk, is_automatic = study.is_from("bulk"), study.is_from("automatic")
    confidences = np.where(is_automatic, study.confidence_in(study.labels), study.confidences[:, 0])
    # The model is calibrated on the queue's hard labels, and expects about twice the errors that a sure set has.
    expected = (1 + float(np.where(is_bulk, above_target(_BULK_ACCURACY), confidences)[in_set].mean())) / 2
    attempt = 1 + sum(check.plan.aoi_id == wish.aoi_id for check in earlier)
    set_count, risk = int(in_set.sum()), statistics.risk_of(attempt)
    planned = float(np.clip(expected, above_target(_PLANNED_FROM), above_target(_PLANNED_TO)))
    size = min(set_count, wish.sample_size or statistics.sample_size_for(planned, set_count, target, risk))
    foil_count = min(size // _SAMPLED_PER_FOIL, int((study.has_frame & study.has_suggestion & ~in_scope).sum()))
    allowed = statistics.allowed_errors(size, set_count, target, risk)
    return CheckPlan(
        target=target,
        aoi_id=wish.aoi_id,
        sure_from=sure_from(target, earlier),
        set_count=set_count,
        suggested_count=int((in_set & study.is_open).sum()),
        bulk_count=int((in_set & is_bulk).sum()),
        automatic_count=int((in_set & is_automatic).sum()),
        left_count=int((in_scope & study.is_open & ~in_set).sum()),
        attempt=attempt,
        confidence_level=1 - risk,
        sample_size=size,
        foil_count=foil_count,
        allowed_errors=allowed,
        expected=chance_at(expected),
        chances=[chance_at(above_target(share)) for share in _SHOWN_ACCURACIES],
        rules=[*_RULES, _FOIL_RULE.format(foil_count)] if foil_count else _RULES,
    )


def _obstacle(plan: CheckPlan | None, earlier: list[StoredCheck]) -> str | None:
    if earlier and earlier[0].is_open:
        return f"Check {earlier[0].number} is still open. Finish it or cancel it first."
    if plan is None:
        return "There is nothing to check: no bulk or automatic label, and no suggestion that the model is sure of."
    if plan.allowed_errors < 0:
        return f"A sample of {plan.sample_size:,} could not reach the target even with no error. Take a larger one."
    return None
