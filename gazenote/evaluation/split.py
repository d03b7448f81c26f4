"""Which labels a model is given, and which it is tested on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gazenote.errors import BadInput
from gazenote.evaluation.study import Mask, Study
from gazenote.label_tables import Names


@dataclass(frozen=True)
class Split:
    training: Mask
    tested: Mask
    is_by_time: bool


def split_study(study: Study, train: Sequence[str]) -> Split:
    """By recording. If only one has labels, their earlier half trains and their later half is tested."""
    spans = {recording.name: span for recording, span in study.spans}
    labelled = [name for name, span in spans.items() if study.is_scorable[span].any()]
    if not labelled:
        raise BadInput("No fixation with a frame has a label, so there is nothing to evaluate.")
    is_training = np.zeros_like(study.is_labelled)
    for cell in train or labelled[:1]:
        name = Names(spans).find(cell)
        if name not in labelled:
            raise BadInput(f"--train {cell}: no recording of that name has labels. These do: {', '.join(labelled)}.")
        is_training[spans[name]] = True
    is_by_time = len(labelled) == 1
    if is_by_time:
        scorable = np.flatnonzero(study.is_scorable)
        is_training[scorable[len(scorable) // 2] :] = False

    split = Split(is_training & study.is_labelled, ~is_training & study.is_scorable, is_by_time)
    if not split.tested.any():
        raise BadInput("--train names every recording with labels. Leave one out to test on.")
    if len(np.unique(study.labels[is_training & study.is_scorable])) < 2:
        where = f"The earlier half of {labelled[0]} has" if is_by_time else "The recordings to train on have"
        advice = "Label more." if is_by_time else "Choose others with --train."
        raise BadInput(f"{where} labels for fewer than two AOIs, counting the background. {advice}")
    return split


def draw_examples(study: Study, among: Mask, per_aoi: int, random: np.random.Generator) -> Mask:
    drawn = np.zeros_like(among)
    candidates = random.permutation(np.flatnonzero(among & study.is_scorable))
    for aoi in range(len(study.aois)):
        drawn[candidates[study.labels[candidates] == aoi][:per_aoi]] = True
    return drawn
