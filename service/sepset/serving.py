"""Starting the API, the workers and the sweeper."""

import fcntl
import json
import os
import resource
import shlex
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from granian import Granian
from granian.constants import HTTPModes, Interfaces

from sepset.api.turns import SERVER_THREADS
from sepset.application import create_app
from sepset.logs import configure_logging
from sepset.repository.examples import store_examples
from sepset.repository.tokens import admin_token
from sepset.settings import BadSetting, Settings
from sepset.store.migration import migrate
from sepset.supervisor import follow_parent, supervise
from sepset.web import sign_in_link
from sepset_workers.group import job_duties, prepare_to_fork

MAX_CONNECTIONS = 30_000


def run_service(settings: Settings, host: str, port: int, workers: int, examples: bool) -> None:
    configure_logging()
    address = _free_address(host, port)
    app = create_app(settings)
    database = app.extensions["database"]
    migrate(database)
    if examples:
        store_examples(database)
    prepare_to_fork(database)
    local = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    url = f"http://[{local}]:{port}" if ":" in local else f"http://{local}:{port}"

    def announce() -> bool:
        try:
            socket.create_connection((local, port), timeout=1).close()
        except OSError:
            return False
        print(_welcome(settings, url, examples), flush=True)
        if sys.stdout.isatty():  # a log would keep the link, which is as good as the admin token for five minutes
            link = sign_in_link(database, admin_token(settings), url)
            database.engine.dispose()
            print(f"This link signs you in to the pages, once, within five minutes:\n\n  {link}\n", flush=True)
        return True

    with _advertised(settings.address_file, url):
        supervise({"api": partial(serve_http, app, address, port)} | job_duties(settings, workers), announce)


def serve_http(app: Any, address: str, port: int) -> None:
    """Runs until SIGTERM, or until the one process that it forks dies."""

    def load() -> Any:
        follow_parent()
        return app

    # The usual limit of about a thousand would let one client's idle connections shut out everyone else.
    usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(usual, min(2 * MAX_CONNECTIONS, most)), most))
    server = Granian(
        "sepset",
        address,
        port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        websockets=False,
        blocking_threads=SERVER_THREADS,
        backpressure=MAX_CONNECTIONS,
        workers_kill_timeout=3,
        log_enabled=False,
    )
    configure_logging()
    server.serve(target_loader=load, wrap_loader=False)


@contextmanager
def _advertised(file: Path, url: str) -> Iterator[None]:
    """The command trusts the address only while the file is locked, which ends even with a kill."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    file.unlink(missing_ok=True)
    with file.open("w") as held:
        fcntl.flock(held, fcntl.LOCK_SH)
        print(url, end="", file=held, flush=True)
        yield
        with suppress(FileNotFoundError):
            if file.read_text() == url:
                file.unlink()


def _free_address(host: str, port: int) -> str:
    """The server shares its port with any other that offers to, so it would not notice a second service."""
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        socket.create_server(address, family=family).close()
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise BadSetting(f"Cannot listen on {host}, port {port}: {reason}. Choose another --host or --port.") from None
    return str(address[0])


def _welcome(settings: Settings, url: str, examples: bool) -> str:
    token = "$SEPSET_ADMIN_TOKEN" if settings.admin_token else f"$(cat {shlex.quote(str(settings.token_file))})"
    document = {"kind": "markov_network", "variables": ["a", "b", "c"], "edges": [["a", "b"], ["b", "c"]]}
    model, statement = ("sprinkler", "rain _||_ sprinkler | cloudy") if examples else (document, "a _||_ c | b")
    body = json.dumps({"model": model, "statements": [statement]})
    return (
        f"Sepset is listening on {url}, with its API reference at {url}/docs. Try:\n\n"
        f"  curl {url}/v1/analyses/independence -H \"Authorization: Bearer {token}\" -d '{body}'\n"
    )
