"""When to stop teaching: once an answer spares less work than it is."""

from typing import NamedTuple

import numpy as np

from gazenote.schemas import CurvePoint
from gazenote_api.store.survey import Survey
from gazenote_api.wording import counted, percent

# In fixations put right by one answer. On a page an error takes two keys to fix, but pages teach the model too.
_WORTHWHILE_GAIN = 1
_SHORTEST_STRETCH = 60  # labels
_STRETCH_SHARE = 0.25
_TORN_UNDER = 0.5
_FEW_TORN = 20


class Advice(NamedTuple):
    done: bool
    message: str


def advise(study: Survey, curve: list[CurvePoint], target: float) -> Advice:
    if not study.is_open.any():
        return Advice(bool(study.labels.any()), "No fixation is waiting for a label.")
    if not curve:
        return Advice(False, "There is no model yet. It needs a label of an AOI other than the background.")
    now, participants = curve[-1], study.candidates.participants
    estimate = f"About {percent(now.accuracy)} of the rest would be right."
    if unseen := len(np.setdiff1d(participants[study.is_open], participants[study.labels > 0])):
        return Advice(False, f"{estimate} Go on: the model has no label from {counted(unseen, 'participant')}.")
    stretch = max(_SHORTEST_STRETCH, _STRETCH_SHARE * now.label_count)
    then = next((point for point in reversed(curve) if point.label_count <= now.label_count - stretch), None)
    # The first answers mostly correct the estimate, which hides what they gain.
    fewest_answers = _SHORTEST_STRETCH * (1 if now.accuracy >= target else 2)
    if then is None or study.candidates.answer_count < fewest_answers:
        return Advice(False, f"{estimate} Go on: it is too early to tell what more answers gain.")
    if now.accuracy >= target and np.sum(study.confidences[study.is_open, 0] < _TORN_UNDER) < _FEW_TORN:
        return Advice(True, f"{estimate} You can stop: little is left that the model is torn about.")
    gain = (now.accuracy - then.accuracy) * study.is_open.sum() / (now.label_count - then.label_count)
    if gain >= _WORTHWHILE_GAIN:
        return Advice(False, f"{estimate} Go on: each answer has lately put about {gain:,.1f} other fixations right.")
    return Advice(True, f"{estimate} You can stop: more answers gain little.")
