"""What an evaluation is to do. The command line imports this at its start, so it imports nothing slow."""

from dataclasses import dataclass
from enum import StrEnum

BASE_EXAMPLES_PER_AOI = 10
BASE_DRAW_COUNT = 5


class Model(StrEnum):
    """In the order in which they run: the slow ones last."""

    GAZENOTE = "gazenote"
    COMMONEST = "commonest"
    PAPER = "paper"
    RESNET = "resnet"
    MOBILENET = "mobilenet"

    @property
    def caption(self) -> str:
        return _CAPTIONS[self]


_CAPTIONS = {
    Model.GAZENOTE: "gazenote",
    Model.COMMONEST: "Commonest AOI",
    Model.PAPER: "The paper's FRNet",
    Model.RESNET: "ResNet-18",
    Model.MOBILENET: "MobileNetV2",
}


class Part(StrEnum):
    FINAL = "final"
    BASE = "base"
    EFFORT = "effort"
    EFFORT_IN_ORDER = "effort-in-order"

    @property
    def is_setting(self) -> bool:
        """Every model takes part in a setting. Only gazenote's has an effort curve."""
        return self in (Part.FINAL, Part.BASE)


@dataclass(frozen=True)
class Plan:
    steps: list[tuple[Model, Part]]
    seed: int
    draw_count: int
    baseline_epochs: int | None  # in place of each recipe's own


def steps_of(models: list[Model], skipped: list[Part]) -> list[tuple[Model, Part]]:
    return [
        (model, part)
        for model in Model
        for part in Part
        if model in models and part not in skipped and (part.is_setting or model == Model.GAZENOTE)
    ]
