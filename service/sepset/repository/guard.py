"""Holding a change against the contracts that it touches."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, select

from sepset.problems import ContractBroken
from sepset.repository.changes import NAMED, Intent
from sepset.store.tables.repository import contracts, entries
from sepset_core.errors import shown

MAX_TOLD = 3
MAX_REPORTED = 100

Violation = dict[str, Any]

_ALL = select(entries.c.name, *contracts.c["owner", "guards", "terms", "updated"]).join(contracts).where(NAMED)
_ALL = _ALL.order_by(contracts.c.owner)
_GUARDING = _ALL.where(contracts.c.guards == bindparam("ref"))


@dataclass(frozen=True)
class Registered:
    """`terms` is the contract as its owner wrote it."""

    model: str
    owner: str
    guards: str
    terms: dict[str, Any]
    updated: float


def guarding(connection: Connection, collection: str, name: str, ref: str | None = None) -> list[Registered]:
    """Return the contracts that guard `latest` or an alias, or else all of them."""
    rows = connection.execute(_GUARDING if ref else _ALL, {"collection": collection, "name": name, "ref": ref})
    return [Registered(*row) for row in rows]


def broken_by(content: Any, registered: list[Registered]) -> list[Violation]:
    return []


def stranded(registered: list[Registered]) -> list[Violation]:
    """Return what removing the things that these contracts guard would break."""
    return [
        {"owner": each.owner, "clause": f"guards {each.guards}", "detail": f"{each.model}@{each.guards} would be gone."}
        for each in registered
    ]


def enforce(violations: list[Violation], intent: Intent) -> list[Violation]:
    """Refuse a change that breaks a contract, unless it is forced. Returns what the audit trail keeps of that."""
    if violations and not intent.force:
        way_out = "Mend the change, ask the owner to amend the contract, or have an admin repeat it with ?force=true."
        raise refusal("This would break", violations, way_out)
    # Every owner is on the record, however many clauses the others have.
    first = {violation["owner"]: index for index, violation in reversed(list(enumerate(violations)))}
    kept = [each for index, each in enumerate(violations) if index < MAX_REPORTED or first[each["owner"]] == index]
    return [{"owner": each["owner"], "clause": each["clause"]} for each in kept]


def refusal(opening: str, violations: list[Violation], way_out: str) -> ContractBroken:
    told = [
        f"{opening} the contract of {shown(each['owner'])}, clause {shown(each['clause'])}: {each['detail']}"
        for each in violations[:MAX_TOLD]
    ]
    more = [f"{len(violations):,} clauses fail in all."] * (len(violations) > MAX_TOLD)
    owners = sorted({violation["owner"] for violation in violations})
    return ContractBroken(" ".join([*told, *more, way_out]), owners=owners, violations=violations[:MAX_REPORTED])
