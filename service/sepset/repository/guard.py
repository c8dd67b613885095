"""Holding a change against the contracts that it touches."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, select

from sepset.analyses.clauses import Clause
from sepset.analyses.contract import ContractSchema, clauses_of
from sepset.analyses.definition import Json, Limits
from sepset.analyses.running import LocalRun, load
from sepset.problems import ContractBroken
from sepset.repository.changes import NAMED, Intent
from sepset.store.tables.repository import contracts, entries
from sepset_core.errors import TooLarge, in_bytes, shown
from sepset_core.models import Model

CLAUSE_SECONDS, CONTRACT_SECONDS = 0.2, 1.0
"""What may be registered. These and the limits are fixed, so that every server reaches the same verdict."""
HEADROOM = 10
"""How many times costlier a contract may become as its model grows."""
LIMITS = Limits(memory_bytes=1 << 30, seconds=HEADROOM * CLAUSE_SECONDS)

MAX_TOLD = 3
MAX_REPORTED = 100

Violation = dict[str, Any]

_SCHEMA = ContractSchema()
_ALL = select(entries.c.name, *contracts.c["owner", "guards", "terms", "updated"]).join(contracts).where(NAMED)
_ALL = _ALL.order_by(contracts.c.owner)
_GUARDING = _ALL.where(contracts.c.guards == bindparam("ref"))


@dataclass(frozen=True)
class Registered:
    """`terms` is the contract as its owner wrote it."""

    model: str
    owner: str
    guards: str
    terms: Json
    updated: float


def guarding(connection: Connection, collection: str, name: str, ref: str | None = None) -> list[Registered]:
    """Return the contracts that guard `latest` or an alias, or else all of them."""
    rows = connection.execute(_GUARDING if ref else _ALL, {"collection": collection, "name": name, "ref": ref})
    return [Registered(*row) for row in rows]


def broken_by(model: Any, registered: list[Registered]) -> list[Violation]:
    """Evaluate contracts inline. A clause that has become too costly for that is broken."""
    violations = []
    for contract in registered:
        left = HEADROOM * CONTRACT_SECONDS
        for clause in clauses_in(contract.terms):
            try:
                left -= affordable(clause, model, min(left, HEADROOM * CLAUSE_SECONDS))
                violation = clause.violation(model, LIMITS, LocalRun())
            except TooLarge as error:
                violation = clause.unanswerable(error)
            violations += [{"owner": contract.owner} | violation] if violation else []
    return violations


def clauses_in(terms: Json) -> list[Clause]:
    return clauses_of(load(_SCHEMA, terms))


def affordable(clause: Clause, model: Model, seconds: float) -> float:
    """Return the seconds that a clause should take, or raise `TooLarge` if that is more than `seconds`."""
    estimate = clause.estimate(model, LIMITS)
    if estimate.needs_job or estimate.seconds > seconds or estimate.memory_bytes > LIMITS.memory_bytes:
        raise TooLarge(
            f"The clause {shown(str(clause))} is too costly to run on every change: it needs about "
            f"{estimate.seconds:.2g} s and {in_bytes(estimate.memory_bytes)}{', as a job' * estimate.needs_job}, where "
            f"{seconds:.2g} s and {in_bytes(LIMITS.memory_bytes)} are allowed. Run it with `check` instead.",
            needed_seconds=estimate.seconds,
            limit_seconds=seconds,
        )
    return estimate.seconds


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
