"""Secrets that stand in for a token in a browser. Only their hashes are stored.

Each one points at its token, which is checked on every request, so that a session never outlives it.
"""

import secrets

from sqlalchemy import bindparam, delete, insert, or_, select

from sepset.problems import Unauthorized
from sepset.repository.tokens import hash_of
from sepset.store.database import Database, Now
from sepset.store.tables.sessions import sessions

CODE_SECONDS = 5 * 60
SESSION_SECONDS = 7 * 86_400
MAX_SESSIONS_PER_TOKEN = 100

_IS_LIVE = sessions.c.expires > Now()
_TOKEN_OF_SESSION = select(sessions.c.token_hash).where(
    sessions.c.hash == bindparam("hash"), sessions.c.kind == "session", _IS_LIVE
)


def issue_code(database: Database, token_hash: str) -> str:
    return _issue(database, "code", token_hash, CODE_SECONDS)


def redeem_code(database: Database, code: str) -> str:
    """Use up a code, and return the hash of its token."""
    used = delete(sessions).where(sessions.c.hash == hash_of(code), sessions.c.kind == "code", _IS_LIVE)
    with database.writing() as connection:
        token_hash: str | None = connection.scalar(used.returning(sessions.c.token_hash))
    if token_hash is None:
        raise Unauthorized("This link has been used, or is over five minutes old; sign in with a token.")
    return token_hash


def start(database: Database, token_hash: str, seconds: int = SESSION_SECONDS) -> str:
    return _issue(database, "session", token_hash, seconds)


def token_hash_of(database: Database, secret: str) -> str:
    with database.reading() as connection:
        token_hash: str | None = connection.scalar(_TOKEN_OF_SESSION, {"hash": hash_of(secret)})
    if token_hash is None:
        raise Unauthorized("The session has ended; sign in again.")
    return token_hash


def end(database: Database, secret: str) -> None:
    with database.writing() as connection:
        connection.execute(delete(sessions).where(sessions.c.hash == hash_of(secret)))


def _issue(database: Database, kind: str, token_hash: str, seconds: int) -> str:
    secret = secrets.token_urlsafe(32)
    oldest = (
        select(sessions.c.hash)
        .where(sessions.c.token_hash == token_hash, sessions.c.kind == kind)
        .order_by(sessions.c.expires.desc())
        .offset(MAX_SESSIONS_PER_TOKEN - 1)
    )
    with database.writing() as connection:
        connection.execute(delete(sessions).where(or_(~_IS_LIVE, sessions.c.hash.in_(oldest))))
        connection.execute(
            insert(sessions).values(hash=hash_of(secret), kind=kind, token_hash=token_hash, expires=Now() + seconds)
        )
    return secret
