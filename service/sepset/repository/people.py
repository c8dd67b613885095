"""People who sign in through the identity provider.

Each has one token whose secret nobody ever sees. Their sessions point at it, the tokens that they issue are its
children, and it keeps their schedules and webhooks working between sign-ins. It also ties their name to their account.
"""

import secrets
from typing import NamedTuple

from sqlalchemy import Connection, select, update

from sepset.problems import Conflict
from sepset.repository import audit, groups
from sepset.repository.tokens import PERSONAL_SECONDS, Role, hash_of, new_token, revoke_family
from sepset.store.database import Database, Now, upsert
from sepset.store.tables.repository import tokens
from sepset_core.errors import shown


class Person(NamedTuple):
    """`subject` names the account at its provider for good. `role` is None if none of `groups` gives one."""

    name: str
    name_is_verified: bool
    subject: str
    role: Role | None
    groups: list[str]


def sign_in(database: Database, person: Person) -> str | None:
    """Bring a person's role and groups up to date, and return the hash of their token if they still have a role."""
    with database.writing() as connection:
        if person.role:
            new = {"id": secrets.token_hex(8), "hash": hash_of(new_token()), "role": person.role.value}
            row = upsert(connection, tokens).values(**new, name=person.name, subject=person.subject, created=Now())
            is_first = connection.scalar(row.on_conflict_do_nothing().returning(tokens.c.id))
            if is_first and not person.name_is_verified:
                _refuse_issued_name(connection, person.name)
        held = select(tokens).where(tokens.c.name == person.name, tokens.c.subject.is_not(None))
        token = connection.execute(held.where(tokens.c.revoked.is_(None)).with_for_update()).first()
        if token is None:
            return None
        if token.subject != person.subject:
            raise Conflict(
                f"Another account signs in as {shown(person.name)}; revoking token {token.id} frees the name."
            )
        if person.role:
            _renew(connection, token.id, person.role)
        else:
            revoke_family(connection, token.id)
        claimed = person.groups if person.role else []
        groups.set_claimed(connection, person.name, claimed)
        audit.record(connection, person.name, "sign-in", "token", person.name, {"role": person.role, "groups": claimed})
    return token.hash if person.role else None


def _refuse_issued_name(connection: Connection, name: str) -> None:
    """Whoever holds a name owns its private work, and someone may call themselves `etl` at the provider."""
    issued = select(tokens.c.id).filter_by(name=name, subject=None, revoked=None)
    if token_id := connection.scalar(issued.limit(1)):
        raise Conflict(f"An admin issued token {token_id} for {shown(name)}; revoking all such tokens frees the name.")


def _renew(connection: Connection, token_id: str, role: Role) -> None:
    own = update(tokens).where(tokens.c.id == token_id)
    connection.execute(own.values(role=role.value, expires=Now() + PERSONAL_SECONDS))
    higher = [each.value for each in Role if not role.includes(each)]
    children = update(tokens).where(tokens.c.parent_id == token_id, tokens.c.role.in_(higher))
    connection.execute(children.values(role=role.value))
