"""Lines in which requests wait their turn, across all of a service's API processes.

A request writes its line and its time of arrival into a cell of shared memory, and goes when few enough are ahead of
it, as in Lamport's bakery. A process writes only its own cells, so one that is killed leaves no lock held.
"""

import hashlib
import mmap
import struct
import time
from functools import lru_cache

_CELL = struct.Struct("8sq")
_POLL_SECONDS = 0.0005, 0.02


class Tickets:
    """Make it before the fork. Each process may hold `cells` tickets."""

    def __init__(self, processes: int, cells: int) -> None:
        self._memory, self._share = mmap.mmap(-1, processes * cells * _CELL.size), cells * _CELL.size
        self.join(0)

    def join(self, process: int) -> None:
        """Write as this process from now on, and void the tickets of whichever had its number before."""
        start = process * self._share
        self._memory[start : start + self._share] = bytes(self._share)
        self._free = list(range(start, start + self._share, _CELL.size))

    def take(self, line: str) -> int:
        ticket = self._free.pop()
        _CELL.pack_into(self._memory, ticket, _mark_of(line), time.monotonic_ns())
        return ticket

    def wait(self, ticket: int, at_once: int, give_up: float) -> bool:
        """Return whether fewer than `at_once` are ahead in the ticket's line, by the monotonic time `give_up`."""
        pause, longest = _POLL_SECONDS
        while self._ahead_of(ticket) >= at_once:
            if time.monotonic() >= give_up:
                return False
            time.sleep(pause)
            pause = min(1.2 * pause, longest)
        return True

    def give_back(self, ticket: int) -> None:
        _CELL.pack_into(self._memory, ticket, b"", 0)
        self._free.append(ticket)

    def _ahead_of(self, ticket: int) -> int:
        mark, arrival = _CELL.unpack_from(self._memory, ticket)
        ahead, cell = 0, -1
        while (cell := self._memory.find(mark, cell + 1)) >= 0:
            ahead += (_CELL.unpack_from(self._memory, cell)[1], cell) < (arrival, ticket)
        return ahead


@lru_cache(maxsize=4096)
def _mark_of(line: str) -> bytes:
    return hashlib.blake2b(line.encode(), digest_size=8).digest()
