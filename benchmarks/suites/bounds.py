"""What heavy requests take from the service and from other owners, and what a second API process adds."""

import contextlib
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import psutil

from benchmarks.load import Wire, latencies
from benchmarks.timing import Row
from sepset.encoding import to_json
from tests.serving import Api, serving, started

OWNERS, CONNECTIONS_EACH, SECONDS = 6, 3, 4
SMALL = to_json({"model": "sprinkler", "statements": ["rain _||_ sprinkler | cloudy"]})


def _ask_small(wire: Wire) -> bytes:
    return wire.send("POST", "/v1/analyses/independence", SMALL)


@contextlib.contextmanager
def _api(processes: int) -> Iterator[Api]:
    with (
        tempfile.TemporaryDirectory() as home,
        serving(home, "--examples", "--api-processes", str(processes), workers=0) as api,
    ):
        yield api


def _seconds_per_answer(processes: int) -> float:
    with _api(processes) as api, ThreadPoolExecutor(OWNERS) as pool:
        tokens = [api.acting_as("reader").token for _ in range(OWNERS)]
        answers = pool.map(lambda token: latencies(api.url, token, _ask_small, SECONDS, CONNECTIONS_EACH), tokens)
        return SECONDS / sum(map(len, answers))


def two_processes() -> Iterator[Row]:
    """The client runs on the same cores."""
    one, two = _seconds_per_answer(1), _seconds_per_answer(2)
    yield Row(f"a small question, {OWNERS * CONNECTIONS_EACH} at once, two API processes", two, "one process", one)


def _plate(size: int) -> dict[str, Any]:
    return {
        "kind": "bayesian_network",
        "variables": [{"name": name, "states": ["0", "1"]} for name in ("bias", "toss")],
        "tables": [
            {"variable": "bias", "probabilities": [0.5, 0.5]},
            {"variable": "toss", "parents": ["bias"], "probabilities": [0.9, 0.1, 0.2, 0.8]},
        ],
        "plates": [{"name": "N", "size": size, "variables": ["toss"]}],
    }


def _export(api: Api, document: dict[str, Any], format: str) -> Any:
    with api.http.stream("GET", f"/v1/models/{api.push(document)}/versions/1/export?format={format}") as answer:
        sum(map(len, answer.iter_raw()))
    return answer


def _post(api: Api, analysis: str, **request: Any) -> Any:
    return api.http.post(f"/v1/analyses/{analysis}", content=to_json(request))


_PARENTS = [f"p{number}" for number in range(6000)]
_FAMILY = {"kind": "bayesian_network", "variables": [*_PARENTS, "c"], "edges": [[name, "c"] for name in _PARENTS]}


@cache
def _cases() -> bytes:
    return b'{"model":"sprinkler","cases":[%s{}]}' % (b"{}," * 22_000_000)


HEAVY: dict[str, Callable[[Api], Any]] = {
    "a 1500² lattice as UAI": lambda api: _export(api, {"kind": "ising", "lattice": {"shape": [1500, 1500]}}, "uai"),
    "a plate of 500,000 as BIF": lambda api: _export(api, _plate(500_000), "bif"),
    "`conversion` of 6,000 parents": lambda api: _post(api, "conversion", model=_FAMILY, to="markov_network"),
    "64 MiB of `{}` as cases": lambda api: api.http.post("/v1/analyses/marginals", content=_cases()),
    "a dry run on a plate of 5 million": lambda api: _post(
        api, "independence?dry_run=true", model=_plate(4_999_999), statements=["toss[1] _||_ toss[2] | bias"]
    ),
}


def _memory(processes: list[psutil.Process]) -> int:
    total = 0
    for process in processes:
        with contextlib.suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def heavy_requests() -> Iterator[Row]:
    _cases()  # making it holds this process's lock, which would look like a wait
    with _api(1) as api, ThreadPoolExecutor(1) as pool:
        other = Wire(api.url, api.acting_as("reader").token)
        server, forker = (psutil.Process(started(api.home, role)[-1]) for role in ("api-1", "forker"))
        for name, request in HEAVY.items():
            began_with = defaultdict(lambda: _memory([forker]), {each: _memory([each]) for each in forker.children()})
            before, answer = _memory([server]), pool.submit(request, api)
            own, helper, longest = 0, 0, 0.0
            while not answer.done():
                start = time.perf_counter()
                _ask_small(other)
                longest, own = max(longest, time.perf_counter() - start), max(own, _memory([server]) - before)
                helper = max([helper, *(_memory([each]) - began_with[each] for each in forker.children())])
                time.sleep(0.01)
            name = f"{name} ({answer.result().status_code})"
            yield Row(f"{name}: the API's growth", own / 2**20, f"its helper's, {helper >> 20} MiB", unit="MiB")
            yield Row(f"{name}: another owner's longest wait", longest)


RACES = [two_processes, heavy_requests]
