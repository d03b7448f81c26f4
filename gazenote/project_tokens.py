"""Short-lived tokens with which the annotation API lets a gRPC call into one project."""

import time
from uuid import UUID

import jwt

from gazenote.errors import GazenoteError

_AUDIENCE = "gazenote.model"
_ALGORITHM = "HS256"


class InvalidToken(GazenoteError):
    pass


def sign(project_id: UUID, key: str, lifetime_s: float = 300) -> str:
    claims = {"sub": str(project_id), "aud": _AUDIENCE, "exp": int(time.time() + lifetime_s)}
    return jwt.encode(claims, key, _ALGORITHM)


def verify(token: str, key: str) -> UUID:
    """The project that the token opens."""
    try:
        claims = jwt.decode(token, key, [_ALGORITHM], audience=_AUDIENCE, options={"require": ["exp", "sub"]})
        return UUID(claims["sub"])
    except (jwt.InvalidTokenError, ValueError) as error:
        raise InvalidToken(f"The project token is not valid: {error}") from error
