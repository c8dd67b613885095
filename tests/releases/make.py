"""Have a release fill a home and back it up, and record what it answers. See README.md beside this file."""

import base64
import contextlib
import json
import random
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from tests.serving import Api, environment, running, serving

SETTINGS = {"admin_token": "", "retention_seconds": 1000 * 365 * 86_400}
"""The admin token is the one in the home, and no job expires."""


def binary(*names):
    return [{"name": name, "states": ["no", "yes"]} for name in names]


def weather(rain):
    return {
        "kind": "bayesian_network",
        "variables": binary("cloudy", "rain", "wet"),
        "tables": [
            {"variable": "cloudy", "probabilities": [0.333, 0.666]},
            {"variable": "rain", "parents": ["cloudy"], "probabilities": [[0.9, 0.1], [1 - rain, rain]]},
            {"variable": "wet", "parents": ["rain"], "probabilities": [[0.8, 0.2], [0.05, 0.95]]},
        ],
    }


def glass(distribution, shape, boundary):
    # Without a field, couplings that differ by a gauge would give the same answers.
    coupling = {"random": distribution, "seed": 7}
    lattice = {"shape": shape, "boundary": boundary}
    return {"kind": "ising", "lattice": lattice, "coupling": coupling, "field": 0.3, "temperature": 2}


FACTORS = [{"name": "f", "variables": ["a", "b"], "values": [2, 1, 0, 3]}, {"variables": ["b"], "values": [1, 0.1]}]
MODELS = {
    "weather": weather(0.7),
    "plated": {
        "kind": "bayesian_network",
        "variables": [{"name": "θ", "latent": True, "label": "편향", "position": [1, 2]}, "toss", "x", "y"],
        "edges": [["θ", "toss"], ["x", "y"]],
        "bidirected": [["x", "y"]],
        "plates": [{"name": "N", "size": 3, "variables": ["toss"]}],
    },
    "markov": {"kind": "markov_network", "variables": binary("a", "b"), "factors": FACTORS},
    "factors": {"kind": "factor_graph", "variables": binary("a", "b", "c"), "factors": FACTORS},
    "spins": {"kind": "ising", "variables": ["a", "b"], "couplings": [["a", "b", -1.5]], "fields": {"a": 0.5}},
    "lattice": {"kind": "ising", "lattice": {"shape": [8, 8]}, "coupling": [1, 0.5]},
    "glass": glass("bimodal", [4, 4], "periodic"),
    "gaussian-glass": glass("gaussian", [2, 3, 3], "open"),
}
SAMPLING = {"model": "lattice", "temperatures": [3], "sweeps": 100, "seed": 1}
FINISHED = [
    ("ising-sample", SAMPLING | {"downloads": ["series", "configurations", "image"]}),
    ("enumeration", {"model": "plated"}),
    ("sample", {"model": "weather@prod", "count": 20, "seed": 1, "format": "csv"}),
    ("data-check", {"model": "weather", "dataset": "days", "seed": 1}),
    ("marginals", {"model": "markov", "evidence": {"a": "yes", "b": "no"}}),  # fails, as the evidence is impossible
]
# These are computed again by every later release, so each is exact, and names the field that holds its answer.
QUESTIONS = [
    *(("marginals", {"model": name}, "marginals") for name in MODELS if name not in ("plated", "lattice")),
    ("marginals", {"model": "weather@prod"}, "marginals"),
    ("fit", {"model": "weather", "dataset": "days"}, "document"),
    ("dependence", {"dataset": "days", "statements": ["pressure _||_ humidity"]}, "results"),
]
PENDING = {"model": "weather@prod", "evidence": {"wet": "yes"}}


def days():
    draw = random.Random(1)
    lines = ["cloudy,rain,wet,pressure,humidity,città"]
    for day in range(60):
        states = ",".join(draw.choice(["no", "yes"]) for _ in range(3))
        humidity = f"{draw.random():.3f}" if day % 10 else ""
        lines.append(f"{states},{draw.gauss(1000, 9):.2f},{humidity},{draw.choice(['Zürich', '서울'])}")
    return "\n".join(lines).encode()


