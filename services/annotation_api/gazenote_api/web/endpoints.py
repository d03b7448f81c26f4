from gazenote_api.web import (
    aois,
    checks,
    events,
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
        media,
        labels,
        model,
        review,
        checks,
        events,
    )
    for endpoint in module.routes
]
