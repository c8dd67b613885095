"""Starting the API with its helpers, the workers, the sweeper and the sender of webhooks."""

import json
import logging
import shlex
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from typing import TextIO

from flask import Flask

from sepset.address import advertised
from sepset.application import become_api_process, create_app
from sepset.helpers.forker import Forker
from sepset.helpers.pool import Pool
from sepset.helpers.serving import serve_errands
from sepset.http_server import listen, local_url, serve_http
from sepset.logs import configure_logging
from sepset.pictures.programs import why_layout_fails
from sepset.repository.examples import store_examples
from sepset.repository.tokens import admin_token
from sepset.settings import SPARE_BYTES, Settings
from sepset.store.database import Database
from sepset.store.migration import migrate
from sepset.supervisor import Duty, supervise
from sepset.web import sign_in_link
from sepset.webhooks.sender import webhook_duties
from sepset_workers.group import job_duties, prepare_to_fork

HELPERS_SHARE_BYTES = 512 << 20
"""For the idle helpers of one API process, and its small requests."""

log = logging.getLogger(__name__)


def run_service(settings: Settings, host: str, port: int, processes: int, workers: int, examples: bool) -> None:
    configure_logging()
    with listen(host, port) as listener, advertised(settings.address_file, url := local_url(listener)) as address:
        app = create_app(settings, processes)
        database = app.extensions["database"]
        migrate(database)
        if examples:
            store_examples(database)
        if cause := why_layout_fails():
            log.warning("Graphviz does not work here, so every picture will put its variables on a circle: %s", cause)
        # One helper meets its own limit first, which its caller is told, unless others hold a great deal too.
        forker = Forker(settings.memory_limit + SPARE_BYTES + HELPERS_SHARE_BYTES * processes)
        duties: dict[str, Duty] = {
            f"api-{number + 1}": partial(_serve_api, app, number, Pool(forker, settings.memory_limit), listener)
            for number in range(processes)
        }
        others = {"forker": partial(forker.run, partial(serve_errands, app))} | job_duties(settings, workers)
        for role, duty in (others | webhook_duties(settings, database)).items():
            duties[role] = partial(_without, listener, address, duty)
        prepare_to_fork(database)
        supervise(duties, partial(_announce, settings, database, url, examples))


def _serve_api(app: Flask, number: int, helpers: Pool, listener: socket.socket, ready: Callable[[], None]) -> None:
    """The API is ready when it has answered a request."""
    become_api_process(app, number, helpers)
    connection = HTTPConnection(local_url(listener).removeprefix("http://"))

    def probe() -> None:
        with closing(connection):
            connection.request("GET", "/healthz")
            connection.getresponse().read()
        ready()

    threading.Thread(target=probe, daemon=True).start()
    serve_http(app, listener)


def _without(listener: socket.socket, address: TextIO, duty: Duty, ready: Callable[[], None]) -> None:
    """A worker that outlives a killed service by a few seconds must not keep the port and the home from the next."""
    listener.close()
    address.close()
    duty(ready)


def _announce(settings: Settings, database: Database, url: str, examples: bool) -> None:
    print(_welcome(settings, url, examples), flush=True)
    if sys.stdout.isatty():  # a log would keep the link, which is as good as the admin token for five minutes
        link = sign_in_link(database, admin_token(settings), settings.public_url or url)
        database.engine.dispose()
        print(f"This link signs you in to the pages, once, within five minutes:\n\n  {link}\n", flush=True)


def _welcome(settings: Settings, url: str, examples: bool) -> str:
    token = "$SEPSET_ADMIN_TOKEN" if settings.admin_token else f"$(cat {shlex.quote(str(settings.token_file))})"
    document = {"kind": "markov_network", "variables": ["a", "b", "c"], "edges": [["a", "b"], ["b", "c"]]}
    model, statement = ("sprinkler", "rain _||_ sprinkler | cloudy") if examples else (document, "a _||_ c | b")
    body = json.dumps({"model": model, "statements": [statement]})
    return (
        f"Sepset is listening on {url}, with its API reference at {url}/docs. Try:\n\n"
        f"  curl {url}/v1/analyses/independence -H \"Authorization: Bearer {token}\" -d '{body}'\n"
    )
