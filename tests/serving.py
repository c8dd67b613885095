"""Start real `sepset` processes, on either set-up, and talk to them."""

import contextlib
import os
import re
import secrets
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import orjson
import psycopg
import redis
from sqlalchemy import make_url

from sepset.encoding import to_json

SEPSET = str(Path(sys.executable).with_name("sepset"))
TOKEN = "a-token-for-the-tests-0123456789"
POSTGRESQL_URL = os.environ.get("TEST_POSTGRESQL_URL", "postgresql://127.0.0.1/postgres")
REDIS_URL = os.environ.get("TEST_REDIS_URL", "redis://127.0.0.1:6379/0")
ENDED = ("succeeded", "failed", "cancelled")


class Problem(Exception):
    def __init__(self, body):
        super().__init__(body)
        self.body, self.code, self.status, self.detail = body, body["code"], body["status"], body["detail"]


class Api:
    """`home` and `settings` are those of the service, for tests that start more of it."""

    def __init__(self, url, token=TOKEN, home=None, settings=None):
        self.url, self.token, self.home, self.settings = url, token, home, settings
        self.http = httpx.Client(
            base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=300, trust_env=False
        )

    def call(self, method, path, body=None, **options):
        """Return the answer's JSON, or raise its problem."""
        if body is not None:
            options["content"] = to_json(body)
        return answer_of(self.http.request(method, path, **options))

    def get(self, path, **query):
        return self.call("GET", path, params=query or None)

    def push(self, document, name=None):
        """Store a document and return its name."""
        return self.call("POST", f"/v1/models/{name or fresh_name()}/versions", document)["name"]

    def upload(self, filename, content, to="models", name=None, **query):
        path = f"/v1/{to}/{name or fresh_name()}/versions"
        return self.call("POST", path, files={"file": (filename, content)}, params=query)["name"]

    def submit(self, analysis, /, **request):
        """Queue a job and return its path."""
        job = self.call("POST", f"/v1/analyses/{analysis}", request, headers={"Prefer": "respond-async"})
        return f"/v1/jobs/{job['id']}"

    def result(self, job):
        while (status := self.call("GET", job, headers={"Prefer": "wait=10"}))["state"] not in ENDED:
            time.sleep(0.01)
        if status["state"] == "failed":
            raise Problem(status["error"])
        return self.get(f"{job}/result")

    def until(self, job, reached):
        """Return the job once `reached(job)` holds."""
        return eventually(lambda: status if reached(status := self.get(job)) else None)

    def ask(self, analysis, /, **request):
        response = self.http.post(f"/v1/analyses/{analysis}", content=to_json(request))
        return self.result(response.headers["Location"]) if response.status_code == 202 else answer_of(response)

    def acting_as(self, role, name=None):
        issued = self.call("POST", "/v1/tokens", {"name": name or fresh_name(), "role": role})
        return Api(self.url, issued["token"])


def answer_of(response):
    if response.is_error:
        assert response.headers["Content-Type"] == "application/problem+json", response.text
        raise Problem(response.json())
    return orjson.loads(response.content) if response.content else None


def eventually(find, seconds=120):
    """Return the first true value that `find` gives. The limit only turns a hang into a failure."""
    give_up = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.03)
    return found


def fresh_name():
    return f"n{secrets.token_hex(6)}"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def missing_server():
    """Name the server that the shared set-up lacks, if there is one."""
    try:
        psycopg.connect(POSTGRESQL_URL, connect_timeout=3).close()
        redis.Redis.from_url(REDIS_URL, socket_connect_timeout=3).ping()
    except psycopg.OperationalError:
        return "PostgreSQL (TEST_POSTGRESQL_URL)"
    except redis.RedisError:
        return "Redis (TEST_REDIS_URL)"
    return None


@contextlib.contextmanager
def set_up(kind):
    """Yield the settings of a new, empty "sqlite" or "postgresql" set-up."""
    if kind == "sqlite":
        yield {}
        return
    name = f"sepset_test_{secrets.token_hex(6)}"
    with psycopg.connect(POSTGRESQL_URL, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} ENCODING 'UTF8' TEMPLATE template0")
        url = make_url(POSTGRESQL_URL).set(database=name).render_as_string(hide_password=False)
        try:
            yield {"database_url": url, "broker_url": REDIS_URL}
        finally:
            _forget_queue(url)
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def _forget_queue(database_url):
    """Delete the keys that one installation made in the shared Redis."""
    with contextlib.suppress(psycopg.errors.UndefinedTable), psycopg.connect(database_url) as database:
        for (installation,) in database.execute("SELECT id FROM installation"):
            with redis.Redis.from_url(REDIS_URL) as broker:
                for key in broker.scan_iter(f"sepset:{installation}:*", count=1000):
                    broker.delete(key)


def environment(home, **settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("SEPSET_")}
    return inherited | {f"SEPSET_{name.upper()}": str(value) for name, value in {"home": home, **settings}.items()}


@contextlib.contextmanager
def running(*arguments, home, program=(SEPSET,), **settings):
    """Run `sepset` in a process group of its own, which ends with the block. It logs to `home/log`."""
    with (Path(home) / "log").open("ab") as log:
        process = subprocess.Popen(
            [*program, *arguments],
            cwd=Path(__file__).parent.parent,
            env=environment(home, **settings),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            process_group=0,
        )
    try:
        yield process
    finally:
        process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(15)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextlib.contextmanager
def serving(home, *arguments, workers=2, port=None, program=(SEPSET,), **settings):
    port, settings = port or free_port(), {"admin_token": TOKEN} | settings
    arguments = ("serve", "--port", str(port), "--workers", str(workers), *arguments)
    with running(*arguments, home=home, program=program, **settings) as process:
        api = Api(f"http://127.0.0.1:{port}", settings["admin_token"] or TOKEN, home, settings)
        api.process = process
        with api.http:
            while not _is_ready(api):
                assert process.poll() is None, (Path(home) / "log").read_text()[-4000:]
                time.sleep(0.05)
            yield api


def started(home, role):
    """Return the ids of the processes that have had a role, such as "api-1", in order."""
    return list(map(int, re.findall(rf'"role":"{role}","pid":(\d+)', (Path(home) / "log").read_text())))


def _is_ready(api):
    try:
        return api.http.get("/readyz").is_success
    except httpx.TransportError:
        return False
