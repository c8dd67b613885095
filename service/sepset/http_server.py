"""Serving a WSGI application in this process, on a socket that another has opened."""

import os
import resource
import socket
from contextlib import suppress
from typing import Any

from granian.constants import HTTPModes, Interfaces
from granian.net import SocketHolder  # type: ignore[attr-defined]
from granian.server.mp import MPServer

from sepset.api.middleware.concurrency import SERVER_THREADS
from sepset.logs import configure_logging
from sepset.settings import BadSetting

MAX_CONNECTIONS = 30_000
BACKLOG = 1024


def listen(host: str, port: int) -> socket.socket:
    """Take the port, and share it with nobody. Connections wait until a process serves the socket."""
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        both = address[0] == "::" and socket.has_dualstack_ipv6()
        listener = socket.create_server(address, family=family, backlog=BACKLOG, dualstack_ipv6=both)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise BadSetting(f"Cannot listen on {host}, port {port}: {reason}. Choose another --host or --port.") from None
    except UnicodeError:
        raise BadSetting(f"Cannot listen on {host}, which is no host's name. Choose another --host.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def local_url(listener: socket.socket) -> str:
    """Return the URL at which this machine reaches the socket."""
    address, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve_http(app: Any, listener: socket.socket) -> None:
    """Answer requests until SIGTERM."""
    # The usual limit of about a thousand would let one client's idle connections shut out everyone else.
    usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(usual, min(2 * MAX_CONNECTIONS, most)), most))

    def load() -> Any:
        configure_logging()  # Granian has just put its own in place
        return app

    _ServerInThisProcess(listener).serve(target_loader=load, wrap_loader=False)


class _ServerInThisProcess(MPServer):
    """Granian without its own sockets and processes, for which it has no options.

    Its sockets share their port with any other that offers to, and its processes are spawned, so that each would load
    the kernels again.
    """

    def __init__(self, listener: socket.socket) -> None:
        super().__init__(
            "sepset",
            interface=Interfaces.WSGI,
            http=HTTPModes.http1,
            websockets=False,
            blocking_threads=SERVER_THREADS,
            backpressure=MAX_CONNECTIONS,
            log_enabled=False,
        )
        self._listener = listener

    def _init_shared_socket(self) -> None:
        self._sso = None
        self._shd = SocketHolder(self._listener.detach(), False, BACKLOG)  # type: ignore[assignment, call-arg]

    def _spawn_workers(self, spawn_target: Any, target_loader: Any) -> None:
        self._spawn_worker(0, spawn_target, target_loader).inner.run()
        self.signal_handler_interrupt()  # type: ignore[no-untyped-call]
