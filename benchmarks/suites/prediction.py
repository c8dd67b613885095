"""Scoring a table of cases beside the fastest of pyAgrum's three exact engines, both on one thread.

A fifth of the cells are missing. Sepset's time runs from the request to the last byte of the CSV, and includes each
row's log evidence and the scores. pyAgrum's is that of the posteriors alone, in process, on the first rows, scaled up.
"""

import io
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow.csv as arrow_csv

from benchmarks.networks import network
from benchmarks.service import peak_memory, service
from benchmarks.suites.inference import as_pyagrum, with_mean
from benchmarks.timing import Row
from sepset_core.arrays import Floats
from sepset_core.costs import Cost
from sepset_core.datasets import Column, Dataset
from sepset_core.datasets.writing import parquet_pieces
from sepset_core.inference import planning_within
from sepset_core.inference.evidence import Case
from sepset_core.inference.planner import QUICK_SEARCH
from sepset_core.inference.sampling import SamplesQuestion
from sepset_core.models import Model

SMALL = ("asia", "alarm", "hepar2", "win95pts", "hailfinder", "pathfinder")
LARGE = ("andes", "pigs", "water", "mildew", "barley", "diabetes", "munin")
ROWS, MANY_ROWS = 50_000, 10_000_000
_PEER_SECONDS, _FEWEST_PEER_ROWS = 0.25, 5


def through_http() -> Iterator[Row]:
    def race(api: Any, name: str) -> Row:
        model, target, data = network(name), _target(name), _cases(network(name), ROWS)
        request = _stored(api, model, target, data)
        start = time.perf_counter()
        job = api.submit("predict", **request)
        api.result(job)
        text = api.http.get(f"{job}/csv").raise_for_status().content
        ours, table = time.perf_counter() - start, arrow_csv.read_csv(io.BytesIO(text))
        assert table.num_rows == ROWS
        engine, seconds = _fastest_peer(model, target, data, np.column_stack(table.columns[1:-1]))
        return Row(f"{name}, {ROWS:,} rows", ours, f"pyAgrum's {engine}, scaled up", seconds * ROWS)

    with service() as api:
        yield from with_mean((race(api, name) for name in (*SMALL, *LARGE)), "scoring")


def ten_million_rows() -> Iterator[Row]:
    """The dataset is 100,000 cases of alarm, repeated. The peak is that of the process that grows largest."""
    model, some = network("alarm"), _cases(network("alarm"), 100_000)
    data = Dataset([Column(each.name, np.resize(each.values, MANY_ROWS), each.levels) for each in some.columns])
    with service() as api:
        request = _stored(api, model, _target("alarm"), data)
        with peak_memory() as memory:
            start = time.perf_counter()
            job = api.submit("predict", **request)
            assert api.result(job)["rows"] == MANY_ROWS
            with api.http.stream("GET", f"{job}/csv") as response:
                assert sum(chunk.count(b"\n") for chunk in response.iter_bytes()) == MANY_ROWS + 1
            seconds = time.perf_counter() - start
    peaks = [most for _, most in memory.values()]
    yield Row(f"alarm, {MANY_ROWS:,} rows, scored and downloaded", seconds)
    yield Row("peak memory of one process", max(peaks) / 2**20, "the packed data", data.nbytes / 2**20, "MiB")


def _target(name: str) -> int:
    """The variable in the middle of a topological order."""
    order = network(name).graph.order
    return int(order[len(order) // 2])


def _cases(model: Model, count: int) -> Dataset:
    variables, random = model.variables, np.random.default_rng(0)
    question = SamplesQuestion(*planning_within(model, 4 << 30), Case({}), count)
    drawn = question.draw(question.forecast(QUICK_SEARCH, Cost()), np.arange(len(variables), dtype=np.int32), seed=1)
    columns = []
    for name, states, codes in zip(variables.names, variables.states, drawn.T, strict=True):
        columns.append(Column(name, np.where(random.random(count) < 0.2, np.uint8(len(states)), codes), states))
    return Dataset(columns)


def _stored(api: Any, model: Model, target: int, data: Dataset) -> dict[str, Any]:
    dataset = api.upload("cases.parquet", b"".join(parquet_pieces([data])), "datasets")
    return {"model": api.push(model.document()), "dataset": dataset, "variables": [model.variables.names[target]]}


def _fastest_peer(model: Model, target: int, data: Dataset, found: Floats) -> tuple[str, float]:
    """Return the best engine's name, and its seconds for a row. Each of its posteriors is held to those `found`."""
    import pyagrum

    times, name = {}, model.variables.names[target]
    for kind in (pyagrum.VariableElimination, pyagrum.LazyPropagation, pyagrum.ShaferShenoyInference):
        engine, spent, row = kind(as_pyagrum(model)), 0.0, 0
        engine.setNumberOfThreads(1)
        engine.addTarget(name)
        while spent < _PEER_SECONDS or row < _FEWEST_PEER_ROWS:
            cells = [(each, int(each.values[row])) for each in data.columns if each.name != name]
            evidence = {column.name: state for column, state in cells if state < column.size}
            start = time.perf_counter()
            engine.setEvidence(evidence)
            posterior = engine.posterior(name)
            spent += time.perf_counter() - start
            np.testing.assert_allclose(found[row], posterior.toarray(), atol=1e-9)
            row += 1
        times[kind.__name__] = spent / row
    return min(times.items(), key=lambda each: each[1])


RACES = [through_http, ten_million_rows]
