"""Taking messages from the outbox, and the log of each try.

Claiming a message only puts its next try off by a lease. So if the sender dies at any point, another sends it again.
"""

import random
from typing import Any, NamedTuple

from sqlalchemy import delete, exists, insert, select, update

from sepset.repository.outbox import TEST_EVENT, Subject, may_hear
from sepset.store.database import Database, Now
from sepset.store.tables.webhooks import deliveries, outbox, webhooks

FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 5, 2 * 3600
RETRY_SECONDS = 86_400
KEPT_SECONDS = 7 * 86_400
OUTCOMES = ("delivered", "failed", "withheld")

_IS_DUE = outbox.c.due <= Now()
_DROPPED_AT_ONCE = 500


class Message(NamedTuple):
    """A claimed message with its webhook's settings. `is_allowed` says whether the owner may still read its subject."""

    id: str
    type: str
    data: dict[str, Any]
    created: float
    attempt: int
    url: str
    format: str
    secret: str
    is_allowed: bool


class Outcome(NamedTuple):
    """How a try ended, with the receiver's status or else why there was none."""

    outcome: str
    status: int | None = None
    error: str | None = None


def webhooks_with_work(database: Database) -> list[str]:
    query = select(webhooks.c.id).where(exists().where(outbox.c.webhook_id == webhooks.c.id, _IS_DUE))
    with database.reading() as connection:
        return list(connection.scalars(query))


def claim(database: Database, webhook_id: str, lease_seconds: float) -> Message | None:
    """Take the message of a webhook that has been due the longest."""
    first = select(outbox.c.id).where(outbox.c.webhook_id == webhook_id, _IS_DUE).order_by(outbox.c.due).limit(1)
    taken = update(outbox).where(outbox.c.id == first.correlate(None).scalar_subquery(), _IS_DUE)
    taken = taken.values(due=Now() + lease_seconds, tries=outbox.c.tries + 1)
    with database.writing() as connection:
        if (row := connection.execute(taken.returning(outbox)).first()) is None:
            return None
        webhook = connection.execute(select(webhooks).where(webhooks.c.id == webhook_id)).one()
        is_allowed = may_hear(connection, webhook_id, Subject(row.subject_kind, row.subject))
    return Message(
        row.id, row.type, row.data, row.created, row.tries, webhook.url, webhook.format, webhook.secret, is_allowed
    )


def finish(database: Database, message: Message, outcome: Outcome) -> None:
    """Log a try. Unless it worked or a day has passed, plan the next; a test has only one."""
    with database.writing() as connection:
        now, due = connection.execute(select(Now())).scalar_one(), None
        if outcome.outcome != "delivered" and message.type != TEST_EVENT and now < message.created + RETRY_SECONDS:
            due = now + pause_after(message.attempt)
        # If the lease ran out and another sender has the message, that one's outcome counts.
        own = update(outbox).where(outbox.c.id == message.id, outbox.c.tries == message.attempt)
        if connection.execute(own.values(due=due)).rowcount:
            entry = {"message_id": message.id, "attempt": message.attempt, "time": now, "next_try": due}
            connection.execute(insert(deliveries), entry | outcome._asdict())


def pause_after(attempt: int) -> float:
    """Exponential backoff, with jitter so that a receiver that comes back is not met by everything at once."""
    return min(FIRST_PAUSE_SECONDS * 3.0 ** (attempt - 1), LONGEST_PAUSE_SECONDS) * random.uniform(0.8, 1)


def drop_old(database: Database) -> None:
    old = select(outbox.c.id).where(outbox.c.created < Now() - KEPT_SECONDS, outbox.c.tries > 0).limit(_DROPPED_AT_ONCE)
    with database.reading() as connection:
        ids = connection.scalars(old).all()
    if ids:
        with database.writing() as connection:
            connection.execute(delete(outbox).where(outbox.c.id.in_(ids)))


def log_of(database: Database, webhook_id: str, before: int, limit: int, message: str | None = None) -> list[Any]:
    """Return a webhook's tries, newest first."""
    query = select(deliveries, outbox.c.type).join(outbox).where(outbox.c.webhook_id == webhook_id)
    if message:
        query = query.where(outbox.c.id == message)
    with database.reading() as connection:
        rows = connection.execute(query.where(deliveries.c.id < before).order_by(deliveries.c.id.desc()).limit(limit))
        return [row._asdict() for row in rows]
