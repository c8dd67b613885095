import contextlib
import http.server
import queue
import threading

import pytest

from tests.conftest import available
from tests.serving import serving


class Receiver(http.server.ThreadingHTTPServer):
    """Gives its `answers` in turn, and then 204. The answer None never comes."""

    def __init__(self, *answers):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.answers, self.location = f"http://127.0.0.1:{self.server_port}/hook", iter(answers), "/"
        self.received, self.closing = queue.Queue(), threading.Event()

    def next(self):
        return self.received.get(timeout=60)


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        status = next(self.server.answers, 204)
        self.server.received.put((dict(self.headers), self.rfile.read(int(self.headers["Content-Length"]))))
        if status is None:
            self.server.closing.wait()
            return
        self.send_response(status)
        self.send_header("Location", self.server.location)
        self.send_header("Set-Cookie", "seen=yes")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    """Starts receivers on 127.0.0.1."""
    with contextlib.ExitStack() as stack:

        def start(*answers):
            server = stack.enter_context(Receiver(*answers))
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            stack.callback(server.shutdown)
            stack.callback(server.closing.set)
            return server

        yield start


@pytest.fixture(scope="module")
def hooked(tmp_path_factory):
    """A service that may send to 127.0.0.1. The tests of the outbox cover SQLite."""
    own = {"webhook_hosts": "127.0.0.1", "lease_seconds": 10}
    with (
        available("postgresql") as servers,
        serving(tmp_path_factory.mktemp("hooked"), workers=1, **own, **servers) as api,
    ):
        yield api
