"""Who may read and change what. Every rule is here, as a condition for SQL.

A request, a job's step and a schedule's run each act as someone, and every look-up of a model or dataset carries
`READABLE`, which is judged for whoever is acting. So what they may not read is not found, and a new route or analysis
has nothing to remember. Code that acts as no one finds only what is open to all.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from sqlalchemy import Boolean, ColumnElement, Table, Text, bindparam, exists, or_, select

from sepset.repository.tokens import Caller, Role
from sepset.store.tables.access import entry_grants, members, schedule_grants, schedule_sources
from sepset.store.tables.jobs import schedules
from sepset.store.tables.repository import entries

EVERYONE, GROUP = "*", "group:"

Condition = ColumnElement[bool]

_NO_ONE = Caller("", Role.READER)
_acting = ContextVar("acting", default=_NO_ONE)


@contextmanager
def acting_as(caller: Caller) -> Iterator[None]:
    """Judge this thread's look-ups for `caller` within the block."""
    before = _acting.set(caller)
    try:
        yield
    finally:
        _acting.reset(before)


def acting() -> Caller:
    return _acting.get()


class Viewer(NamedTuple):
    """Whom a condition is judged for: whoever is acting, or the owner in each row of a table."""

    name: ColumnElement[str]
    is_admin: Condition

    def acts_for(self, owner: Any) -> Condition:
        return or_(self.is_admin, self.name == owner)

    def may_use_entry(self, to_change: bool = False) -> Condition:
        """Of a row of `entries`. Whether the role allows a change is a further question."""
        listed = self._is_listed(entry_grants, entry_grants.c.entry_id == entries.c.id, to_change)
        return or_(~entries.c.restricted, self.acts_for(entries.c.creator), listed)

    def may_use_schedule(self, to_change: bool = False) -> Condition:
        """Of a row of `schedules`. Its runs and jobs tell of what it has read, so sharing it must not share that."""
        listed = self._is_listed(schedule_grants, schedule_grants.c.schedule_id == schedules.c.id, to_change)
        has_read_more = exists().where(
            schedule_sources.c.schedule_id == schedules.c.id,
            schedule_sources.c.entry_id == entries.c.id,
            ~self.may_use_entry(),
        )
        return self.acts_for(schedules.c.owner) | (listed & ~has_read_more.correlate_except(schedule_sources, entries))

    def _is_listed(self, grants: Table, own: Condition, to_change: bool) -> Condition:
        groups = select(GROUP + members.c.group_name).where(members.c.name == self.name).correlate_except(members)
        principal = grants.c.principal
        listed = exists().where(own, or_(principal == EVERYONE, principal == self.name, principal.in_(groups)))
        return (listed.where(grants.c.may_change) if to_change else listed).correlate_except(grants)


ACTING = Viewer(
    bindparam("acting", type_=Text, callable_=lambda: acting().name),
    bindparam("acting_as_admin", type_=Boolean, callable_=lambda: acting().is_admin),
)
READABLE, WRITABLE = ACTING.may_use_entry(), ACTING.may_use_entry(to_change=True)
READABLE_SCHEDULE, WRITABLE_SCHEDULE = ACTING.may_use_schedule(), ACTING.may_use_schedule(to_change=True)
