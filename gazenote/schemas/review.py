"""The guided path: groups, the queue, pages of crops, and how far a project has come."""

from typing import Annotated, Literal

from pydantic import Field

from gazenote.schemas.base import Id, Input, Name, Output
from gazenote.schemas.recordings import MAX_FIXATIONS, NamedFixation, ShownFixation

Step = Literal["groups", "teach", "sweep", "protect", "check", "finish"]
Reason = Literal[
    "unseen", "uncertain", "spot_check", "rare_aoi", "unseen_participant", "first_hit", "lone_visit", "suspected_slip"
]
FixationIds = Annotated[list[Id], Field(max_length=10_000)]


class GroupsQuery(Input):
    count: int = Field(28, ge=1, le=100)
    seed: int = Field(0, ge=0, lt=2**31, description="Another seed gives other groups.")


class Group(Output):
    """Unlabelled fixations that look alike, the most typical first."""

    members: list[NamedFixation]


class NextQuery(Input):
    count: int = Field(20, ge=0, le=MAX_FIXATIONS)
    step: Literal["teach", "protect"] | None = Field(
        None, description="Left out: unlabelled fixations only, for teaching and then also for the metrics."
    )


class Seated(Input):
    """What is handed out is held for the user and seat for ten minutes, in place of what they held before."""

    seat: Name | None = Field(None, description="Tells apart people or tabs that share an account.")
    keep: FixationIds = Field([], description="Still on screen or on their way: held on, and not handed out again.")


class NextRequest(NextQuery, Seated):
    """With a count of 0 and nothing to keep, it gives back what the seat holds."""


class QueueItem(ShownFixation):
    reason: Reason
    likely_aoi_ids: list[int] = Field(description="The model's two likeliest, or none.")


class PageRequest(Seated):
    aoi_id: Id | None = Field(None, description="Left out: the AOI with the most unsure suggestions.")
    count: int = Field(60, ge=1, le=500, description="Of tiles.")


class Tile(Output):
    """A run of fixations of one look. The crop is centred on the gaze."""

    members: list[NamedFixation] = Field(description="In time order.")
    shown: int = Field(description="Which member's crop stands for them: the least sure one's.")
    confidence: float = Field(description="Of that member.")
    sure: bool = Field(description="Whether a check could take these without a sweep.")


class Page(Output):
    """The least sure suggestions of one AOI, the surest of them first. To accept it, write its labels as `bulk`."""

    aoi_id: int | None = Field(description="Null if nothing is suggested.")
    tiles: list[Tile]


class StepState(Output):
    step: Step
    done: bool
    remaining_count: int | None = Field(description="Of fixations, where that is known.")
    message: str


class LabelCounts(Output):
    """The kinds from `single` to `no_picture` add up to `fixations`."""

    fixations: int = Field(description="Without the excluded ones.")
    excluded: int
    single: int = Field(description="Typed or confirmed one by one.")
    imported: int
    bulk: int
    automatic: int
    unlabelled: int
    no_picture: int = Field(description="Unlabelled, and with no frame to label them by.")
    uncodable: int = Field(description="Of the labels, those that say “cannot tell”.")
    unchecked: int = Field(description="Bulk and automatic labels that no check vouches for.")


class CurvePoint(Output):
    label_count: int
    accuracy: float = Field(description="The mean confidence for the fixations that no person had labelled.")


class SweepCount(Output):
    aoi_id: int
    suggested_count: int
    unsure_count: int


class Review(Output):
    target: float
    next_step: Step | None = Field(description="Null once the study is finished.")
    steps: list[StepState] = Field(description="In order. `finish` is the queue, for what a check has left.")
    counts: LabelCounts
    curve: list[CurvePoint] = Field(description="Oldest first and thinned. Only a check can confirm it.")
    aois: list[SweepCount]


class Methods(Output):
    text: str = Field(description="A paragraph for a paper.")
