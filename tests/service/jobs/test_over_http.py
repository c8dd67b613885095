"""Jobs, batches and schedules as a client sees them."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import httpx
import orjson
import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import update

from sepset.api.batches import BatchResultSchema
from sepset.api.framework.polling import JobSchema
from sepset.settings import Settings
from sepset.store.database import Database
from sepset.store.tables.jobs import schedules
from tests.service.jobs.drill import sums
from tests.serving import Problem, eventually, fresh_name

DRILL = "/v1/analyses/drill"
WAIT = {"Prefer": "wait=60"}
ENDLESS = {"steps": 1_000_000, "estimate": 1000}


def graph(*variables):
    return {"kind": "markov_network", "variables": variables, "edges": []}


@pytest.fixture
def user(drills):
    """A new owner, whose unfinished jobs are cancelled afterwards."""
    user = drills.acting_as("reader")
    yield user
    for job in user.get("/v1/jobs", limit=1000)["items"]:
        user.call("POST", f"/v1/jobs/{job['id']}/cancel")


def test_the_estimate_decides_between_an_answer_a_job_and_a_refusal(user):
    for estimate, status, runs in ((0.1, 200, "inline"), (1, 202, "job"), (1e9, 422, "refused")):
        assert user.http.post(DRILL, json={"estimate": estimate}).status_code == status
        assert user.call("POST", f"{DRILL}?dry_run=true", {"estimate": estimate})["runs"] == runs
    with pytest.raises(Problem, match=r"too_large.*queue=false"):
        user.call("POST", f"{DRILL}?queue=false", {"estimate": 1})
    assert len(user.get("/v1/jobs")["items"]) == 1


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ('{"seed": 1, "estimate": 0}', 200),
        ('\ufeff{"seed": 1, "estimate": 0}', 200),
        ('{"seed": 1}', 202),
        ('{"estimate": 1e9}', 422),
        ('{"model": "absent"}', 404),
        ("{", 422),
        ("[]", 422),
    ],
)
def test_a_body_is_read_as_json_with_no_stated_type(user, body, status):
    assert user.http.post(DRILL, content=body).status_code == status
    assert user.http.post(DRILL, content=body, headers={"Authorization": "Bearer wrong"}).status_code == 401


@pytest.mark.parametrize(("trouble", "status"), [("refuse", 422), ("raise", 500)])
def test_inline_work_that_fails_is_not_done_again(user, tmp_path, trouble, status):
    request = {"estimate": 0, "trouble": trouble, "journal": str(journal := tmp_path / "journal")}
    assert user.http.post(DRILL, json=request).status_code == status
    assert len(journal.read_text().splitlines()) == 1


def test_a_job_gives_the_inline_answer_and_serves_its_outputs(user):
    request = {"seed": 1, "parts": 3, "estimate": 0.1, "padding": 5 << 20}
    job = user.submit("drill", **request)
    assert user.result(job) == user.ask("drill", **request)
    status = user.get(job)
    assert JobSchema().validate(status) == {} and status["progress"] == 1
    assert user.get(status["outputs"]["sum"], part=2) == {"sum": sums(1, 3)[2]}
    lines = user.http.get(f"{job}/lines")
    assert (lines.text, lines.headers["Content-Disposition"]) == ("a\r\nb\r\n", "inline; filename=lines.csv")
    for path, code in (("sum?part=9", "not_found"), ("sum?prat=0", "invalid_request"), ("nothing", "not_found")):
        with pytest.raises(Problem, match=code):
            user.get(f"{job}/{path}")


def test_a_download_that_fails_halfway_does_not_look_whole(user):
    user.result(job := user.submit("drill"))
    with pytest.raises(httpx.TransportError):
        user.http.get(f"{job}/broken")


def test_waiting_on_submission_returns_the_result_or_the_job(user):
    answer = user.http.post(DRILL, json={"seed": 1}, headers=WAIT)
    assert answer.json()["sums"] == sums(1) and user.get(answer.headers["Content-Location"]) == answer.json()
    answer = user.http.post(DRILL, json={}, headers={"Prefer": "Respond-Async; x=1, wait=60"})
    assert (answer.status_code, answer.json()["state"]) == (202, "succeeded")
    for wait in ("0.05", "soon", "-1", "nan"):
        answer = user.http.post(DRILL, json=ENDLESS, headers={"Prefer": f"wait={wait}"})
        assert answer.status_code == 202 and int(answer.headers["Retry-After"]) >= 1


def test_progress_cancelling_and_deleting(user):
    job = user.submit("drill", **ENDLESS)
    assert user.until(job, lambda status: status["progress"] > 0)["seconds_left"] > 1000
    for method, path in (("GET", f"{job}/result"), ("GET", f"{job}/sum"), ("DELETE", job)):
        assert user.http.request(method, path).status_code == 409
    assert user.get("/v1/jobs/quota")["open_jobs"] == 1
    assert [user.call("POST", f"{job}/cancel")["state"] for _ in range(2)] == ["cancelled"] * 2
    user.call("DELETE", job)
    assert user.http.get(job).status_code == 404 and user.get("/v1/jobs/quota")["stored_bytes"] == 0


def test_errors_fail_a_job_at_the_first_try_and_show_no_code(user, tmp_path):
    for trouble, status, code in (("refuse", 422, "impossible_evidence"), ("raise", 500, "internal_error")):
        job = user.submit("drill", trouble=trouble, journal=str(tmp_path / trouble))
        answer = user.http.get(f"{job}/result", headers=WAIT)
        assert (answer.status_code, answer.json()["code"]) == (status, code) and "secret" not in answer.text
        assert answer.json() == user.get(job)["error"]
        assert (tmp_path / trouble).read_text().count("\n") == 1


def test_a_deadline_fails_a_job_and_a_batch(user):
    with pytest.raises(Problem, match="deadline_passed"):
        user.call("POST", f"{DRILL}?deadline=0.2", ENDLESS, headers=WAIT)
    items = [{"analysis": "drill", "request": ENDLESS}] * 3
    batch = user.call("POST", "/v1/batches?deadline=0.2", {"items": items}, headers=WAIT)
    assert [item["error"]["code"] for item in user.get(f"/v1/jobs/{batch['id']}/result")["items"]] == [
        "deadline_passed"
    ] * 3


def test_an_idempotency_key_belongs_to_one_owner_and_one_request(drills, user):
    def send(api, **request):
        return api.call("POST", DRILL, request, headers={"Idempotency-Key": "k"})["id"]

    with ThreadPoolExecutor(4) as pool:
        (job,) = set(pool.map(lambda _: send(user, parts=1, steps=1), range(8)))
    rotated = drills.acting_as("reader", user.get(f"/v1/jobs/{job}")["owner"])
    assert send(rotated, steps=1, parts=1) == job != send(drills.acting_as("reader"), parts=1, steps=1)
    with pytest.raises(Problem, match="different request"):
        send(user, parts=2)


def test_jobs_are_listed_by_filter_and_page_to_their_owner_and_admins(drills, user):
    jobs = [user.submit("drill", trouble=trouble) for trouble in ("", "refuse", "", "", "")]
    ended = [user.call("GET", job, headers=WAIT) for job in reversed(jobs)]
    first = user.get("/v1/jobs", limit=3)
    second = user.get(first["next"])
    assert first["items"] + second["items"] == ended and second["next"] is None
    assert user.get("/v1/jobs", state="failed", analysis="drill")["items"] == [ended[3]]
    assert drills.get("/v1/jobs", owner=ended[0]["owner"])["items"] == ended
    stranger = drills.acting_as("writer")
    assert stranger.get("/v1/jobs")["items"] == stranger.get("/v1/jobs", owner=ended[0]["owner"])["items"] == []
    for method, suffix in (("GET", ""), ("GET", "/result"), ("GET", "/sum"), ("POST", "/cancel"), ("DELETE", "")):
        assert stranger.http.request(method, jobs[0] + suffix).status_code == 404


def test_a_short_job_passes_long_ones_that_hold_every_worker(user):
    long = [user.submit("drill", **ENDLESS) for _ in range(3)]
    user.until(long[1], lambda status: status["progress"] > 0)
    assert user.ask("drill", seed=1)["sums"] == sums(1)


def test_a_queued_job_keeps_its_version_even_if_the_model_is_archived(drills, user):
    blockers = [user.submit("drill", checkpoints=False, **ENDLESS) for _ in range(2)]
    user.until(blockers[1], lambda status: status["state"] == "running")
    job = user.submit("drill", model=(name := drills.push(graph("a"))), estimate=1000)
    drills.push(graph("a", "b"), name)
    drills.call("DELETE", f"/v1/models/{name}")
    user.call("POST", f"{blockers[0]}/cancel")
    assert (user.result(job)["variables"], user.result(job)["model"]["version"]) == (1, 1)


def test_a_bad_item_of_a_batch_fails_alone(user):
    requests = [{"seed": 1, "parts": 2}, {"model": "no\0such"}, {"sede": 1}, {"estimate": 1e9}, {"trouble": "refuse"}]
    items = [{"analysis": "drill", "request": request} for request in requests] + [{"analysis": "batch", "request": {}}]
    batch = user.call("POST", "/v1/batches", {"items": items}, headers=WAIT)
    assert (batch["state"], batch["progress"]) == ("succeeded", 1)
    assert batch["parts"] == {"total": 6, "ended": 6, "failed": 5}
    result = user.get(f"/v1/batches/{batch['id']}/result")
    assert BatchResultSchema().validate(result) == {}
    good, *bad = result["items"]
    assert good["result"]["sums"] == sums(1, 2) and user.get(good["result"]["next"])
    codes = ["not_found", "invalid_request", "too_large", "impossible_evidence", "invalid_request"]
    assert [item["error"]["code"] for item in bad] == codes
    failed = user.get(f"/v1/batches/{batch['id']}/items", state="failed", limit=3)
    assert [item["position"] for item in failed["items"] + user.get(failed["next"])["items"]] == [1, 2, 3, 4, 5]
    assert [job["id"] for job in user.get("/v1/jobs")["items"]] == [batch["id"]]
    assert user.call("POST", "/v1/batches", {"items": items[-1:]})["state"] == "succeeded"


def test_a_batch_has_one_progress_figure(user, tmp_path):
    items = [{"analysis": "drill", "request": {"steps": 2, "gate": gate}} for gate in ("", str(tmp_path / "never"))]
    batch = user.http.post("/v1/batches", json={"items": items}).headers["Location"]
    assert user.until(batch, lambda status: status["progress"] == pytest.approx(0.75))["state"] == "running"


def test_a_batch_over_models_by_prefix_tag_and_alias(drills, user):
    def variables(**models):
        batch = user.call("POST", "/v1/batches", {"analysis": "drill", "models": models}, headers=WAIT)
        return [(item["result"] or {}).get("variables") for item in user.get(batch["outputs"]["result"])["items"]]

    prefix = fresh_name()
    names = [drills.push(graph(*"abc"[:size]), f"{prefix}-{size}") for size in (1, 2, 3)]
    drills.call("PATCH", f"/v1/models/{names[1]}", {"tags": [prefix]})
    drills.call("PUT", f"/v1/models/{names[2]}/aliases/prod", {"version": 1})
    assert (variables(prefix=prefix), variables(tags=[prefix])) == ([1, 2, 3], [2])
    assert variables(prefix=prefix, ref="prod") == [None, None, 3]
    with pytest.raises(Problem, match="No model has"):
        variables(prefix=fresh_name())


def test_malformed_batches_and_schedules_are_refused(user):
    item = {"analysis": "drill", "request": {}}
    deep = '{"cron": "* * * * *", "analysis": "drill", "request": {"x": %s}}' % ("[" * 400 + "]" * 400)
    for path, body in [
        *(("batches", body) for body in ([], {}, {"items": []}, {"items": [1]}, {"items": [item] * 10_001})),
        ("batches", {"items": [item], "models": {}}),
        ("batches", {"analysis": "drill", "request": {"model": "x"}, "models": {}}),
        ("schedules", {"cron": "* * * * *"}),
        ("schedules", {"cron": "daily", **item}),
        ("schedules", {"cron": "* * * * *", "time_zone": "../etc", **item}),
        ("schedules", {"cron": "* * * * *", "analysis": "dril", "request": {}}),
        ("schedules", {"cron": "* * * * *", "analysis": "drill", "request": {"sede": 1}}),
    ]:
        assert user.http.post(f"/v1/{path}", json=body).status_code == 422, body
    assert user.http.post("/v1/schedules", content=deep).status_code == 422
    assert user.get("/v1/jobs")["items"] == user.get("/v1/schedules")["items"] == []


def test_a_schedule_follows_its_alias_and_shows_when_the_answer_changed(drills, user):
    name = fresh_name()
    for variables in ("a", "b", "ab"):
        drills.push(graph(*variables), name)
    drills.call("PUT", f"/v1/models/{name}/aliases/prod", {"version": 1})
    new = {"cron": "0 0 29 2 *", "time_zone": "Asia/Tokyo", "analysis": "drill", "request": {"model": f"{name}@prod"}}
    schedule = user.http.post("/v1/schedules", json=new).headers["Location"]
    assert user.get(schedule)["next_run"].endswith("-02-28T15:00:00.000Z")
    database = Database(Settings(home=drills.home, database_url=drills.settings.get("database_url", "")))
    with database.writing() as connection:
        connection.execute(update(schedules).where(schedules.c.id == user.get(schedule)["id"]).values(next_run=60))
    database.engine.dispose()
    user.until(schedule, lambda found: found["last_run"] and found["last_run"]["state"] == "succeeded")
    assert user.call("POST", f"{schedule}/pause")["paused"]
    for version in (2, 3):
        drills.call("PUT", f"/v1/models/{name}/aliases/prod", {"version": version})
        assert user.call("POST", f"{schedule}/run", headers=WAIT)["state"] == "succeeded"
    first = user.get(f"{schedule}/runs", limit=2)
    runs = first["items"] + user.get(first["next"])["items"]
    assert [(run["model"], run["trigger"], run["changed"]) for run in runs] == [
        (f"{name}@3", "request", True),
        (f"{name}@2", "request", False),
        (f"{name}@1", "cron", None),
    ]
    assert user.get(f"{schedule}/runs", changed=True)["items"] == runs[:1]
    assert [user.call("POST", f"{schedule}/resume")] == user.get("/v1/schedules")["items"]
    assert drills.acting_as("writer").http.post(f"{schedule}/pause").status_code == 404
    user.call("DELETE", schedule)
    assert user.get("/v1/schedules")["items"] == []


def test_stalled_downloads_hold_up_only_their_owner_and_only_until_it_hangs_up(drills, user):
    user.result(job := user.submit("drill"))
    with contextlib.ExitStack() as downloads:
        for _ in range(4):
            assert downloads.enter_context(user.http.stream("GET", f"{job}/endless")).is_success
        with pytest.raises(httpx.ReadTimeout):
            user.http.get(f"{job}/sum", timeout=0.3)
        assert user.get(job) and drills.ask("drill", estimate=0.1)
    assert user.get(f"{job}/sum")


def test_metrics_count_the_queue_the_runs_and_the_requests(drills, user):
    user.ask("drill")
    long = [user.submit("drill", **ENDLESS) for _ in range(3)]
    user.until(long[1], lambda status: status["state"] == "running")
    families = text_string_to_metric_families(user.http.get("/metrics").text)
    value = {(each.name, *sorted(each.labels.values())): each.value for family in families for each in family.samples}
    assert (value["sepset_queued_parts", "long"], value["sepset_running_parts", "long"]) == (1, 2)
    assert value["sepset_queue_age_seconds", "long"] > 0 == value["sepset_queue_age_seconds", "short"]
    assert value["sepset_job_seconds_count", "drill", "succeeded"] >= 1
    assert value["sepset_request_seconds_count", DRILL, "202", "POST"] >= 4
    assert httpx.get(f"{drills.url}/metrics", trust_env=False).status_code == 401


def test_the_log_ties_a_request_to_its_job_and_holds_no_token(drills, user):
    answer = user.http.post(DRILL, json={}, headers={"X-Request-Id": (request := fresh_name())})
    assert answer.headers["X-Request-Id"] == request

    def events():
        lines = (drills.home / "log").read_text().splitlines()
        found = [orjson.loads(line) for line in lines if answer.json()["id"] in line]
        return len(found) == 3 and {event["message"]: event.get("request") for event in found}

    assert eventually(events) == {"Job accepted": request, "Request": request, "Job succeeded": None}
    assert not any(token in (drills.home / "log").read_text() for token in (user.token, drills.token))
