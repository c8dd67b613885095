"""A group of workers with its sweeper, all forked from one process that has loaded the kernels."""

import gc
import secrets
import socket
from collections.abc import Callable, Sequence
from functools import partial

from sepset.analyses import catalog
from sepset.analyses.warming import warm_up
from sepset.jobs.queue import JobQueue
from sepset.jobs.records import BATCH
from sepset.logs import configure_logging
from sepset.settings import BadSetting, Settings
from sepset.store.database import Database
from sepset.store.migration import migrate
from sepset.supervisor import Duty, supervise
from sepset_core.errors import shown, suggestion
from sepset_workers.sweeper import Sweeper
from sepset_workers.worker import Worker


def run_workers(settings: Settings, workers: int, only: Sequence[str] = (), but: Sequence[str] = ()) -> None:
    """The workers take `only` some analyses, if any are named, and all `but` some."""
    configure_logging()
    analyses = _chosen(only, but)
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    database = Database(settings)
    migrate(database)
    duties = job_duties(settings, workers, analyses)
    prepare_to_fork(database)
    supervise(duties)


def _chosen(only: Sequence[str], but: Sequence[str]) -> frozenset[str] | None:
    for name in (*only, *but):
        if name not in catalog():
            raise BadSetting(f"There is no analysis {shown(name)}.{suggestion(name, list(catalog()))}")
    if not only and not but:
        return None
    # Any worker may make the items of a schedule's batch.
    return frozenset(only or catalog()).difference(but) | {BATCH}


def job_duties(settings: Settings, workers: int, analyses: frozenset[str] | None = None) -> dict[str, Duty]:
    if not workers:
        return {}
    # Other workers' heartbeats wait for a frozen one's locks, which must therefore end well before their leases do.
    queue = JobQueue(settings, Database(settings, idle_seconds=settings.lease_seconds / 2), analyses)
    group = f"{socket.gethostname()}-{secrets.token_hex(4)}"

    def work(number: int, ready: Callable[[], None]) -> None:
        Worker(queue, f"{group}-{number}").run(ready)

    def sweep(ready: Callable[[], None]) -> None:
        ready()
        Sweeper(queue).run()

    duties: dict[str, Duty] = {f"worker-{number}": partial(work, number) for number in range(1, workers + 1)}
    return duties | {"sweeper": sweep}


def prepare_to_fork(database: Database) -> None:
    database.engine.dispose()
    warm_up()
    # The collector would otherwise walk all that is loaded by now, pausing requests and unsharing the pages.
    gc.collect()
    gc.freeze()
