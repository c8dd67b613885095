"""A lingering close, so that a proxy that is still uploading gets to read why it was refused.

The server resets a connection as soon as it has answered a request whose body is unread. If nginx's next write comes
before its next read, it answers 502 in place of the refusal. So the refusal's last byte is held back for a moment, in
which nginx reads the headers and stops sending. Draining the body would not do: a read has no timeout, so anyone
without a token could hold a thread for ever.
"""

import threading
import time
from collections.abc import Iterator

from flask import Flask, Response, request

from sepset.api.middleware.request_log import request_record

LINGER_SECONDS = 0.25
MAX_LINGERING = 16
"""The most threads that may linger at once. Further refusals end without a pause."""
SMALL_BODY_BYTES = 8 << 10
"""A proxy passes on so little in a write or two, and is then reading already."""


def linger_after_refusals(app: Flask) -> None:
    """Install this before `log_requests`, which would otherwise buffer the refusal."""
    slots = threading.Semaphore(MAX_LINGERING)

    def with_pause(refusal: bytes) -> Iterator[bytes]:
        yield refusal[:-1]
        if slots.acquire(blocking=False):
            time.sleep(LINGER_SECONDS)
            slots.release()
        yield refusal[-1:]

    @app.after_request
    def linger(response: Response) -> Response:
        if response.status_code >= 400 and _may_be_uploading():
            response.response = with_pause(response.get_data())
            request_record().is_buffered = False
        return response


def _may_be_uploading() -> bool:
    length = request.content_length
    if length is None:
        return "Transfer-Encoding" in request.headers
    if length > (request.max_content_length or length):
        return True  # and `request.stream` would raise
    return length - request.stream.tell() > SMALL_BODY_BYTES
