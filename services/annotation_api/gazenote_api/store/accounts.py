"""Users and their tokens. Only a token's hash is stored."""

import hashlib
import secrets
from datetime import timedelta
from uuid import UUID

from gazenote.schemas import User
from gazenote_api.store.database import Db

SESSION_LIFETIME = timedelta(days=90)


def _hash(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


async def set_up_owner(db: Db, token: str) -> None:
    """Makes `token` the only owner token, of the admin of the default team."""
    await db.execute(
        """
        WITH team AS (
            INSERT INTO teams (name) VALUES ('default') ON CONFLICT (name) DO UPDATE SET name = 'default' RETURNING id
        ), owner AS (
            INSERT INTO users (name) VALUES ('owner') ON CONFLICT (name) DO UPDATE SET name = 'owner' RETURNING id
        ), membership AS (
            INSERT INTO memberships SELECT team.id, owner.id, 'admin' FROM team, owner ON CONFLICT DO NOTHING
        ), revoked AS (
            DELETE FROM tokens WHERE kind = 'owner' AND hash <> $1
        )
        INSERT INTO tokens (hash, user_id, kind) SELECT $1, id, 'owner' FROM owner ON CONFLICT DO NOTHING
        """,
        _hash(token),
    )


async def find_user(db: Db, token: str) -> User | None:
    row = await db.fetchrow(
        "SELECT u.id, u.name FROM tokens t JOIN users u ON u.id = t.user_id WHERE hash = $1 AND expires_at > now()",
        _hash(token),
    )
    return User(**row) if row else None


async def may_open(db: Db, user_id: UUID, project_id: UUID) -> bool:
    query = "SELECT true FROM projects p JOIN memberships m USING (team_id) WHERE m.user_id = $1 AND p.id = $2"
    return bool(await db.fetchval(query, user_id, project_id))


async def open_session(db: Db, user_id: UUID, opened_with: str) -> str:
    token = secrets.token_urlsafe(32)
    await db.execute(
        "INSERT INTO tokens (hash, user_id, kind, opened_with, expires_at) VALUES ($1, $2, 'session', $3, now() + $4)",
        _hash(token),
        user_id,
        _hash(opened_with),
        SESSION_LIFETIME,
    )
    return token


async def close_session(db: Db, token: str) -> None:
    await db.execute("DELETE FROM tokens WHERE kind = 'session' AND (hash = $1 OR expires_at < now())", _hash(token))
