"""The outbox's protocol, with the test as the clock."""

import asyncio

import pytest
from sqlalchemy import select, update

from sepset.repository import deliveries, entries, tokens, webhooks
from sepset.repository.changes import Intent, changing
from sepset.repository.collections import MODELS
from sepset.repository.deliveries import Outcome
from sepset.repository.grants import PRIVATE
from sepset.repository.pushes import push
from sepset.repository.tokens import ADMIN, Caller, Role
from sepset.repository.webhooks import checked_url
from sepset.settings import Settings
from sepset.store.tables.webhooks import outbox
from sepset.webhooks import sender
from sepset_core.errors import InvalidRequest
from sepset_core.models import build_model
from tests.sketches import arrows

HOSTS = ("127.0.0.1",)
ANN = Caller("ann", Role.READER)


def hook_with_a_message(database, receiver):
    tokens.issue(database, "ann", Role.READER, None, ADMIN)
    hook = webhooks.create(database, ANN, checked_url(receiver.url, HOSTS), ["version.pushed"], "json", "")
    push(database, MODELS, "m", build_model(arrows("A>B")), Intent(ADMIN))
    return hook.id


def wait(database, seconds):
    with database.writing() as connection:
        connection.execute(update(outbox).values(created=outbox.c.created - seconds, due=outbox.c.due - seconds))


def send(database, hook, hosts=HOSTS):
    asyncio.run(sender.Sender(Settings(webhook_hosts=hosts), database).drain(hook))
    return [(each["attempt"], each["outcome"]) for each in deliveries.log_of(database, hook, 2**31 - 1, 100)]


@pytest.mark.parametrize(
    ("url", "is_allowed"),
    [
        ("https://CHAT.example/hook?a=b", True),
        ("http://chat.example:8080/", True),
        ("https://one.example/", True),
        ("http://[::1]:1/", True),
        ("http://one.example/", False),
        ("https://sub.chat.example/", False),
        ("https://chat.example.test/", False),
        ("https://chat.example@other.example/", False),
        ("https://other.example\\@chat.example/", False),
        ("https://other.example/#chat.example", False),
        ("https://chat.example:99999/", False),
        ("https://chat.example/\r\nX: y", False),
        ("https://xn--/", False),
        ("ftp://chat.example/", False),
        ("chat.example", False),
        ("", False),
    ],
)
def test_only_a_listed_host_is_accepted(url, is_allowed):
    """Only parses; nothing is sent."""
    hosts = Settings.from_environment({"SEPSET_WEBHOOK_HOSTS": "Chat.example, one.example:443,[::1]"}).webhook_hosts
    if is_allowed:
        assert checked_url(url, hosts).host
    with pytest.raises(InvalidRequest):
        checked_url(url, () if is_allowed else hosts)


def test_a_change_that_rolls_back_leaves_no_message(database, receiver):
    hook_with_a_message(database, receiver())
    with pytest.raises(ZeroDivisionError), changing(database, MODELS, "m", Intent(ADMIN)) as change:
        change.record("push", version=2)
        raise ZeroDivisionError
    with database.reading() as connection:
        assert [data["version"] for data in connection.scalars(select(outbox.c.data))] == [1]


def test_a_message_whose_sender_dies_is_sent_by_the_next(database, receiver):
    hook = hook_with_a_message(database, bell := receiver())
    abandoned = deliveries.claim(database, hook, 30)
    assert send(database, hook) == []
    wait(database, 31)
    assert send(database, hook) == [(2, "delivered")] and bell.next()[0]["webhook-id"] == abandoned.id
    deliveries.finish(database, abandoned, Outcome("failed", 500))
    wait(database, 86_400)
    assert deliveries.webhooks_with_work(database) == []


def test_tries_back_off_for_a_day_and_are_forgotten_after_a_week(database, receiver):
    hook, pauses = hook_with_a_message(database, receiver()), []
    while message := deliveries.claim(database, hook, 30):
        deliveries.finish(database, message, Outcome("failed", 503))
        (last,) = deliveries.log_of(database, hook, 2**31 - 1, 1)
        if last["next_try"]:
            assert deliveries.webhooks_with_work(database) == []
            pauses.append(last["next_try"] - last["time"])
            wait(database, pauses[-1])
    assert pauses[0] <= 5 and pauses[:7] == sorted(pauses[:7]) and 86_300 < sum(pauses) < 86_400 + 7200
    for days, tries in ((5, len(pauses) + 1), (1, 0)):
        wait(database, days * 86_400)
        deliveries.drop_old(database)
        assert len(deliveries.log_of(database, hook, 2**31 - 1, 100)) == tries


def test_the_host_and_the_owners_access_are_checked_again_at_each_try(database, receiver, monkeypatch):
    monkeypatch.setattr(sender, "TIMEOUT_SECONDS", 0.3)
    hook = hook_with_a_message(database, silent := receiver(None))
    assert send(database, hook) == [(1, "failed")] and silent.next()
    wait(database, 60)
    assert send(database, hook, hosts=())[0] == (2, "withheld")
    entries.set_access(database, MODELS, "m", PRIVATE, Intent(ADMIN))
    wait(database, 60)
    assert send(database, hook)[0] == (3, "withheld") and silent.received.empty()
