"""Diffs, and search in a large repository, through HTTP. No peer does either, so each stands beside its target."""

import random
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sqlalchemy import insert

from benchmarks.networks import network
from benchmarks.service import service
from benchmarks.timing import Row, seconds
from sepset.repository.search import shard_rows
from sepset.settings import Settings
from sepset.store import backup
from sepset.store.database import Database
from sepset.store.tables import repository as tables
from sepset.store.tables.blobs import blobs
from tests.serving import Api

MODELS, VERSIONS = 10_000, 10
SEARCHES = {
    "list 100": {},
    "list the last 100": {"after": "model-09899"},
    "search by a rare word": {"q": "number 7777"},
    "search by a word that none has": {"q": "absent"},
    "search by tag": {"tag": "team-7"},
    "search by a rare variable": {"variable": "own-7777-3"},
    "search by a variable that all have": {"variable": "common-3"},
    "search by kind, tag and variable": {"kind": "markov_network", "tag": "team-7", "variable": "common-3"},
}


def _network(size: int, changes: int, hidden: float = 0) -> dict[str, Any]:
    """Each variable has two earlier parents and a table; `changes` of the variables have other parents."""
    draw, numbers = random.Random(size), np.random.default_rng(size)
    families = [draw.sample(range(child), min(child, 2)) for child in range(size)]
    latent = set(draw.sample(range(size), int(hidden * size)))
    for child in draw.sample(range(2, size), changes):
        families[child] = draw.sample(range(child), 2)
    return {
        "kind": "bayesian_network",
        "variables": [{"name": f"v{own}", "states": ["no", "yes"], "latent": own in latent} for own in range(size)],
        "tables": [
            {
                "variable": f"v{child}",
                "parents": [f"v{parent}" for parent in parents],
                "probabilities": numbers.dirichlet([1, 1], 2 ** len(parents)).ravel(),
            }
            for child, parents in enumerate(families)
        ],
    }


def diffs() -> Iterator[Row]:
    with service() as api:

        def timed(job: str, old: Any, new: Any, target: float | None = 0.1) -> Row:
            request = {"model": api.push(new), "against": api.push(old)}
            assert api.ask("diff", **request)["verdict"] != "equivalent"
            return Row(f"diff, {job}", seconds(lambda: api.ask("diff", **request)), "the target" * bool(target), target)

        for changes, hidden in ((1, 0), (10, 0), (900, 0), (10, 0.1), (10, 0.4)):
            job = f"1,000 variables, {hidden:.0%} hidden, {changes} with other parents"
            yield timed(job, _network(1000, 0, hidden), _network(1000, changes, hidden))
        munin = {key: value for key, value in network("munin").document().items() if key != "tables"}
        yield timed("munin's 1,041 variables, 13 edges fewer", munin, munin | {"edges": munin["edges"][:-13]})
        yield timed("100,000 variables, 10 with other parents", _network(100_000, 0), _network(100_000, 10), None)


def _fill(database: Database) -> None:
    """Write the rows that 100,000 pushes would, but for their content, which no listing reads."""
    ids, summary = range(1, MODELS + 1), {"kind": "bayesian_network", "variables": 30, "has_numbers": True}
    version = {"digest": "0" * 64, "author": "admin", "created": 0, "message": "", "summary": summary, "blob_id": "b"}

    def entry(own: int) -> dict[str, Any]:
        name, description = f"model-{own - 1:05}", f"model number {own}, " + "which forecasts demand by region. " * 5
        kind = "markov_network" if own % 3 else "bayesian_network"
        text = {"name": name, "description": description, "folded": f"{name} {description}"}
        return {"collection": "model", "latest": VERSIONS, "purged": 0, "revision": VERSIONS, "kind": kind} | text

    def variables(own: int) -> list[str]:
        return [f"{stem}-{number}" for stem in ("common", f"own-{own}") for number in range(15)]

    rows = {
        blobs: [{"id": "b", "holder": "", "size": 0, "created": 0}],
        tables.entries: list(map(entry, ids)),
        tables.versions: [version | {"entry_id": own, "number": at + 1} for own in ids for at in range(VERSIONS)],
        tables.aliases: [{"entry_id": own, "name": "prod", "number": 1} for own in ids],
        tables.tags: [{"entry_id": own, "tag": tag} for own in ids for tag in ("live", f"team-{own % 50}")],
        tables.variable_index: [row | {"entry_id": own} for own in ids for row in shard_rows(variables(own))],
    }
    for table, values in rows.items():
        with database.writing() as connection:
            connection.execute(insert(table), values)
    if not database.embedded:
        with database.reading() as connection:
            connection.exec_driver_sql("ANALYZE")  # as autovacuum would have, long before so many pushes


def _searches(api: Api, kind: str) -> Iterator[Row]:
    for job, query in SEARCHES.items():
        assert bool(api.get("/v1/models", **query)["items"]) != ("none" in job)
        taken = seconds(partial(api.get, "/v1/models", **query), budget=0.3)
        yield Row(f"{job}, among 10,000 models with 100,000 versions, {kind}", taken, "the target", 0.05)


def listing() -> Iterator[Row]:
    for kind in ("sqlite", "postgresql"):
        with service(kind) as api, tempfile.TemporaryDirectory() as folder:
            database = Database(Settings(home=Path(api.home), database_url=api.settings.get("database_url", "")))
            _fill(database)
            yield from _searches(api, kind)
            file = Path(folder, "backup")
            yield Row(f"back them up, {kind}", seconds(partial(backup.back_up, database, file)))
            database.engine.dispose()


RACES = [diffs, listing]
