"""Verdicts wherever there is a state, and schedules that are named, edited and shared."""

from tests.service.api.test_privacy import CHAIN, CONTRACT, SHORTCUT, named, private_model, share
from tests.serving import fresh_name


def scheduled(owner, model=None, **schedule):
    work = {"analysis": "check", "request": {"model": model, "contract": CONTRACT}} if model else {}
    return "/v1/schedules/" + owner.call("POST", "/v1/schedules", {"cron": "@yearly", **work, **schedule})["id"]


def run(client, schedule):
    client.call("POST", f"{schedule}/run", headers={"Prefer": "wait=50"})
    return client.get(schedule)["last_run"]


def test_a_check_that_does_not_pass_shows_everywhere(api):
    owner, name = api.acting_as("writer"), fresh_name()
    schedule = scheduled(owner, owner.push(SHORTCUT, name), name=name)
    last = run(owner, schedule)
    assert (last["state"], last["passed"]) == ("succeeded", False)
    assert [job["id"] for job in owner.get("/v1/jobs", passed=False)["items"]] == [last["job"]]
    gauge = f'sepset_schedule_alarm{{name="{name}",owner="{named(owner)}",schedule="{schedule[-32:]}"}}'
    metrics = owner.http.get("/metrics").text
    assert f"{gauge} 1.0" in metrics and 'sepset_verdicts_total{analysis="check",passed="false"}' in metrics
    owner.push(CHAIN, name)
    assert run(owner, schedule)["passed"] is True
    assert f"{gauge} 0.0" in owner.http.get("/metrics").text

    items = [{"analysis": "check", "request": {"model": f"{name}@{n}", "contract": CONTRACT}} for n in (1, 2)]
    batch = f"/v1/jobs/{owner.call('POST', '/v1/batches', {'items': items})['id']}"
    assert [item["passed"] for item in owner.result(batch)["items"]] == [False, True]
    assert owner.get(batch)["passed"] is False


def test_rounding_is_no_change_and_an_error_is_an_alarm(embedded_api):
    def coin(heads):
        table = {"variable": "A", "probabilities": [heads, 1 - heads]}
        return {"kind": "bayesian_network", "variables": [{"name": "A", "states": ["h", "t"]}], "tables": [table]}

    name = embedded_api.push(coin(0.3))
    schedule, changes = scheduled(embedded_api, analysis="marginals", request={"model": name}), []
    for heads in (0.3, 0.3 + 1e-14, 0.300001):
        embedded_api.push(coin(heads), name)
        changes.append(run(embedded_api, schedule)["changed"])
    assert changes == [None, False, True]
    embedded_api.push(CHAIN, name)  # which has no tables
    assert run(embedded_api, schedule)["state"] == "failed"
    assert [each["state"] for each in embedded_api.get(f"{schedule}/runs", passed=False)["items"]] == ["failed"]


def test_a_schedule_is_found_by_name_and_keeps_its_history_when_edited(api):
    owner, other = api.acting_as("reader"), api.acting_as("reader")
    good, bad, name = api.push(CHAIN), api.push(SHORTCUT), fresh_name()
    path = f"/v1/schedules/{name}"
    scheduled(owner, good, name=name)
    scheduled(other, good, name=name)
    assert api.http.get(path).status_code == 409
    assert owner.http.patch(scheduled(owner, good), json={"name": name}).status_code == 409
    assert run(owner, path)["passed"] is True
    for fault in ({"cron": "x"}, {"request": {}}, {"name": "0" * 32}, {"analysis": "check", "request": {}}):
        assert owner.http.patch(path, json=fault).status_code == 422
    work = {"analysis": "check", "request": {"model": bad, "contract": CONTRACT}}
    edited = owner.call("PATCH", path, {"cron": "0 3 29 2 *", **work})
    assert "-02-29T03:00" in edited["next_run"] and edited == owner.get(path)
    run(owner, path)
    assert [each["passed"] for each in owner.get(f"{path}/runs")["items"]] == [False, True]
    owner.call("POST", f"{path}/pause")
    assert owner.call("PATCH", path, {"cron": "@daily"})["paused"]


