"""Keeping forked processes alive, and ending them together."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Mapping
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

STOP_SECONDS = 8
RESTART_SECONDS = 1
"""The least time between two starts of one process."""

_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)

log = logging.getLogger(__name__)


def supervise(duties: Mapping[str, Callable[[], None]], announce: Callable[[], bool] = lambda: True) -> None:
    """Run each duty in a process of its own, again whenever it ends, until this process is told to stop.

    `announce` is called every moment until it returns True.
    """
    # Forking hands on the compiled kernels. It is safe since this process has no threads and no connections.
    multiprocessing.set_start_method("fork", force=True)
    received: list[int] = []
    for number in _SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN or number == signal.SIGTERM:
            signal.signal(number, lambda number, _: received.append(number))
    running: dict[str, BaseProcess] = {}
    started = dict.fromkeys(duties, -float("inf"))
    announced = False
    while not received:
        for name, duty in duties.items():
            if name in running and not running[name].is_alive():
                log.warning("A process ended", extra={"role": name, "status": running.pop(name).exitcode})
            if name not in running and time.monotonic() - started[name] > RESTART_SECONDS:
                running[name], started[name] = _start(name, duty), time.monotonic()
        announced = announced or announce()
        wait([process.sentinel for process in running.values()], timeout=0.1)
    for process in running.values():
        process.terminate()
    limit = time.monotonic() + STOP_SECONDS
    for process in running.values():
        process.join(max(limit - time.monotonic(), 0))
        process.kill()
        process.join()


def follow_parent() -> None:
    """Stop as if told to when the process that forked this one is gone, even if it was killed."""
    parent = multiprocessing.parent_process()
    assert parent

    def follow() -> None:
        signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
        while os.getppid() == parent.pid:
            time.sleep(0.2)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(STOP_SECONDS)
        os._exit(1)

    threading.Thread(target=follow, daemon=True).start()


def _start(name: str, duty: Callable[[], None]) -> BaseProcess:
    def run() -> None:
        # A terminal signals the whole group, and the supervisor turns that into one SIGTERM for each.
        for number in _SIGNALS:
            signal.signal(number, signal.SIG_DFL if number == signal.SIGTERM else signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _SIGNALS)
        follow_parent()
        try:
            duty()
        except Exception:
            log.exception("A process failed", extra={"role": name})
            raise SystemExit(1) from None

    process = multiprocessing.Process(target=run, name=name)
    # Until the child has its own handlers, a signal meant for it would be swallowed by those that it inherits.
    signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
    process.start()
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _SIGNALS)
    log.info("A process started", extra={"role": name, "pid": process.pid})
    return process
