"""How much memory one step of the work in hand may take, so that it is stopped before it allocates and not after."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_allowed: ContextVar[float] = ContextVar("allowance", default=math.inf)


class OverAllowance(MemoryError):
    """The work may be sound, but it needs more room than it has here. `digest` names stored content that it loads."""

    def __init__(self, needed: float, digest: str = "") -> None:
        super().__init__()
        self.needed, self.digest = needed, digest


@contextmanager
def allowing(size: float) -> Iterator[None]:
    """Let each step within the block, on this thread, reserve up to `size` bytes.

    >>> with allowing(1000):
    ...     reserve(2000)
    Traceback (most recent call last):
    sepset_core.allowance.OverAllowance
    """
    token = _allowed.set(size)
    try:
        yield
    finally:
        _allowed.reset(token)


def reserve(size: float = 1, digest: str = "") -> None:
    """Say that the next step takes about `size` bytes. With no size, say only that it is work and takes some."""
    if size > _allowed.get():
        raise OverAllowance(size, digest)
