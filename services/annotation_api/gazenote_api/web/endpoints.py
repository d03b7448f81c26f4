from gazenote_api.web import aois, events, labels, media, model, projects, recordings, session, uploads

ENDPOINTS = [
    endpoint
    for module in (session, projects, aois, uploads, recordings, media, labels, model, events)
    for endpoint in module.routes
]
