"""A service to time through HTTP."""

import contextlib
import tempfile
from collections.abc import Iterator
from typing import Any

from tests.serving import Api, serving, set_up


@contextlib.contextmanager
def service(kind: str = "sqlite", workers: int = 1, threads: int = 1, **settings: Any) -> Iterator[Api]:
    """Run `sepset serve` on an empty "sqlite" or "postgresql" set-up, on one thread unless told otherwise."""
    with (
        tempfile.TemporaryDirectory() as home,
        set_up(kind) as servers,
        serving(home, workers=workers, threads=threads, **servers, **settings) as api,
    ):
        yield api
