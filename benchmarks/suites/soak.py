"""Mixed jobs under random kills, compared with a calm run of the same jobs."""

import contextlib
import os
import random
import signal
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import httpx
import psutil
from sqlalchemy import func, select

from benchmarks.service import service
from benchmarks.timing import Row
from sepset.examples import shipped
from sepset.settings import Settings
from sepset.store.database import OUTAGES, Database
from sepset.store.tables.blobs import blobs
from sepset.store.tables.jobs import job_totals
from tests.service.jobs.private_servers import PrivatePostgresql, PrivateRedis
from tests.serving import Api, answer_of, running, serving

JOBS = int(os.environ.get("SOAK_JOBS", "2000"))
DISTINCT_JOBS = min(JOBS, 1000)
"""The calm run has only these, and the storm goes round them."""
LONG_EVERY = JOBS // 10
LEASE_SECONDS = 2
SECONDS_BETWEEN_FAULTS = 1.0


def requests(seeds: Iterable[int]) -> list[tuple[str, dict[str, Any]]]:
    def lattice(side: int) -> dict[str, Any]:
        return {"kind": "ising", "lattice": {"shape": [side, side], "boundary": "periodic"}, "coupling": 1.0}

    def request(seed: int) -> tuple[str, dict[str, Any]]:
        chance = random.Random(seed)
        names = [f"v{number}" for number in range(chance.randint(4, 10))]
        edges = [[a, b] for a in names for b in names if a < b and chance.random() < 0.4]
        graph = {"kind": "bayesian_network", "variables": names, "edges": edges}
        scan = {"temperatures": [2.0, 2.3, 2.6], "burn_in": 50, "seed": seed}
        if seed == 0:
            return "ising-sample", {"model": lattice(1024), "algorithm": "metropolis", "sweeps": 5000, **scan}
        return chance.choice(
            [
                ("independence", {"model": graph, "statements": ["v0 _||_ v1 | v2", "v0 _||_ v3"]}),
                ("enumeration", {"model": graph, "mode": "all"}),
                ("marginals", {"model": "sprinkler", "likelihoods": {"wet": {"yes": chance.random(), "no": 0.5}}}),
                ("sample", {"model": "sprinkler", "count": 200, "seed": seed}),
                ("ising-sample", {"model": lattice(16), "sweeps": 200, **scan}),
            ]
        )

    return list(map(request, seeds))


def _seed_of(number: int) -> int:
    """Seed 0 is the long job, which has checkpoints."""
    return 1 + number % (DISTINCT_JOBS - 1) if number % LONG_EVERY else 0


def embedded() -> Iterator[Row]:
    return _soak("sqlite", "embedded")


def postgresql() -> Iterator[Row]:
    return _soak("postgresql", "PostgreSQL and Redis")


@cache
def _calm_results() -> list[tuple[int, str]]:
    with service(workers=2) as api:
        calm = _results(api, range(DISTINCT_JOBS))
    assert all(status == 200 for status, _ in calm)
    return calm


def _soak(kind: str, name: str) -> Iterator[Row]:
    seeds = list(map(_seed_of, range(JOBS)))
    calm = [_calm_results()[seed] for seed in seeds]
    with contextlib.ExitStack() as stack:
        storm = _Storm(stack, kind)
        with storm.raging():
            results = _results(storm.api, seeds)
        with storm.database.reading() as connection:
            ends = connection.scalar(select(func.sum(job_totals.c.jobs)))
            stored = connection.scalar(select(func.count()).where(blobs.c.name == "result"))
    lost = sum(status != 200 for status, _ in results)
    different = sum(ours != theirs for ours, theirs in zip(results, calm, strict=True))
    faults = ", ".join(f"{count} {fault}" for fault, count in sorted(storm.faults.items()))
    yield Row(f"faults during {JOBS:,} jobs, {name}", storm.faults.total(), faults, unit="faults")
    yield Row("lost", lost, unit="jobs")
    yield Row("committed twice", max(ends, stored) - JOBS, unit="jobs")
    yield Row("different from the calm run", different, unit="jobs")
    assert (lost, different, ends, stored) == (0, 0, JOBS, JOBS), [text for code, text in results if code != 200]


