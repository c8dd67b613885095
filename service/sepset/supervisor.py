"""Keeping forked processes alive, and ending them together."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from sepset import host
from sepset.settings import BadSetting

STOP_SECONDS = 8
RESTART_SECONDS = 1
"""The least time between two starts of one process."""
START_TRIES = 3

_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
_FAULTS = (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGFPE, signal.SIGABRT, signal.SIGTRAP)
# Forking hands on the compiled kernels. It is safe since the supervisor has no threads and no connections.
_FORKING = multiprocessing.get_context("fork")

Duty = Callable[[Callable[[], None]], None]
"""What one process does. It is given a function to call once it is ready for work."""

log = logging.getLogger(__name__)

_follows_crash = False


def supervise(duties: Mapping[str, Duty], announce: Callable[[], None] = lambda: None) -> None:
    """Run each duty in a process of its own, again whenever it ends, until this process is told to stop.

    Calls `announce` once all are ready. Raises `BadSetting` if one keeps ending without ever having been ready.
    """
    received: list[int] = []
    for number in _SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN or number == signal.SIGTERM:
            signal.signal(number, lambda number, _: received.append(number))
    children = [_Child(role, duty) for role, duty in duties.items()]
    announced = False
    try:
        while not received:
            for child in children:
                child.keep_running()
            if not announced and all(child.was_ready for child in children):
                announce()
                announced = True
            wait([child.process.sentinel for child in children if child.process], timeout=0.1)
    finally:
        _stop([child.process for child in children if child.process])


def follows_crash() -> bool:
    """Whether this process replaces one that died of its own work: by a fault, or for the memory that it took."""
    return _follows_crash


class _Child:
    """The succession of processes that do one duty. Each reports None when it is ready, or the cause of its failure."""

    def __init__(self, role: str, duty: Duty) -> None:
        self._role, self._duty = role, duty
        self._starts, self._last_start = 0, -float("inf")
        self._cause, self._crashed, self._kills_for_memory = "", False, 0
        self._reports, self._reporter = _FORKING.Pipe(duplex=False)
        self.process: BaseProcess | None = None
        self.was_ready = False

    def keep_running(self) -> None:
        status = self.process.exitcode if self.process else None
        self._read_reports()
        if status is not None:
            self.process = None
            out_of_memory = -status == signal.SIGKILL and host.kills_for_memory() > self._kills_for_memory
            self._crashed = out_of_memory or -status in _FAULTS
            log.warning("A process ended", extra={"role": self._role, "status": status})
            # One that was ready before has met an outage or a bad job, and those pass.
            if not self.was_ready and self._starts == START_TRIES:
                raise BadSetting(f"The {self._role} process cannot start: {self._cause or _ending(status)}")
        if not self.process and time.monotonic() - self._last_start > RESTART_SECONDS:
            self._start()

    def _read_reports(self) -> None:
        while self._reports.poll():
            if cause := self._reports.recv():
                self._cause = cause
            else:
                self.was_ready = True

    def _start(self) -> None:
        process = _FORKING.Process(target=_run, args=(self._duty, self._reporter, self._crashed), name=self._role)
        self._kills_for_memory = host.kills_for_memory()
        # Until the child has its own handlers, a signal meant for it would be swallowed by those that it inherits.
        signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
        try:
            process.start()
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _SIGNALS)
        self.process, self._cause = process, ""
        self._starts, self._last_start = self._starts + 1, time.monotonic()
        log.info("A process started", extra={"role": self._role, "pid": process.pid})


def _ending(status: int) -> str:
    return f"it ended with status {status}." if status >= 0 else f"it was ended by {signal.Signals(-status).name}."


def _stop(processes: list[BaseProcess]) -> None:
    for process in processes:
        process.terminate()
    limit = time.monotonic() + STOP_SECONDS
    for process in processes:
        process.join(max(limit - time.monotonic(), 0))
        process.kill()
        process.join()


def _run(duty: Duty, reporter: Connection, after_crash: bool) -> None:
    global _follows_crash
    _follows_crash = after_crash
    # A terminal signals the whole group, and the supervisor turns that into one SIGTERM for each.
    for number in _SIGNALS:
        signal.signal(number, signal.SIG_DFL if number == signal.SIGTERM else signal.SIG_IGN)
    # The thread keeps the signals blocked, so that they go to the duty.
    threading.Thread(target=_follow_parent, daemon=True).start()
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _SIGNALS)
    try:
        duty(lambda: reporter.send(None))
    except Exception as error:
        log.exception("A process failed", extra={"role": multiprocessing.current_process().name})
        with suppress(OSError):
            reporter.send(" ".join(f"{type(error).__name__}: {error}".split())[:1000])
        raise SystemExit(1) from None


def _follow_parent() -> None:
    """Stop as if told to when the supervisor is gone, even if it was killed."""
    parent = multiprocessing.parent_process()
    assert parent
    while os.getppid() == parent.pid:
        time.sleep(0.2)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(STOP_SECONDS)
    os._exit(1)
