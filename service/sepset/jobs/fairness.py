"""Whose turn it is.

Each owner has a lane for short jobs, one for middling and one for long. A lane is served in the order of submission,
and the next turn goes to the waiting lane that has had the least of the workers' time lately.
"""

from bisect import bisect_left
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select, update

from sepset.store.database import Now, upsert
from sepset.store.tables.jobs import lanes, owners, parts

LANE_NAMES = ("short", "medium", "long")
LANE_SECONDS = (2, 120)
"""The longest estimates in all lanes but the last."""
MEMORY_SECONDS = 60
"""About how long a lane's use of the workers counts against it."""
LEAD_SECONDS = 10
"""How far a lane must be ahead of a waiting one to give way to it, unless that one's jobs are short."""


class Turn(NamedTuple):
    owner: str
    lane: int
    used: float
    job_id: str


# Decays like an exponential over many small steps, with arithmetic that every SQLite has.
_USED = lanes.c.used / (1 + (Now() - lanes.c.used_at) / MEMORY_SECONDS)
_FIRST_JOB = (
    select(parts.c.job_id)
    .where(parts.c.owner == lanes.c.owner, parts.c.lane == lanes.c.lane, parts.c.claim.is_(None))
    .order_by(parts.c.job_id)
    .limit(1)
    .scalar_subquery()
)
_TURNS = (
    select(lanes.c.owner, lanes.c.lane, _USED, _FIRST_JOB)
    .join(owners, owners.c.name == lanes.c.owner)
    .where(owners.c.open_jobs > 0)
)
_CHARGE = (
    update(lanes)
    .where(lanes.c.owner == bindparam("of"), lanes.c.lane == bindparam("in_lane"))
    .values(used=_USED + bindparam("seconds"), used_at=Now())
    .returning(lanes.c.used)
)


def lane_for(seconds: float | None) -> int:
    return bisect_left(LANE_SECONDS, seconds or 0)


def open_lanes(connection: Connection, owner: str) -> None:
    rows = [{"owner": owner, "lane": lane, "used": 0, "used_at": 0} for lane in range(len(LANE_NAMES))]
    connection.execute(upsert(connection, lanes).on_conflict_do_nothing(), rows)


def next_turn(connection: Connection) -> Turn | None:
    waiting = [turn for turn in map(Turn._make, connection.execute(_TURNS)) if turn.job_id]
    return min(waiting, key=lambda turn: (turn.used, turn.lane, turn.job_id), default=None)


def charge(connection: Connection, owner: str, lane: int, seconds: float) -> float:
    """Count a worker's time against a lane, and return what it has now used."""
    used: float = connection.execute(_CHARGE, {"of": owner, "in_lane": lane, "seconds": seconds}).scalar_one()
    return used


def is_owed(turn: Turn | None, owner: str, lane: int, used: float) -> bool:
    """Whether work that is running in a lane should give way to `turn`."""
    if turn is None or (turn.owner, turn.lane) == (owner, lane):
        return False
    return turn.used + (LEAD_SECONDS if turn.lane else 0) < used
