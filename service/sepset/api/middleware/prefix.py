"""Serving under a path prefix, such as the `/sepset` of `https://example.org/sepset`.

The prefix is a setting, and no forwarded header is read, so a caller has no say in where the service points. A path in
a body never has the prefix: it is relative to the service's address, as it must be in a result that is stored.
"""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Response


def serve_under_prefix(app: Flask, public_url: str) -> None:
    """Answer with or without the prefix, so that a proxy may pass it on or strip it. Install this last."""
    app.config["PATH_PREFIX"] = prefix = urlsplit(public_url).path
    if not prefix:
        return
    inner = app.wsgi_app

    def without_prefix(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        if environ["PATH_INFO"].startswith(f"{prefix}/"):
            environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(prefix)
        return inner(environ, start_response)

    @app.after_request
    def add_prefix(response: Response) -> Response:
        for name in ("Location", "Content-Location"):
            if response.headers.get(name, "").startswith("/"):
                response.headers[name] = prefix + response.headers[name]
        return response

    app.wsgi_app = without_prefix  # type: ignore[method-assign]
