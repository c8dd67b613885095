"""Compiling or loading every kernel before the first request needs it."""

from collections import deque
from contextlib import suppress
from typing import Any

import orjson
from filelock import FileLock

from sepset.analyses import catalog
from sepset.analyses.definition import Json, Limits
from sepset.analyses.running import LocalRun, Prepared, load, prepare
from sepset.encoding import to_json
from sepset_core.errors import SepsetError

_LIMITS = Limits(memory_bytes=1 << 30, seconds=3600)


def warm_up() -> None:
    """Run every analysis's examples. Processes forked afterwards inherit the machine code."""
    from sepset_core.compiler import CACHE_FOLDER

    CACHE_FOLDER.mkdir(parents=True, exist_ok=True)
    # numba's cache is not safe for two writers, and the second would only repeat the work of the first.
    with FileLock(CACHE_FOLDER / "compiling.lock"):
        for definition in catalog().values():
            for example in definition.examples:
                _rehearse(prepare(definition, orjson.loads(to_json(example)), _LIMITS, _example_dataset))


def _rehearse(prepared: Prepared) -> None:
    analysis, run = prepared.analysis, LocalRun()
    analysis.estimate()
    prepared.run(run)
    for output in analysis.outputs.values():
        # An example need not have asked for every output.
        with suppress(SepsetError):
            deque(output.render(analysis, run, load(output.query(), {})), maxlen=0)


def _example_dataset(_: str, name: str) -> tuple[Any, Json]:
    from sepset.analyses.example_data import example_dataset

    return example_dataset(), {"name": name, "version": 1, "digest": ""}