def test_sharing_a_schedule_shares_nothing_that_it_reads(api):
    owner, reader, writer = (api.acting_as("writer") for _ in range(3))
    prefix = fresh_name()
    owner.push(CHAIN, f"{prefix}-open")
    schedule = scheduled(owner, batch={"analysis": "factorization", "request": {}, "models": {"prefix": prefix}})
    share(owner, schedule, [named(reader)], [named(writer)])
    job = f"/v1/jobs/{run(writer, schedule)['job']}"
    assert len(reader.result(job)["items"]) == 1
    assert [each["owner"] for each in reader.get("/v1/schedules")["items"]] == [named(owner)]
    work = {"analysis": "factorization", "request": {"model": f"{prefix}-open"}}
    refused = [reader.http.post(f"{schedule}/pause"), reader.http.delete(job), writer.http.delete(schedule)]
    assert {each.status_code for each in [*refused, writer.http.patch(schedule, json=work)]} == {403}

    private_model(owner, f"{prefix}-private")
    job = f"/v1/jobs/{run(owner, schedule)['job']}"
    assert len(owner.result(job)["items"]) == 2
    assert {reader.http.get(path).status_code for path in (schedule, f"{schedule}/runs", f"{job}/result")} == {404}
    share(owner, f"/v1/models/{prefix}-private", [named(reader)])
    assert len(reader.result(job)["items"]) == 2


def test_a_schedule_has_no_more_access_than_the_token_that_made_it(embedded_api):
    name, prefix = fresh_name(), fresh_name()
    as_admin, as_reader = embedded_api.acting_as("admin", name), embedded_api.acting_as("reader", name)
    embedded_api.push(CHAIN, f"{prefix}-open")
    private_model(embedded_api, f"{prefix}-private")
    batch = {"analysis": "factorization", "request": {}, "models": {"prefix": prefix}}
    for client, count in ((as_admin, 2), (as_reader, 1)):
        items = client.result(f"/v1/jobs/{run(client, scheduled(client, batch=batch))['job']}")["items"]
        assert [item["state"] for item in items] == ["succeeded"] * count


def test_a_shared_batch_does_not_tell_of_a_private_model_by_an_items_error(api):
    owner, reader, prefix = api.acting_as("writer"), api.acting_as("reader"), fresh_name()
    owner.push(CHAIN, f"{prefix}-open")
    private_model(owner, f"{prefix}-private")
    batch = {"analysis": "factorization", "request": {}, "models": {"prefix": prefix, "ref": "prod"}}
    share(owner, schedule := scheduled(owner, batch=batch), [named(reader)])
    job = f"/v1/jobs/{run(owner, schedule)['job']}"
    assert f"{prefix}-private" in owner.result(job)["items"][1]["error"]["detail"]
    assert reader.http.get(f"{job}/result").status_code == 404


def test_taking_a_purged_name_does_not_open_the_runs_that_read_the_private_model(api):
    owner, insider, outsider = (api.acting_as("writer") for _ in range(3))
    name = private_model(owner)
    share(owner, f"/v1/models/{name}", [named(insider)])
    share(owner, schedule := scheduled(owner, analysis="factorization", request={"model": name}), ["*"])
    result = f"/v1/jobs/{run(owner, schedule)['job']}/result"
    assert owner.http.delete(f"/v1/models/{name}").is_success and api.http.post(f"/v1/models/{name}/purge").is_success
    outsider.push(SHORTCUT, name)
    assert [each.http.get(result).status_code for each in (owner, insider, outsider)] == [200, 200, 404]
    assert [each["name"] for each in api.get("/v1/models", prefix=name)["items"]] == [name]
