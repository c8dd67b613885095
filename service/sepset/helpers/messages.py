"""What the API and a helper say to each other.

A helper begins by sending its process id. For each `Errand` it sends any number of `Trial`s and then a `Head`. Unless
that has the body, chunks of bytes follow, and then None.
"""

from enum import Enum, auto
from typing import Any, NamedTuple

CHUNK_BYTES = 1 << 20


class Errand(NamedTuple):
    """A request. If `body` is None, the descriptor of a file that holds it follows."""

    environ: dict[str, str]
    body: bytes | None
    overran: bool = False
    """Whether another helper has already died in this request's trial."""


class Trial(Enum):
    """A helper that dies between these two has changed nothing, so that its errand can be repeated."""

    BEGUN = auto()
    ENDED = auto()


class Head(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    facts: dict[str, Any]
    """For the request's line in the log."""
    body: bytes | None
