"""Blind checks, and the automatic labels that they accept."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from gazenote.schemas.base import (
    Id,
    Input,
    Output,
    Target,
)
from gazenote.schemas.recordings import ShownFixation

MAX_SAMPLE_SIZE = 5000

CheckState = Literal["first_look", "second_look", "passed", "failed", "cancelled", "withdrawn"]
Verdict = Literal["reached", "unproven", "below", "unchecked"]


class NewCheck(Input):
    target: Target | None = Field(None, description="Left out: the project's.")
    aoi_id: Id | None = Field(None, description="Checks this AOI alone.")
    sample_size: Annotated[int, Field(ge=1, le=MAX_SAMPLE_SIZE)] | None = Field(
        None, description="Left out: enough for a good set to pass."
    )


class PassChance(Output):
    accuracy: float = Field(description="If the set is this right, and the person slips on 4 % of answers.")
    chance: float


class CheckPlan(Output):
    """All that is fixed before the first answer."""

    target: float
    aoi_id: int | None
    sure_from: float = Field(description="The confidence from which a reliable AOI's suggestion is in the set.")
    set_count: int = Field(description="The sum of the next three.")
    suggested_count: int
    bulk_count: int
    automatic_count: int = Field(description="From earlier checks.")
    left_count: int = Field(description="Unlabelled fixations that are not in the set.")
    attempt: int = Field(description="Of the whole study, or of this AOI. Attempts share one error budget.")
    confidence_level: float = Field(description="Of this attempt's bound, so that all attempts together keep 95 %.")
    sample_size: int
    foil_count: int = Field(0, description="Fixations of other AOIs, mixed in when one is checked alone.")
    allowed_errors: int = Field(description="It passes with up to this many. Negative if it cannot pass.")
    expected: PassChance = Field(description="At the accuracy to expect of the set, going by the model's confidence.")
    chances: list[PassChance] = Field(description="At other accuracies, from the target up.")
    rules: list[str] = Field(description="How answers count, in sentences.")


class CheckPreview(Output):
    plan: CheckPlan | None = Field(description="Null if there is nothing to check.")
    needs_fit: bool = Field(description="The plan may still change: wait for a full fit, and ask again.")
    obstacle: str | None = Field(description="Why it cannot start now.")


class AoiResult(Output):
    """Of the fixations that the set gives this AOI. Its bound is a plain one-sided 95 % bound."""

    aoi_id: int
    name: str
    set_count: int
    checked_count: int
    right_count: int
    missed_count: int = Field(description="Sampled fixations that were this AOI, and that the set gives another.")
    accuracy: float | None = Field(description="Null while it is `unchecked`.")
    lower_bound: float | None
    verdict: Verdict = Field(description="`unproven`: the sample shows it neither to reach the target nor to miss it.")


class CheckResult(Output):
    raw_right_count: int = Field(description="At the first look.")
    raw_accuracy: float
    right_count: int = Field(description="Settled by the second look.")
    accuracy: float
    lower_bound: float
    second_look_count: int
    cannot_tell_count: int
    accepted_count: int = Field(description="Automatic labels that it gave.")
    aois: list[AoiResult]


class Check(Output):
    number: int
    state: CheckState
    stale: str | None = Field(description="What has changed under it. A stale check vouches for nothing.")
    message: str = Field(description="Where it stands and what to do next.")
    model_version: int | None = Field(description="Null if the set holds no suggestion.")
    started_at: datetime
    finished_at: datetime | None
    plan: CheckPlan
    asked_count: int = Field(description="In the look that is open, or 0.")
    answered_count: int
    result: CheckResult | None = Field(description="Null until both looks are finished.")


class CheckItem(ShownFixation):
    choices: list[int] = Field(description="At the second look, two AOIs by rising id. Any other counts too.")
    answer: int | None = Field(description="Given in this look.")


class CheckItems(Output):
    look: Literal[1, 2] | None = Field(description="Null, with no items, once the check is over.")
    items: list[CheckItem]


class LookEnd(Input):
    look: Literal[1, 2]


class Withdrawal(Input):
    aoi_id: Id | None = Field(None, description="Left out: all automatic labels.")


class Withdrawn(Output):
    count: int
