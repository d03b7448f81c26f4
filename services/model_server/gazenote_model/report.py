"""What a full fit's held-out labels say: confusions, which AOIs can be relied on, and suspected slips."""

from torch import Tensor

from gazenote.model import GREEN_FROM
from gazenote.model.v1 import model_pb2 as pb
from gazenote_model.evidence import PIECES
from gazenote_model.lesson import Lesson
from gazenote_model.places import is_first
from gazenote_model.training import FullFit

_MIN_RIGHT = 3
_MIN_PRECISION = 0.5
# So that one slip among a few labels does not condemn an AOI.
_BENEFIT_OF_DOUBT = 4
_MAX_SLIPS = 100
# A label is suspect if the model thinks another AOI this many times as likely.
_SLIP_ODDS = 5


def of(fit: FullFit, lesson: Lesson) -> pb.Validation:
    tested = ~fit.held_out[:, 0].isnan() & is_first(fit.examples.places)
    chances, labels, places = fit.held_out[tested], fit.examples.classes[tested], fit.examples.places[tested]
    confidences, suggested = chances.max(1)
    odds = confidences / chances.gather(1, labels[:, None])[:, 0]
    suspects = odds.argsort(descending=True, stable=True)[: min(_MAX_SLIPS, int((odds > _SLIP_ODDS).sum()))]

    count = len(lesson.aois)
    is_fixation = lesson.is_fixation(places)
    is_sure = is_fixation & (confidences >= GREEN_FROM)
    confusion = _confusion(labels[is_fixation], suggested[is_fixation], count)
    is_reliable = _is_reliable(confusion, _confusion(labels[is_sure], suggested[is_sure], count))
    return pb.Validation(
        aois=lesson.aois,
        confusion=confusion.flatten().tolist(),
        reliable_aois=[aoi for aoi, reliable in zip(lesson.aois, is_reliable.tolist(), strict=True) if reliable],
        slips=[
            pb.Slip(
                example=lesson.example(int(places[row]), int(labels[row])),
                suggested_aoi=lesson.aois[suggested[row]],
                confidence=float(confidences[row]),
            )
            for row in suspects
        ],
        evidence=_evidence(fit),
    )


def _confusion(labels: Tensor, suggested: Tensor, count: int) -> Tensor:
    return (labels * count + suggested).bincount(minlength=count**2).view(count, count)


def _is_reliable(confusion: Tensor, sure_confusion: Tensor) -> Tensor:
    """Labels from the teaching queue are the hardest fixations, so it is mainly the sure suggestions that count."""
    right = confusion.diag()
    sure_precision = (sure_confusion.diag() + _BENEFIT_OF_DOUBT) / (sure_confusion.sum(0) + _BENEFIT_OF_DOUBT)
    return (right >= _MIN_RIGHT) & (right >= _MIN_PRECISION * confusion.sum(0)) & (sure_precision >= GREEN_FROM)


def _evidence(fit: FullFit) -> list[pb.Evidence]:
    shares = {piece.kind: 0.0 for piece in PIECES}
    for piece, share in zip(PIECES, fit.space.weights.tolist(), strict=True):
        shares[piece.kind] += share * (1 - fit.time_share)
    return [pb.Evidence(kind=kind, share=share) for kind, share in [*shares.items(), ("time", fit.time_share)]]