def fill_repository(admin):
    """Return the tokens' secrets, and the paths that show the rest."""
    writer = admin.call("POST", "/v1/tokens", {"name": "planner", "role": "writer"})
    revoked = admin.call("POST", "/v1/tokens", {"name": "gone", "role": "reader"})
    admin.call("DELETE", f"/v1/tokens/{revoked['id']}")
    admin.push(weather(0.6), "weather")
    for name, document in MODELS.items():
        admin.push(document, name)
    admin.call("PUT", "/v1/models/weather/aliases/prod", {"version": 1}, params={"message": "Geprüft"})
    admin.call("PATCH", "/v1/models/weather", {"description": "Rain ☂", "tags": ["garden"]})
    admin.call("PUT", "/v1/models/weather/contracts/planner", {"independent": ["cloudy _||_ wet | rain"]})
    admin.call("DELETE", f"/v1/models/{admin.push(MODELS['spins'], 'archived')}")
    admin.upload("days.csv", days(), to="datasets", name="days")
    paths = [f"/v1/models/{name}/versions/latest" for name in MODELS]
    paths += [f"/v1/models/weather/{part}" for part in ("versions", "versions/1", "aliases/prod", "contracts/planner")]
    paths += [f"/v1/models?{query}" for query in ("archived=false", "archived=true", "tag=garden", "variable=rain")]
    paths += ["/v1/models/weather/aliases/prod/history", "/v1/datasets/days/versions/1", "/v1/tokens", "/v1/audit"]
    return {"writer": writer["token"], "revoked": revoked["token"]}, paths


def finish_jobs(writer):
    """Return the paths that show the jobs, their results and their outputs."""
    jobs = [writer.submit(analysis, **request) for analysis, request in FINISHED]
    items = [{"analysis": "marginals", "request": {"model": name}} for name in ("factors", "plated")]
    batch = writer.call("POST", "/v1/batches", {"items": items})["id"]
    schedule = create_schedule(writer, "30 2 29 2 *")
    writer.call("POST", f"{schedule}/pause")
    run = writer.call("POST", f"{schedule}/run")["id"]
    paths = [f"/v1/batches/{batch}/items", f"/v1/batches/{batch}/result", schedule, f"{schedule}/runs"]
    for job in [*jobs, f"/v1/jobs/{batch}", f"/v1/jobs/{run}"]:
        ended = writer.until(job, lambda status: status["finished"])
        paths += [job, f"{job}/result", *ended["outputs"].values()]
    return [path for path in dict.fromkeys(paths) if not path.endswith("/plot")]  # a plot is drawn anew


def create_schedule(writer, cron):
    schedule = {"cron": cron, "time_zone": "Europe/Paris", "analysis": "marginals", "request": PENDING}
    return f"/v1/schedules/{writer.call('POST', '/v1/schedules', schedule)['id']}"


def record(response):
    if response.headers["Content-Type"] in ("application/json", "application/problem+json"):
        return {"status": response.status_code, "json": response.json()}
    content = base64.b64encode(response.content).decode()
    return {"status": response.status_code, "type": response.headers["Content-Type"], "base64": content}


def pack(home, target):
    # The host's name is in the broker's messages, which only wake workers, and in the free pages of both files.
    for name, script in {"broker.sqlite": "DELETE FROM messages; VACUUM", "sepset.sqlite": "VACUUM"}.items():
        with contextlib.closing(sqlite3.connect(home / name)) as database:
            database.executescript(script)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("admin-token", "broker.sqlite", "sepset.sqlite"):
            archive.write(home / name, name)


def make(program, folder, home):
    with serving(home, workers=0, program=[program], **SETTINGS) as service:
        admin = Api(service.url, (home / "admin-token").read_text().strip())
        tokens, paths = fill_repository(admin)
        writer = Api(service.url, tokens["writer"])
        with running("worker", "--workers", "1", home=home, program=[program], **SETTINGS):
            paths += finish_jobs(writer)
        queued, overdue = writer.submit("marginals", **PENDING), create_schedule(writer, "* * * * *")
        answers = {
            "tokens": tokens,
            "stored": {path: record(admin.http.get(path)) for path in [*paths, queued, overdue, "/v1/jobs"]},
            "computed": [
                {"analysis": analysis, "request": request, "answer": {field: admin.ask(analysis, **request)[field]}}
                for analysis, request, field in QUESTIONS
            ],
            "queued_job": queued,
            "overdue_schedule": overdue,
        }
    pack(home, folder / "home.zip")
    subprocess.run([program, "backup", folder / "sepset.backup"], env=environment(home), check=True)
    with serving(home, workers=1, program=[program], **SETTINGS) as service:
        answers["pending_answer"] = {"marginals": Api(service.url, tokens["writer"]).result(queued)["marginals"]}
    (folder / "answers.json").write_text(json.dumps(answers, indent=1) + "\n")


if __name__ == "__main__":
    release, program = sys.argv[1:]
    folder = Path(__file__).with_name(release)
    folder.mkdir()
    with tempfile.TemporaryDirectory() as home:
        make(program, folder, Path(home))
