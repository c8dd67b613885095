"""A light HTTP client, so that what is timed is the server."""

import re
import socket
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

from tests.serving import TOKEN

_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


class Wire:
    """One kept-alive connection."""

    def __init__(self, url: str, token: str = TOKEN) -> None:
        self._socket = socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2])))
        self._headers = f"Host: localhost\r\nAuthorization: Bearer {token}\r\n"

    def send(self, method: str, path: str, body: bytes = b"", prefer: str = "") -> bytes:
        headers = self._headers + (f"Prefer: {prefer}\r\n" if prefer else "") + f"Content-Length: {len(body)}\r\n"
        self._socket.sendall(f"{method} {path} HTTP/1.1\r\n{headers}\r\n".encode() + body)
        head, _, answer = self._socket.recv(1 << 16).partition(b"\r\n\r\n")
        length = _LENGTH.search(head)
        assert head[9:10] == b"2" and length, (head, answer)
        while len(answer) < int(length[1]):
            answer += self._socket.recv(1 << 16)
        return answer


def latencies(url: str, token: str, ask: Callable[[Wire], Any], seconds: float, connections: int = 4) -> list[float]:
    """Ask again and again on several connections, and return how long each answer took."""

    def keep_asking(wire: Wire) -> list[float]:
        times = [time.perf_counter()]
        while times[-1] - times[0] < seconds:
            ask(wire)
            times.append(time.perf_counter())
        return [after - before for before, after in pairwise(times)]

    with ThreadPoolExecutor(connections) as pool:
        return [
            each for found in pool.map(keep_asking, [Wire(url, token) for _ in range(connections)]) for each in found
        ]
