"""Running the API."""

from granian import Granian
from granian.constants import Interfaces

from sepset.analyses.warming import warm_up
from sepset.application import create_app
from sepset.repository.examples import store_examples
from sepset.settings import Settings
from sepset.store.migration import migrate


def run_service(settings: Settings, host: str, port: int, examples: bool) -> None:
    app = create_app(settings)
    migrate(app.extensions["database"])
    if examples:
        store_examples(app.extensions["database"])
    warm_up()
    server = Granian("sepset", host, port, interface=Interfaces.WSGI, blocking_threads=16, workers_kill_timeout=3)
    server.serve(target_loader=lambda: app, wrap_loader=False)
