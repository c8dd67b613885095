import pytest

from sepset.analyses import running
from sepset.jobs import results, retention
from sepset.jobs.queue import JobQueue
from sepset.settings import Settings
from tests.conftest import SET_UPS, available
from tests.service.jobs import drill
from tests.serving import serving


@pytest.fixture(scope="module", params=SET_UPS)
def drills(request, tmp_path_factory):
    """A service whose one analysis is the drill, with two workers."""
    with (
        available(request.param) as settings,
        serving(tmp_path_factory.mktemp("drills"), program=drill.PROGRAM, **settings) as api,
    ):
        yield api


@pytest.fixture
def queue(database, own_settings, tmp_path, monkeypatch):
    """An empty queue with no processes, in which the test itself is every worker and sweeper."""
    for module in (running, results, retention):
        monkeypatch.setattr(module, "catalog", drill.catalog)
    queue = JobQueue(Settings(home=tmp_path, **own_settings), database)
    monkeypatch.setattr(queue.broker, "wake", lambda jobs: None)
    return queue
