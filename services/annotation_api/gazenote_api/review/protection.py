"""The fixations on which AOI metrics hang, and which a person should therefore see one by one."""

from itertools import pairwise
from uuid import UUID

import numpy as np

from gazenote.model.teaching import Ints, Mask
from gazenote.schemas import Reason
from gazenote_api.store import fixations, labels, survey
from gazenote_api.store.database import Db
from gazenote_api.store.survey import Survey

_POSSIBLE_HIT_FROM = 0.2
_DOUBTFUL_UNDER = 0.95
_DOUBTFUL_BULK_UNDER = 0.5  # a person has seen it on a page
_SUSPECT_UNDER = 0.25


async def find(db: Db, project_id: UUID, study: Survey) -> dict[int, Reason]:
    """By row, the most telling first."""
    trials = await survey.trials(db, project_id)
    spans = [*pairwise(study.starts.tolist())]
    spans += [(start, start + trial["count"]) for start, trial in zip(study.rows_at(trials), trials, strict=False)]
    guesses = np.where(study.labels > 0, study.labels, study.suggested[:, 0])
    confidences = study.confidence_in(guesses)
    is_unseen = study.has_frame & ~study.is_from("typed", "confirmed", "imported")
    doubtful_under = np.where(study.is_from("bulk"), _DOUBTFUL_BULK_UNDER, _DOUBTFUL_UNDER)
    is_doubtful = is_unseen & study.has_suggestion & (confidences < doubtful_under) & _is_lone(study, guesses)

    def least_sure_first(rows: Ints) -> list[int]:
        ordered: list[int] = rows[confidences[rows].argsort(kind="stable")].tolist()
        return ordered

    hits = _first_hits(study, guesses, spans)
    found: dict[int, Reason] = dict.fromkeys(
        least_sure_first(await _suspects(db, study, confidences)), "suspected_slip"
    )
    found |= dict.fromkeys(least_sure_first(hits[is_unseen[hits]]), "first_hit")
    return found | {row: "lone_visit" for row in least_sure_first(np.flatnonzero(is_doubtful)) if row not in found}


def _first_hits(study: Survey, guesses: Ints, spans: list[tuple[int, int]]) -> Ints:
    """Each AOI's first fixation in each span, and earlier ones that may well be on it."""
    is_hit = study.is_kind(guesses, "custom")
    seconds = study.suggested[:, 1]
    may_be_hit = study.is_open & (study.confidences[:, 1] >= _POSSIBLE_HIT_FROM) & study.is_kind(seconds, "custom")
    found = []
    for start, end in spans:
        rows = start + np.flatnonzero(is_hit[start:end])
        aoi_ids, firsts = np.unique(guesses[rows], return_index=True)
        first_of = dict(zip(aoi_ids.tolist(), rows[firsts].tolist(), strict=True))
        possible = (start + np.flatnonzero(may_be_hit[start:end])).tolist()
        found += [*first_of.values(), *(row for row in possible if row < first_of.get(seconds[row], end))]
    return np.unique(np.array(found, int))


def _is_lone(study: Survey, guesses: Ints) -> Mask:
    """A visit of one fixation, or one fixation of background that cuts a visit in two."""
    before, after = np.roll(guesses, 1), np.roll(guesses, -1)
    has_rows = np.diff(study.starts) > 0
    before[study.starts[:-1][has_rows]] = after[study.starts[1:][has_rows] - 1] = 0
    cuts_visit = (before == after) & study.is_kind(before, "custom")
    is_lone: Mask = (guesses != before) & (guesses != after) & (study.is_kind(guesses, "custom") | cuts_visit)
    return is_lone


async def _suspects(db: Db, study: Survey, confidences: np.ndarray) -> Ints:
    """Answers that the model doubts even after learning from them, and that nobody has given twice."""
    is_doubted = study.is_from("typed") & study.has_suggestion & (confidences < _SUSPECT_UNDER)
    rows = np.flatnonzero(is_doubted & ~study.is_kind(study.labels, "uncodable"))
    ids = await fixations.ids_at(db, *study.places(rows))
    return rows[~np.isin(ids, list(await labels.typed_twice(db, ids)))]
