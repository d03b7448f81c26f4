"""The labels that the last full fit suspects, less those that somebody has dealt with."""

from uuid import UUID

from gazenote.schemas import Slip
from gazenote_api.store import aois, full_fits, labelled_examples
from gazenote_api.store.database import Db


async def of_project(db: Db, project_id: UUID) -> list[Slip]:
    fit = await full_fits.last(db, project_id)
    if fit is None:
        return []
    live_aois = await aois.names(db, project_id)
    suspects = [slip for slip in fit.validation.slips if int(slip.suggested_aoi) in live_aois]
    current = await labelled_examples.look_up(db, project_id, [slip.example for slip in suspects])
    return [
        Slip(**dict(now.example), suggested_aoi_id=int(slip.suggested_aoi), confidence=round(slip.confidence, 4))
        for slip, now in zip(suspects, current, strict=True)
        if now and not now.kept and now.event_number <= fit.last_event
    ]
