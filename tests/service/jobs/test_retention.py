"""What a purge keeps, what a refused push leaves, and what the disk gets back."""

import pytest

from sepset.jobs import ending, results, retention
from sepset.problems import ContractBroken, NotFound
from sepset.repository import contracts, entries, pushes, versions
from sepset.repository.changes import Intent
from sepset.repository.collections import MODELS
from sepset.repository.tokens import ADMIN
from sepset.store import blobs, disk
from sepset.store.tables.blobs import blobs as blob_table
from sepset_core.models import build_model
from sepset_workers.worker import Worker
from tests.service.jobs.drill import sums
from tests.service.jobs.test_protocol import count, current, queued, result

BY_ADMIN = Intent(ADMIN)


def push(queue, *variables, edges=()):
    model = build_model({"kind": "bayesian_network", "variables": list(variables), "edges": list(edges)})
    pushes.push(queue.database, MODELS, "m", model, BY_ADMIN)


def test_a_purge_keeps_a_version_for_as_long_as_a_job_needs_it(queue, monkeypatch):
    monkeypatch.setattr(blobs, "CHUNK_BYTES", 7)
    for variables in ("a", "ab", "abc"):
        push(queue, *variables)
    finished = [queued(queue, owner, model="m@1", seed=1) for owner in ("ann", "bob")]
    Worker(queue, "w").work()
    waiting, before = queued(queue, model="m@2"), count(queue, blob_table)
    entries.archive(queue.database, MODELS, "m", BY_ADMIN)
    retention.purge(queue.database, MODELS, "m", BY_ADMIN)
    assert count(queue, blob_table) == before - 1
    with pytest.raises(NotFound):
        versions.resolve(queue.database, "model", "m@1", archived=True)
    Worker(queue, "w").work()
    assert result(queue, waiting)["variables"] == 2
    for job in finished:
        assert results.render(queue.database, current(queue, job), "sum", {})[1] == {"sum": sums(1)[0]}
        ending.remove(queue.database, ADMIN, job.id)
    ending.remove(queue.database, ADMIN, waiting.id)
    assert count(queue, blob_table) == 0


def test_a_push_that_is_refused_or_repeated_leaves_no_chunks(queue, monkeypatch):
    monkeypatch.setattr(blobs, "CHUNK_BYTES", 7)
    push(queue, "a", "b")
    push(queue, "a", "b")
    contracts.register(queue.database, "m", "ann", {"independent": ["a _||_ b"]}, BY_ADMIN)
    with pytest.raises(ContractBroken):
        push(queue, "a", "b", edges=[["a", "b"]])
    assert count(queue, blob_table) == 1


@pytest.mark.parametrize("own_settings", ["sqlite"], indirect=True)
def test_the_file_shrinks_after_a_deletion(queue, tmp_path):
    job, file = queued(queue, padding=30 << 20), tmp_path / "sepset.sqlite"
    Worker(queue, "w").work()
    assert file.stat().st_size > 20 << 20
    ending.remove(queue.database, ADMIN, job.id)
    while disk.shrink(queue.database):
        pass
    assert file.stat().st_size < 2 << 20
