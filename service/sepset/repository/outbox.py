"""Telling webhooks of an event. A message commits with its event, so neither exists without the other."""

import secrets
from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import Connection, Text, bindparam, exists, insert, select

from sepset.repository.access import Viewer
from sepset.repository.collections import COLLECTIONS
from sepset.repository.tokens import has_token
from sepset.store.database import Now
from sepset.store.tables.jobs import schedules
from sepset.store.tables.repository import entries
from sepset.store.tables.webhooks import outbox, subscriptions, webhooks

EVENTS = ("job.ended", "schedule.alarm", "version.pushed", "alias.moved", "contract.refused")
TEST_EVENT = "webhook.test"


class Subject(NamedTuple):
    """What one must be able to read to hear of an event.

    That is a `model`, `dataset` or `schedule`, a schedule's `pause`, or an `owner`'s work.
    """

    kind: str
    key: str


_OWNER = Viewer(webhooks.c.owner, webhooks.c.as_admin & has_token(webhooks.c.owner, as_admin=True))
_KEY = bindparam("subject", type_=Text)
_HIDDEN_SCHEDULE = exists().where(schedules.c.id == _KEY, ~_OWNER.may_use_schedule()).correlate_except(schedules)
_READABLE_ENTRY = exists().where(entries.c.name == _KEY, _OWNER.may_use_entry()).correlate_except(entries)
_MAY_READ = {
    "owner": _OWNER.acts_for(_KEY),
    "schedule": ~_HIDDEN_SCHEDULE,  # so that deleting a schedule withholds no alarm that has rung
    **{kind: _READABLE_ENTRY.where(entries.c.collection == kind) for kind in COLLECTIONS},
}
_MAY_HEAR = {kind: has_token(webhooks.c.owner) & may_read for kind, may_read in _MAY_READ.items()}
# A schedule pauses when its owner's last token lapses, and theirs may be the only webhook that listens.
_OWNS_SCHEDULE = exists().where(schedules.c.id == _KEY, schedules.c.owner == _OWNER.name).correlate_except(schedules)
_MAY_HEAR["pause"] = _MAY_HEAR["schedule"] | _OWNS_SCHEDULE
_ENTITLED = {kind: select(webhooks.c.id).where(may_hear) for kind, may_hear in _MAY_HEAR.items()}
_SUBSCRIBED = webhooks.c.id.in_(select(subscriptions.c.webhook_id).where(subscriptions.c.type == bindparam("type")))
# The lock keeps a webhook from being deleted under its new message, which would fail the event itself.
_AUDIENCE = {
    kind: query.where(_SUBSCRIBED).with_for_update(read=True, key_share=True) for kind, query in _ENTITLED.items()
}
_ADD = insert(outbox).values(created=Now(), due=Now(), tries=0)


def announce(connection: Connection, event: str, subject: Subject, data: dict[str, Any]) -> None:
    """Queue a message for each webhook that subscribes to the event and whose owner may read its subject."""
    assert event in EVENTS
    audience = connection.scalars(_AUDIENCE[subject.kind], {"type": event, "subject": subject.key}).all()
    enqueue(connection, audience, event, subject, data)


def enqueue(
    connection: Connection, webhook_ids: Iterable[str], event: str, subject: Subject, data: dict[str, Any]
) -> list[str]:
    """Queue a message for each of these webhooks, and return the messages' ids."""
    common = {"type": event, "subject_kind": subject.kind, "subject": subject.key, "data": data}
    rows = [{"id": f"msg_{secrets.token_hex(16)}", "webhook_id": webhook_id} for webhook_id in webhook_ids]
    if rows:
        connection.execute(_ADD, [row | common for row in rows])
    return [row["id"] for row in rows]


def may_hear(connection: Connection, webhook_id: str, subject: Subject) -> bool:
    """Whether a webhook's owner may read the subject now, which may be a day after the event."""
    query = _ENTITLED[subject.kind].where(webhooks.c.id == webhook_id)
    return connection.scalar(query, {"subject": subject.key}) is not None
