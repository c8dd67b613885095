"""Compiling or loading every kernel before the first request needs it, by running every analysis's examples."""

import mmap
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import orjson

from sepset.analyses import catalog
from sepset.analyses.data.example_data import example_dataset
from sepset.analyses.definition import Analysis, Json, Limits
from sepset.analyses.running import LocalRun, load, prepare
from sepset.encoding import to_json
from sepset.settings import Settings
from sepset_core.errors import SepsetError
from sepset_core.kernels import cache

MOST_COMPILERS = 8
"""Each takes hundreds of megabytes, and more would only wait for the longest chain of kernels."""

_LIMITS = Limits(memory_bytes=1 << 30, seconds=3600)
_NOTICE = "Compiling kernels, which may take a minute. Later starts load them in seconds."
_FORKING = multiprocessing.get_context("fork")

Rehearsal = Callable[[], None]


def warm_up() -> None:
    """Load or compile every kernel. Processes forked afterwards inherit the machine code.

    The caller must have no threads, and is left with no threads and no children.
    """
    cache.remove_unused()
    rehearse_all(_rehearsals(), Settings().threads)


def rehearse_all(rehearsals: Sequence[Rehearsal], processes: int) -> None:
    """Run each rehearsal here, once up to `processes` forked ones have compiled the kernels that the cache lacks."""
    with cache.deferring(may_compile=False):
        lacking = [rehearse for rehearse in rehearsals if _attempt(rehearse)]
    if not lacking:
        return
    print(_NOTICE, file=sys.stderr, flush=True)
    processes = min(processes, len(lacking), MOST_COMPILERS)
    if processes > 1 and cache.is_writable():
        _fill_cache(lacking, processes)
    # Whatever those processes failed to compile is compiled here, so this is where a fault is raised.
    for rehearse in lacking:
        rehearse()


def _fill_cache(rehearsals: Sequence[Rehearsal], processes: int) -> None:
    compilers = []
    with mmap.mmap(-1, len(rehearsals)) as finished:
        try:
            for number in range(processes):
                first = number * len(rehearsals) // processes
                compiler = _FORKING.Process(target=_compile, args=(rehearsals, first, finished))
                compiler.start()
                compilers.append(compiler)
            for compiler in compilers:
                compiler.join()
        finally:
            for compiler in compilers:
                compiler.kill()
                compiler.join()


def _compile(rehearsals: Sequence[Rehearsal], first: int, finished: mmap.mmap) -> None:
    """Go round the rehearsals that nobody has finished, passing over those whose next kernel another process has."""
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    order = [*range(first, len(rehearsals)), *range(first)]
    with cache.deferring(may_compile=True), suppress(Exception):
        while True:
            awaited = []
            for index in order:
                if finished[index]:
                    continue
                if entry := _attempt(rehearsals[index]):
                    awaited.append(entry)
                else:
                    finished[index] = True
            if not awaited:
                return
            cache.wait_for(awaited[-1])


def _end_with_parent() -> None:
    """End at once, since this process holds the service's port. The cache is whole at every moment."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _attempt(rehearse: Rehearsal) -> str | None:
    """Run a rehearsal, and return the entry of the cache that stopped it, if any did."""
    try:
        rehearse()
    except cache.Deferred as deferred:
        return deferred.entry
    return None


def _rehearsals() -> list[Rehearsal]:
    return [
        partial(_rehearse, definition, example) for definition in catalog().values() for example in definition.examples
    ]


def _rehearse(definition: type[Analysis], example: Json) -> None:
    prepared = prepare(definition, orjson.loads(to_json(example)), _LIMITS, _example_dataset)
    analysis, run = prepared.analysis, LocalRun()
    analysis.estimate()
    prepared.run(run)
    for output in analysis.outputs.values():
        if not output.rehearsed:
            continue
        # An example need not have asked for every output.
        with suppress(SepsetError):
            deque(output.render(analysis, run, load(output.query(), {})), maxlen=0)


def _example_dataset(_: str, name: str) -> tuple[Any, Json]:
    return example_dataset(), {"name": name, "version": 1, "digest": ""}
