"""Who is calling: a program with a bearer token, or a browser with a session cookie."""

import hmac

from starlette.requests import Request

from gazenote.schemas import User
from gazenote_api.backend import Backend
from gazenote_api.errors import Forbidden, NotSignedIn
from gazenote_api.store import accounts


def cookie_name(backend: Backend) -> str:
    """Browsers share cookies among a host's ports, so each installation has a name of its own."""
    key = backend.settings.signing_key.get_secret_value().encode()
    return f"gazenote_{hmac.digest(key, b'cookie name', 'sha256').hex()[:8]}"


def require_own_page(request: Request) -> None:
    """Another site's page can make a browser send our cookie, but not this header."""
    if request.headers.get("x-requested-with") != "gazenote":
        raise Forbidden("A browser's request must have the header X-Requested-With: gazenote.")


async def signed_in_user(request: Request, backend: Backend) -> User:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        token = request.cookies.get(cookie_name(backend), "")
        if token and request.method not in ("GET", "HEAD"):
            require_own_page(request)
    if not token:
        raise NotSignedIn("Sign in, or send a token as the header Authorization: Bearer TOKEN.")
    return await user_of(token, backend)


async def user_of(token: str, backend: Backend) -> User:
    user = await accounts.find_user(backend.pool, token.strip())
    if user is None:
        raise NotSignedIn("This token is not valid here. Use the link or the token of this installation.")
    return user