def _results(api: Api, seeds: Sequence[int]) -> list[tuple[int, str]]:
    """Ask as a careful client would, which repeats whatever fails."""

    def insist(method: str, path: str, **options: Any) -> httpx.Response:
        while True:
            with contextlib.suppress(httpx.TransportError):
                answer = api.http.request(method, path, **options)
                if answer.status_code not in (429, 503) and not (answer.status_code == 409 and "poll" in answer.text):
                    return answer
            time.sleep(0.1)

    def submit(number: int, analysis: str, request: dict[str, Any]) -> str:
        headers = {"Prefer": "respond-async", "Idempotency-Key": str(number)}
        job: str = answer_of(insist("POST", f"/v1/analyses/{analysis}", json=request, headers=headers))["id"]
        return job

    def fetch(job: str) -> tuple[int, str]:
        answer = insist("GET", f"/v1/jobs/{job}/result", headers={"Prefer": "wait=10"})
        return answer.status_code, answer.text.replace(job, "")

    insist("POST", "/v1/models/sprinkler/versions", json=shipped()["sprinkler"]["document"])
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(fetch, list(pool.map(submit, range(len(seeds)), *zip(*requests(seeds), strict=True)))))


class _Storm:
    def __init__(self, stack: contextlib.ExitStack, kind: str) -> None:
        self._stack, self._chance, self.faults = stack, random.Random(1), Counter[str]()
        self._home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self._servers, urls = {}, {}
        if kind == "postgresql":
            self._home.chmod(0o777)
            postgresql, redis = stack.enter_context(PrivatePostgresql(self._home)), stack.enter_context(PrivateRedis())
            self._servers = {"PostgreSQL crashes": postgresql, "Redis kills": redis}
            urls = {"database_url": postgresql.url, "broker_url": redis.url}
        self._settings = urls | {"lease_seconds": LEASE_SECONDS, "threads": 1}
        self.api = stack.enter_context(serving(self._home, workers=1, **self._settings))
        self._group = self._start_group()
        self.database = Database(Settings(home=self._home, **urls))
        stack.callback(self.database.engine.dispose)

    @contextlib.contextmanager
    def raging(self) -> Iterator[None]:
        def rage() -> None:
            while not over.wait(self._chance.expovariate(1 / SECONDS_BETWEEN_FAULTS)):
                with contextlib.suppress(psutil.NoSuchProcess, IndexError, *OUTAGES):
                    self.faults[self._strike()] += 1

        over = threading.Event()
        with ThreadPoolExecutor(1) as pool:
            raged = pool.submit(rage)
            try:
                yield
            finally:
                over.set()
                raged.result()

    def _start_group(self) -> Any:
        return self._stack.enter_context(running("worker", "--workers", "2", home=self._home, **self._settings))

    def _strike(self) -> str:
        weights = {"kills": 12, "SIGTERMs": 2, "freezes": 1, "kills of a whole group": 1} | dict.fromkeys(
            self._servers, 2
        )
        (fault,) = self._chance.choices(list(weights), list(weights.values()))
        if fault in self._servers:
            self._servers[fault].stop()
            self._servers[fault].start()
        elif fault == "kills of a whole group":
            os.killpg(self._group.pid, signal.SIGKILL)
            self._group.wait()
            self._group = self._start_group()
        elif fault == "freezes":
            victim = self._chance.choice(psutil.Process(self._group.pid).children())
            victim.suspend()
            time.sleep(1.5 * LEASE_SECONDS)
            victim.resume()
        else:
            # Any process of the API, any worker or any sweeper.
            parents = map(psutil.Process, (self.api.process.pid, self._group.pid))
            victim = self._chance.choice([child for parent in parents for child in parent.children(recursive=True)])
            victim.send_signal(signal.SIGKILL if fault == "kills" else signal.SIGTERM)
        return fault


RACES = [embedded, postgresql]
