"""Serves the built UI, which holds no data and so needs no sign-in."""

from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_DEFAULT_HEADERS = {
    "cache-control": "no-store",
    "content-security-policy": (
        "default-src 'self'; img-src 'self' blob: data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
}


class Ui(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=Path(__file__).parent.parent / "static", check_dir=False)

    async def get_response(self, path: str, scope: Scope) -> Response:
        if path.startswith("assets/"):  # named after their content
            response = await super().get_response(path, scope)
            response.headers["cache-control"] = "public, max-age=31536000, immutable"
            return response
        try:
            return await super().get_response(path, scope)
        except HTTPException:  # one of the UI's own views
            return await super().get_response("index.html", scope)


class DefaultHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def add_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _DEFAULT_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await self._app(scope, receive, add_headers)
