"""Who a token acts for, and what it may do. Only hashes are stored."""

import hashlib
import hmac
import os
import secrets
from dataclasses import dataclass
from enum import StrEnum

from filelock import FileLock
from sqlalchemy import and_, bindparam, or_, select

from sepset.problems import Forbidden, Unauthorized
from sepset.settings import Settings
from sepset.store.database import Database, Now
from sepset.store.tables.repository import tokens


class Role(StrEnum):
    """Each role may do all that those before it may."""

    READER = "reader"
    WRITER = "writer"
    ADMIN = "admin"


@dataclass(frozen=True)
class Caller:
    name: str
    role: Role

    def require(self, role: Role) -> None:
        ranks = list(Role)
        if ranks.index(self.role) < ranks.index(role):
            raise Forbidden(f"This needs the role {role}, and the token is a {self.role}'s; ask an admin for another.")

    def acts_for(self, owner: str) -> bool:
        return self.role is Role.ADMIN or self.name == owner


ADMIN = Caller("admin", Role.ADMIN)
"""Whom the configured admin token acts for. That token is not in the database; changing the setting replaces it."""

IS_VALID = and_(tokens.c.revoked.is_(None), or_(tokens.c.expires.is_(None), tokens.c.expires > Now()))
_BY_HASH = select(tokens.c.name, tokens.c.role).where(tokens.c.hash == bindparam("hash"), IS_VALID)


def new_token() -> str:
    return f"sepset_{secrets.token_urlsafe(32)}"


def hash_of(token: str) -> str:
    # Tokens are long and random, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()


def admin_token(settings: Settings) -> str:
    """Return the configured token, or else the one in the home, which the first start makes."""
    if settings.admin_token:
        return settings.admin_token
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(settings.token_file.with_suffix(".lock")):
        descriptor = os.open(settings.token_file, os.O_RDWR | os.O_CREAT, 0o600)
        with os.fdopen(descriptor, "r+") as file:
            if not (token := file.read().strip()):
                file.write(token := new_token())
    return token


def authenticate(database: Database, token_hash: str, admin_hash: str) -> Caller:
    if hmac.compare_digest(token_hash, admin_hash):
        return ADMIN
    with database.reading() as connection:
        row = connection.execute(_BY_HASH, {"hash": token_hash}).first()
    if row is None:
        raise Unauthorized("The token is unknown, expired or revoked; ask an admin for a new one.")
    return Caller(row.name, Role(row.role))
