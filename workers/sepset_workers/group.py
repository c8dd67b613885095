"""A group of workers with its sweeper, all forked from one process that has loaded the kernels."""

import gc
import secrets
import socket
from collections.abc import Callable
from functools import partial

from sepset.analyses.warming import warm_up
from sepset.jobs.queue import JobQueue
from sepset.logs import configure_logging
from sepset.settings import Settings
from sepset.store.database import Database
from sepset.store.migration import migrate
from sepset.supervisor import Duty, supervise
from sepset_workers.sweeper import Sweeper
from sepset_workers.worker import Worker


def run_workers(settings: Settings, workers: int) -> None:
    configure_logging()
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    database = Database(settings)
    migrate(database)
    duties = job_duties(settings, workers)
    prepare_to_fork(database)
    supervise(duties)


def job_duties(settings: Settings, workers: int) -> dict[str, Duty]:
    if not workers:
        return {}
    # Other workers' heartbeats wait for a frozen one's locks, which must therefore end well before their leases do.
    queue = JobQueue(settings, Database(settings, idle_seconds=settings.lease_seconds / 2))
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
