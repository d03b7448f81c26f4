"""How good the model is, from its last full fit's validation and its present suggestions."""

from collections import Counter
from collections.abc import Mapping
from uuid import UUID

from gazenote.model.v1 import model_pb2 as pb
from gazenote.schemas import Aoi, AoiReport, Confusion, Evidence, FitPoint, ModelReport, Standing
from gazenote_api.scores import Scores
from gazenote_api.store import aois, full_fits, lessons, survey
from gazenote_api.store.database import Db
from gazenote_api.thinning import thin

_MAX_CONFUSIONS = 10
_MAX_HISTORY = 40
_TESTED_FROM = 5  # held-out labels
_GOOD_FROM = 0.8  # F1
_PLENTY = 200  # labels, past which more of them are not the first thing to try
_EVIDENCE_TEXTS = {
    "detail": "What lies right at the gaze",
    "shape": "The object and what is close by",
    "colour": "The object’s colours",
    "surroundings": "A wide view of the frame",
    "position": "Where the gaze is in the frame",
    "time": "The fixations before and after",
}


async def of_project(db: Db, project_id: UUID) -> ModelReport:
    learnable = await aois.learnable(db, project_id)
    names = {aoi.id: aoi.name for aoi in learnable}
    fit = await full_fits.last(db, project_id)
    validation = fit.validation if fit else pb.Validation()
    scores = Scores(validation, names)
    confusions = scores.confusions()
    label_counts = await lessons.label_counts(db, project_id)
    study = await survey.of_project(db, project_id, await aois.thresholds(db, project_id))
    counted = study.is_open & study.has_suggestion
    suggestion_counts = Counter(study.suggested[counted, 0].tolist())

    def of_aoi(aoi: Aoi) -> AoiReport:
        label_count, reliable = label_counts.get(aoi.id, 0), str(aoi.id) in validation.reliable_aois
        example_count = label_count + len(aoi.example_ids)
        standing = _standing(aoi.id, example_count, reliable, scores)
        return AoiReport(
            aoi_id=aoi.id,
            name=aoi.name,
            example_count=example_count,
            held_out_count=scores.held_out(aoi.id),
            precision=scores.precision(aoi.id),
            recall=scores.recall(aoi.id),
            suggestion_count=suggestion_counts[aoi.id],
            reliable=reliable,
            standing=standing,
            needs_examples=standing != "good" and label_count < _PLENTY,
            advice=_advice(standing, label_count, _rival(aoi.id, confusions, names)),
        )

    suggestion_count = suggestion_counts.total()
    evidence = [
        Evidence(kind=each.kind, text=_EVIDENCE_TEXTS.get(each.kind, each.kind), share=round(each.share, 4))
        for each in validation.evidence
    ]
    return ModelReport(
        fitted_at=fit.at if fit else None,
        example_count=fit.example_count if fit else 0,
        held_out_count=scores.held_out_count,
        accuracy=scores.accuracy,
        macro_f1=scores.macro_f1,
        suggestion_count=suggestion_count,
        green_count=int(study.is_sure[counted].sum()),
        expected_accuracy=float(study.confidences[counted, 0].mean()) if suggestion_count else None,
        aois=[of_aoi(aoi) for aoi in learnable],
        confusions=confusions[:_MAX_CONFUSIONS],
        evidence=sorted(evidence, key=lambda each: -each.share),
        history=thin(_distinct(await full_fits.history(db, project_id)), _MAX_HISTORY),
    )


def _standing(aoi_id: int, example_count: int, reliable: bool, scores: Scores) -> Standing:
    if not example_count:
        return "no_examples"
    if scores.held_out(aoi_id) < _TESTED_FROM:
        return "untested"
    return "good" if reliable and scores.f1(aoi_id) >= _GOOD_FROM else "weak"


def _rival(aoi_id: int, confusions: list[Confusion], names: Mapping[int, str]) -> str | None:
    """The AOI that it is most often taken for, or that is most often taken for it."""
    for confusion in confusions:
        if aoi_id == confusion.aoi_id:
            return names[confusion.suggested_aoi_id]
        if aoi_id == confusion.suggested_aoi_id:
            return names[confusion.aoi_id]
    return None


def _advice(standing: Standing, label_count: int, rival: str | None) -> str:
    """Example images do not count: only labels are tested."""
    match standing:
        case "no_examples":
            return "Label a few fixations on it, or add an example image."
        case "untested" if not label_count:
            return "Example images cannot show how it does in these recordings. Label some fixations on it."
        case "untested" if label_count < _PLENTY:
            return "Too few labels were tested. Label more, from different moments."
        case "untested":
            return "Its labels have not been tested yet."
        case "weak" if rival and label_count < _PLENTY:
            return f"It gets mixed up with “{rival}”. Label more of both."
        case "weak" if rival:
            return f"It gets mixed up with “{rival}” despite many labels. Look for slips, or review both definitions."
        case "weak":
            return "The model is not sure of it yet. Label more, from different moments."
        case "good":
            return "The model knows it well."


def _distinct(points: list[FitPoint]) -> list[FitPoint]:
    """Of fits in a row on equally many examples, the last."""
    return [p for i, p in enumerate(points, 1) if i == len(points) or points[i].example_count != p.example_count]
