from gazenote_api.web import (
    aois,
    checks,
    events,
    intervals,
    labels,
    media,
    model,
    projects,
    recordings,
    review,
    revisions,
    session,
    uploads,
)

ENDPOINTS = [
    endpoint
    for module in (
        session,
        projects,
        aois,
        uploads,
        recordings,
        revisions,
        intervals,
        media,
        labels,
        model,
        review,
        checks,
        events,
    )
    for endpoint in module.routes
]
