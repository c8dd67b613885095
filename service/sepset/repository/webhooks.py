"""Webhooks: where an owner wants to be told of events."""

import base64
import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import httpx
from sqlalchemy import ColumnElement, delete, func, insert, select

from sepset.problems import NotFound, RateLimited
from sepset.repository import audit
from sepset.repository.names import is_id, new_id
from sepset.repository.outbox import TEST_EVENT, Subject, enqueue
from sepset.repository.tokens import Caller
from sepset.store.database import Database, Now
from sepset.store.tables.webhooks import subscriptions, webhooks
from sepset_core.errors import InvalidRequest, shown

FORMATS = ("json", "text")
MAX_WEBHOOKS = 20
"""For each owner."""
SECRET_PREFIX = "whsec_"

_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Webhook:
    id: str
    owner: str
    url: str
    format: str
    description: str
    created: float
    secret: str = field(repr=False)
    events: list[str] = field(default_factory=list)


_WEBHOOKS = select(*webhooks.c["id", "owner", "url", "format", "description", "created", "secret"])


def checked_url(text: str, hosts: Collection[str]) -> httpx.URL:
    """Return the URL if the operator lists its host. Sending uses this very object, so no two parsers can disagree."""
    try:
        url = httpx.URL(text)
    except (httpx.InvalidURL, UnicodeError) as error:
        raise InvalidRequest(f"{shown(text)} is not a URL: {error}.") from None
    if url.scheme not in _PORTS or url.userinfo or not url.raw_host or not 0 <= (url.port or 0) < 2**16:
        raise InvalidRequest("A webhook's URL is http:// or https://, a host and a path, with no user or password.")
    host = url.raw_host.decode()
    host = f"[{host}]" if ":" in host else host
    if host not in hosts and f"{host}:{url.port or _PORTS[url.scheme]}" not in hosts:
        raise InvalidRequest(
            f"Webhooks may not go to {shown(host)}; ask the operator to add it to SEPSET_WEBHOOK_HOSTS."
        )
    return url


def create(
    database: Database, by: Caller, url: httpx.URL, events: Sequence[str], format: str, description: str
) -> Webhook:
    webhook_id = new_id()
    secret = SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()
    row = {"id": webhook_id, "owner": by.name, "url": str(url), "format": format, "description": description}
    events = sorted(set(events))
    with database.writing() as connection:
        connection.execute(insert(webhooks).values(**row, secret=secret, as_admin=by.is_admin, created=Now()))
        connection.execute(insert(subscriptions), [{"webhook_id": webhook_id, "type": event} for event in events])
        # A chat tool's URL is a secret, so the trail has only its host.
        audit.record(connection, by.name, "add-webhook", "webhook", webhook_id, {"host": url.host, "events": events})
        # Counting comes last, since other changes now wait.
        if connection.execute(select(func.count()).where(webhooks.c.owner == by.name)).scalar_one() > MAX_WEBHOOKS:
            detail = f"You have {MAX_WEBHOOKS} webhooks, which is the quota; delete one."
            raise RateLimited(detail, limit=MAX_WEBHOOKS, retry_after=3600)
    return find(database, by, webhook_id)


def find(database: Database, caller: Caller, webhook_id: str) -> Webhook:
    found = _visible(database, caller, webhooks.c.id == webhook_id, 1) if is_id(webhook_id) else []
    if not found:
        raise NotFound(f"You have no webhook {shown(webhook_id)}; GET /v1/webhooks lists those there are.")
    return found[0]


def listing(database: Database, caller: Caller, after: str, limit: int) -> list[Webhook]:
    """Return the caller's webhooks, or for an admin everyone's, oldest first."""
    return _visible(database, caller, webhooks.c.id > after, limit)


def remove(database: Database, by: Caller, webhook_id: str) -> None:
    """Delete a webhook, with its log and whatever it has not been sent yet."""
    find(database, by, webhook_id)
    with database.writing() as connection:
        connection.execute(delete(webhooks).where(webhooks.c.id == webhook_id))
        audit.record(connection, by.name, "remove-webhook", "webhook", webhook_id, {})


def send_test(database: Database, by: Caller, webhook_id: str) -> str:
    """Queue a message that tells of nothing, and return its id."""
    owner = Subject("owner", find(database, by, webhook_id).owner)
    with database.writing() as connection:
        if not connection.scalar(select(webhooks.c.id).where(webhooks.c.id == webhook_id).with_for_update(read=True)):
            raise NotFound("The webhook has just been deleted.")
        return enqueue(connection, [webhook_id], TEST_EVENT, owner, {"webhook": webhook_id, "actor": by.name})[0]


def _visible(database: Database, caller: Caller, which: ColumnElement[bool], limit: int) -> list[Webhook]:
    query = _WEBHOOKS.where(which).order_by(webhooks.c.id).limit(limit)
    if not caller.is_admin:
        query = query.where(webhooks.c.owner == caller.name)
    with database.reading() as connection:
        found = {row.id: Webhook(*row) for row in connection.execute(query)}
        wanted = select(subscriptions).where(subscriptions.c.webhook_id.in_(found)).order_by(subscriptions.c.type)
        for webhook_id, event in connection.execute(wanted):
            found[webhook_id].events.append(event)
    return list(found.values())
