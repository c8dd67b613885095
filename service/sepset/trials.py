"""Trying an analysis while its caller waits, so that one whose estimate was wrong is stopped and queued.

What a trial can enforce depends on the process. Anywhere, the work is stopped when it reserves too much or reports too
late. A helper also has the system stop work that does neither.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from sepset_core.allowance import OverAllowance, allowing

LOADING_BYTES = 320 << 20
"""The heaviest body, model or dataset that is loaded for a caller who waits."""
LOADING_SECONDS = 5.0
WORKING_SECONDS = 1.0

LIGHT_BYTES = 16 << 20
LIGHT_SECONDS = 0.05


class Overrun(Exception):
    """The work is too large to finish while its caller waits."""


class Trials:
    """For a process that has one caller. A trial must change nothing, since it may be cut short and repeated."""

    @contextmanager
    def trial(self, seconds: float, allowance: float = math.inf, light: bool = False) -> Iterator[float]:
        """Yield the CPU time for which the work may run, past which it raises `TimeoutError`. Raises `Overrun`."""
        try:
            with allowing(allowance):
                yield seconds
        except (MemoryError, TimeoutError) as error:
            raise Overrun from error


class LightTrials(Trials):
    """For the API's process, which everyone shares: only a `light` analysis of a small model is tried there."""

    @contextmanager
    def trial(self, seconds: float, allowance: float = math.inf, light: bool = False) -> Iterator[float]:
        """Raises `OverAllowance` for work that a helper should try."""
        if not light:
            raise OverAllowance(0)
        try:
            with allowing(LIGHT_BYTES):
                yield LIGHT_SECONDS
        except TimeoutError:
            raise OverAllowance(0) from None
        except OverAllowance as error:
            if error.digest and error.needed > allowance:
                raise Overrun from error
            raise


trials: ContextVar[Trials] = ContextVar("trials", default=Trials())  # noqa: B039
