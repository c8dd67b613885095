"""The file in a home that gives the address of the one service that runs from it.

The service keeps the file locked. A killed one leaves the file but not the lock, and anything may take its port, so
only a locked file is believed.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from sepset.settings import BadSetting


@contextmanager
def advertised(path: Path, url: str) -> Iterator[TextIO]:
    """Take the home for the service at `url`. It is held until every process has closed the file that this yields."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _turn(path.parent):
        if other := _holder(path):
            raise BadSetting(f"The service at {other} runs from {path.parent}; stop it, or set another SEPSET_HOME.")
        path.write_text(url)
        file = path.open("r+")
        _lock(file)
    with file:
        try:
            yield file
        finally:
            with _turn(path.parent):
                path.unlink(missing_ok=True)


def advertised_url(path: Path) -> str:
    """Return the address of the service that runs from the home, or "" if none does."""
    if not path.exists():
        return ""
    with _turn(path.parent):
        return _holder(path)


def _holder(path: Path) -> str:
    try:
        with path.open() as file:
            _lock(file)
    except BlockingIOError:
        return path.read_text().strip()
    except FileNotFoundError:
        pass
    return ""


def _lock(file: TextIO) -> None:
    """Lock a writer's file exclusively, and share a reader's: NFS refuses a reader an exclusive lock."""
    import fcntl  # Windows has none, and runs the client alone.

    fcntl.flock(file, (fcntl.LOCK_EX if file.writable() else fcntl.LOCK_SH) | fcntl.LOCK_NB)


@contextmanager
def _turn(home: Path) -> Iterator[None]:
    """Whoever tries the file's lock takes it for a moment, and would keep a starting service from getting it."""
    import fcntl

    folder = os.open(home, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)
