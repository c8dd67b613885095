"""What each release stored opens whole in this one. Only the command and HTTP are used, so no refactoring matters."""

import base64
import io
import json
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from tests.conftest import available
from tests.releases.make import SETTINGS, record
from tests.serving import Api, Problem, eventually, running, serving

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/answers.json"))


def assert_holds(found, expected, where, tolerance=0):
    """Later releases may add fields to an answer, but not to a model's document."""
    if isinstance(expected, dict):
        assert expected.keys() <= found.keys(), where
        for key, value in expected.items():
            if key == "document" and not tolerance:
                assert found[key] == value, where
            assert_holds(found[key], value, f"{where} {key}", tolerance)
    elif isinstance(expected, list):
        assert len(found) == len(expected), where
        for index, value in enumerate(expected):
            assert_holds(found[index], value, f"{where} {index}", tolerance)
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, rel=tolerance, abs=0), where
    else:
        assert found == expected, where


def comparable(answer):
    """A PNG is compressed anew for each request, to bytes that depend on zlib."""
    if answer.get("type") != "image/png":
        return answer
    image = Image.open(io.BytesIO(base64.b64decode(answer["base64"])))
    return {"status": answer["status"], "size": image.size, "pixels": image.convert("RGB").tobytes()}


def check_repository(admin, answers):
    for path, expected in answers["stored"].items():
        assert_holds(comparable(record(admin.http.get(path))), comparable(expected), path)
    for each in answers["computed"]:
        assert_holds(admin.ask(each["analysis"], **each["request"]), each["answer"], each["request"], 1e-9)
    with pytest.raises(Problem) as refused:
        Api(admin.url, answers["tokens"]["revoked"]).get("/v1/models")
    assert refused.value.status == 401


def check_results_say_whether_they_passed(admin):
    fields = {"check": "passed", "data-check": "consistent"}
    jobs = admin.get("/v1/jobs?state=succeeded&limit=100")["items"]
    judged = [job for job in jobs if job["analysis"] in (*fields, "independence")]
    assert any(not job["schedule"] for job in judged)
    for job in judged:
        response = admin.http.get(job["outputs"]["result"])
        if job["analysis"] in fields:
            expected = response.json()[fields[job["analysis"]]]
        else:
            expected = all(each["independent"] for each in response.json()["results"])
        assert json.loads(response.headers["Sepset-Passed"]) is expected


def check_work_goes_on(writer, answers):
    assert_holds(writer.result(answers["queued_job"]), answers["pending_answer"], "the queued job", 1e-9)
    first_run = eventually(lambda: writer.get(f"{answers['overdue_schedule']}/runs")["items"])[-1]
    assert_holds(writer.result(f"/v1/jobs/{first_run['job']}"), answers["pending_answer"], "the schedule", 1e-9)

    document = writer.get("/v1/models/weather/versions/latest")["document"]
    assert writer.call("POST", "/v1/models/weather/versions", document)["version"] == 2
    assert writer.call("POST", "/v1/models/new/versions", document)["version"] == 1
    breaking = {"kind": "bayesian_network", "variables": ["cloudy", "rain", "wet"], "edges": [["cloudy", "wet"]]}
    with pytest.raises(Problem, match="contract_broken"):
        writer.push(breaking, "weather")


@pytest.mark.parametrize(("source", "kind"), [("home", "sqlite"), ("backup", "sqlite"), ("backup", "postgresql")])
@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_what_a_release_stored_is_whole(release, source, kind, tmp_path):
    answers = json.loads((release / "answers.json").read_text())
    with available(kind) as servers:
        settings = SETTINGS | servers
        with zipfile.ZipFile(release / "home.zip") as home:
            admin_token = home.read("admin-token").decode().strip()
            if source == "home":
                home.extractall(tmp_path)
        if source == "backup":
            settings["admin_token"] = admin_token
            with running("restore", release / "sepset.backup", home=tmp_path, **settings) as restore:
                assert restore.wait() == 0, (tmp_path / "log").read_text()

        # With no worker yet, the job stays queued and the schedule overdue, as they were when they were recorded.
        with serving(tmp_path, workers=0, **settings) as service:
            check_repository(Api(service.url, admin_token), answers)
            check_results_say_whether_they_passed(Api(service.url, admin_token))
            with running("worker", "--workers", "1", home=tmp_path, **settings):
                check_work_goes_on(Api(service.url, answers["tokens"]["writer"]), answers)


def test_the_first_release_is_among_them():
    assert "0.1.0" in [folder.name for folder in RELEASES]
