"""From an event to its receiver, whose signatures the reference library of Standard Webhooks checks."""

import json
import os
import signal

from click.testing import CliRunner
from standardwebhooks import Webhook

from sepset.cli import main
from sepset.repository.outbox import EVENTS
from tests.service.api.test_privacy import CHAIN, CONTRACT, SHORTCUT, named, private_model, share
from tests.service.jobs.test_alarms import run, scheduled
from tests.serving import fresh_name


def subscribe(client, receiver, events=EVENTS, **options):
    return client.call("POST", "/v1/webhooks", {"url": receiver.url, "events": list(events), **options})


def test_each_event_reaches_those_who_may_read_it_and_no_others(hooked, receiver):
    owner, outsider = hooked.acting_as("writer"), hooked.acting_as("writer")
    plain, chat, other = receiver(), receiver(), receiver()
    hook, others = subscribe(owner, plain), subscribe(outsider, other)
    subscribe(owner, chat, format="text")
    name = private_model(owner, document=SHORTCUT)
    job = run(owner, scheduled(owner, name, name="nightly"))["job"]
    owner.push(CHAIN, name)
    owner.call("PUT", f"/v1/models/{name}/aliases/prod?message=<!channel>", {"version": 2})
    owner.call("PUT", f"/v1/models/{name}/contracts/{named(owner)}", CONTRACT)
    assert owner.http.post(f"/v1/models/{name}/versions", json=SHORTCUT).status_code == 409

    sent = [plain.next() for _ in range(6)]
    events = [Webhook(hook["secret"]).verify(body, headers) for headers, body in sent]
    assert sorted(event["type"] for event in events) == sorted([*EVENTS, "version.pushed"])
    assert not any("Cookie" in headers for headers, _ in sent)
    data = {event["type"]: event["data"] for event in events}
    assert data["schedule.alarm"].items() >= {"name": "nightly", "job": job, "passed": False}.items()
    assert data["job.ended"].items() >= {"job": job, "state": "succeeded", "passed": False}.items()
    assert data["alias.moved"].items() >= {"alias": "prod", "version": 2, "previous": None}.items()
    texts = [json.loads(chat.next()[1])["text"] for _ in range(6)]
    assert f"Alarm: the schedule `nightly` did not pass on `{name}@1`." in texts and "channel" not in str(texts)

    outsider.call("POST", f"/v1/webhooks/{others['id']}/test")
    assert json.loads(other.next()[1])["type"] == "webhook.test"
    log = outsider.until(f"/v1/webhooks/{others['id']}/deliveries", lambda page: page["items"])["items"]
    assert [(each["type"], each["outcome"], each["status"]) for each in log] == [("webhook.test", "delivered", 204)]
    assert "secret" not in owner.get(f"/v1/webhooks/{hook['id']}")
    assert outsider.http.get(f"/v1/webhooks/{hook['id']}/deliveries").status_code == 404
    assert [each["id"] for each in outsider.get("/v1/webhooks")["items"]] == [others["id"]]


def test_a_shared_schedule_rings_for_its_readers(hooked, receiver):
    owner, reader, bell = hooked.acting_as("writer"), hooked.acting_as("reader"), receiver()
    subscribe(reader, bell, ["schedule.alarm"])
    hidden, seen = (scheduled(owner, name) for name in (private_model(owner, document=SHORTCUT), owner.push(SHORTCUT)))
    for schedule in (hidden, seen):
        share(owner, schedule, [named(reader)])
        run(owner, schedule)
    assert seen.endswith(json.loads(bell.next()[1])["data"]["schedule"])


def test_a_silent_receiver_delays_no_other_and_a_redirect_is_not_followed(hooked, receiver):
    owner, silent, moved, target = hooked.acting_as("reader"), receiver(None), receiver(307), receiver()
    moved.location = target.url
    first, second = (f"/v1/webhooks/{subscribe(owner, each, ['job.ended'])['id']}" for each in (silent, moved))
    owner.call("POST", f"{first}/test")
    silent.next()
    owner.call("POST", f"{second}/test")
    (delivery,) = owner.until(f"{second}/deliveries", lambda page: page["items"])["items"]
    assert (delivery["outcome"], delivery["status"]) == ("failed", 307) and target.received.empty()
    assert owner.get(f"{first}/deliveries")["items"] == []


def test_the_command_reaches_groups_access_schedules_and_webhooks(hooked, receiver, tmp_path):
    def sepset(*words, status=0):
        done = CliRunner().invoke(main, words, env={"SEPSET_URL": hooked.url, "SEPSET_TOKEN": hooked.token})
        assert done.exit_code == status, done.output
        return " ".join(done.stdout.split())

    name, model, work, bell = fresh_name(), tmp_path / "m.json", tmp_path / "work.json", receiver(204, 500)
    model.write_text(json.dumps(SHORTCUT))
    check = {"analysis": "check", "request": {"model": name, "contract": CONTRACT}}
    work.write_text(json.dumps(check))
    sepset("push", name, str(model), "--private")
    assert sepset("access", name) == "readers (none) writers (none) owner admin"
    sepset("groups", "set", name, "ann", "bob")
    assert f"{name} ann, bob" in sepset("groups")
    assert f"readers group:{name}" in sepset("access", name, "--reader", f"group:{name}")
    assert "set-access" in sepset("history", name)

    hook = json.loads(sepset("webhooks", "create", bell.url, "schedule.alarm", "--text", "--json"))["id"]
    assert sepset("webhooks", "test", hook) == "The receiver answered 204."
    sepset("webhooks", "test", hook, status=2)
    assert "webhook.test 1 failed 500" in sepset("webhooks", "deliveries", hook)
    sepset("webhooks", "delete", hook)

    sepset("schedules", "create", "@yearly", str(work), "--name", name)
    assert "cron @monthly" in sepset("schedules", "edit", name, "--cron", "@monthly")
    assert "readers ann" in sepset("access", name, "--schedule", "--reader", "ann")
    sepset("jobs", "wait", sepset("schedules", "run", name), status=1)
    for listing in (["schedules"], ["schedules", "history", name, "--alarms"], ["jobs", "--not-passed"]):
        assert "succeeded no" in sepset(*listing)
    work.write_text(json.dumps({"items": [check]}))
    assert "passed no" in sepset("batch", str(work), status=1)


def test_a_message_is_sent_again_after_its_sender_is_killed_in_mid_try(hooked, receiver):
    owner = hooked.acting_as("writer")
    hook = subscribe(owner, bell := receiver(None))
    owner.push(CHAIN)
    first, _ = bell.next()
    events = [
        json.loads(line) for line in (hooked.home / "log").read_text().splitlines() if '"role":"webhooks"' in line
    ]
    os.kill(events[-1]["pid"], signal.SIGKILL)
    headers, body = bell.next()
    assert headers["webhook-id"] == first["webhook-id"]
    assert Webhook(hook["secret"]).verify(body, headers)["type"] == "version.pushed"
