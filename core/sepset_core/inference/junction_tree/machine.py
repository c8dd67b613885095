"""A buffer in which a program runs, and the threads that share its long steps."""

import math
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Floats, Indices, Integers
from sepset_core.inference.junction_tree._interpreter import OUT_OF_RANGE, SCALE, interpret
from sepset_core.inference.junction_tree._steps import LOGS, MAXIMA, WEIGHTS
from sepset_core.inference.junction_tree._traceback import trace_back
from sepset_core.inference.junction_tree.program import COLLECT, DISTRIBUTE, FINISH, Program
from sepset_core.progress import UNWATCHED, Progress

_STAGE_SECONDS = 0.05
# A shorter program runs in one call even with threads, or in logarithms.
_SHORT_SECONDS = _STAGE_SECONDS / 25


class Resources(NamedTuple):
    """What running a plan may use. The number of `threads` changes no digit of an answer."""

    memory_bytes: int
    threads: int = 1
    progress: Progress = UNWATCHED

    def within(self, before: float, share: float) -> "Resources":
        """Return the resources for a piece of work that is `share` of the whole, after `before` of it."""
        return Resources(self.memory_bytes, self.threads, self.progress.within(before, share))


class Runs(NamedTuple):
    """A row for each run: the states of the program's fixed variables, the weights, and what the run gives."""

    fixed: Indices
    weights: Floats
    log_weights: Floats
    answers: Floats

    def row(self, number: int) -> "Runs":
        return Runs._make(column[number : number + 1] for column in self)


class Machine:
    """Holds the tables of the latest run. One thread at a time may call it."""

    def __init__(self, program: Program, threads: int = 1, maximize: bool = False) -> None:
        self.program, self._threads = program, threads
        self._mode = MAXIMA if maximize else WEIGHTS
        padded = np.empty(program.buffer_length + 8)
        self._buffer = padded[-padded.__array_interface__["data"][0] % 64 // 8 :]
        self._states = program.states[program.state_starts[:-1]]
        self._scales, self._strides = np.empty(len(program.entries), SCALE), np.empty_like(program.sizes)
        self._loaded_mode: int | None = None

    def run(self, fixed: Indices, weights: Floats, progress: Progress = UNWATCHED) -> Runs:
        """Run once for each row. An impossible row has the log weight -inf, and answers that are all zero."""
        count = len(fixed)
        runs = Runs(fixed, weights, np.zeros(count), np.zeros((count, self.program.answer_length)))
        self._run(runs, self._mode, progress)
        for row in (runs.log_weights == OUT_OF_RANGE).nonzero()[0].tolist():
            runs.log_weights[row] = 0
            self._run(runs.row(row), LOGS, progress)
        return runs

    def trace(self, uniforms: Floats) -> Indices:
        """Return assignments drawn from the latest run, or its best one: a column for each column of `uniforms`.

        Both have a row for each variable. The run must have been possible, with no targets and no joint table.
        """
        program, kept = self.program, np.zeros(uniforms.shape, np.int32)
        assert self._loaded_mode is not None and len(uniforms) == len(self._states)
        trace_back(program, self._buffer, self._loaded_mode, uniforms, np.empty((5, uniforms.shape[1]), np.int64), kept)
        states: Indices = program.states[program.state_starts[:-1, None] + kept]
        states[program.fixed] = self._states[program.fixed, None]
        return states

    def differentiate(self, weights: Floats, places: Integers, progress: Progress = UNWATCHED) -> tuple[Floats, Floats]:
        """Return ln of each entry of the joint table, and the derivatives of Σ `weights` × ln at some leaves' `places`.

        It reads the factors afresh, which must not be in logarithms, and takes no fixed or weighted variable. An entry
        that is zero adds nothing, and has no derivative.
        """
        program, mode = self.program, self._collect(progress)
        root = self._buffer[program.tables_at[-1] :][: len(weights)]
        with np.errstate(divide="ignore", invalid="ignore"):
            if mode == LOGS:
                logs = root.copy()
                root[:] = np.where(logs > -np.inf, np.log(weights) - logs, -np.inf)
            else:
                logs = np.log(root)
                root[:] = np.where(root > 0, weights / root, 0)
        self._pass(mode, self._finish_at + 1, len(program.instructions), progress)
        derivatives = self._buffer[places]
        return logs + self._scales["log_factor"][-1], np.exp(derivatives) if mode == LOGS else derivatives

    def draw_given_last(self, uniforms: Floats, progress: Progress = UNWATCHED) -> Indices:
        """Return an assignment for each state of the last variable, which is the joint table's only one.

        It reads the factors as `differentiate` does. `uniforms` has a row for each variable, as in `trace`.
        """
        mode, kept = self._collect(progress), np.zeros(uniforms.shape, np.int32)
        kept[-1] = np.arange(uniforms.shape[1])
        trace_back(self.program, self._buffer, mode, uniforms, np.empty((5, uniforms.shape[1]), np.int64), kept)
        return kept

    def _collect(self, progress: Progress) -> int:
        """Run up to the root, in logarithms if need be, and return the mode."""
        self._loaded_mode = None
        if self._pass(WEIGHTS, 0, self._finish_at, progress):
            return WEIGHTS
        self._pass(LOGS, 0, self._finish_at, progress)
        return LOGS

    @cached_property
    def _finish_at(self) -> int:
        return int(np.argmax(self.program.instructions[:, 0] == FINISH))

    def _pass(self, mode: int, begin: int, end: int, progress: Progress) -> bool:
        """Run some instructions on this thread, and return whether the numbers stayed in range."""
        row = Runs(np.empty((1, 0), np.int32), np.empty((1, 0)), np.zeros(1), np.zeros((1, 0)))
        stages = self._stages if self.program.seconds > _SHORT_SECONDS else [(begin, end, False)]
        for first, stop, _ in stages:
            self._interpret(row, mode, max(first, begin), min(stop, end))
            progress.tick()
            if row.log_weights[0] == OUT_OF_RANGE:
                return False
        return True

    def _run(self, runs: Runs, mode: int, progress: Progress) -> None:
        begin = self.program.restart if mode == self._loaded_mode else 0
        self._loaded_mode = mode
        if self.program.seconds < (_SHORT_SECONDS if self._threads > 1 or mode == LOGS else _STAGE_SECONDS):
            self._interpret(runs, mode, begin, len(self.program.instructions))
            progress.tick()
            return
        with ThreadPoolExecutor(max(1, self._threads - 1)) as pool:
            for row in map(runs.row, range(len(runs.fixed))):
                self._run_in_stages(row, mode, begin, pool, progress)
                begin = self.program.restart

    def _run_in_stages(self, row: Runs, mode: int, begin: int, pool: ThreadPoolExecutor, progress: Progress) -> None:
        def take(pieces: Iterable[int]) -> None:
            for piece in pieces:
                self._interpret(row, mode, piece, piece + 1)

        for first, end, shared in self._stages:
            if shared:
                pieces = iter(range(first, end))
                helpers = [pool.submit(take, pieces) for _ in range(min(self._threads, end - first) - 1)]
                take(pieces)
                for helper in helpers:
                    helper.result()
            else:
                self._interpret(row, mode, max(first, begin), end)
            progress.tick()
            if not math.isfinite(row.log_weights[0]):
                return

    @cached_property
    def _stages(self) -> list[tuple[int, int, bool]]:
        """Ranges of instructions: the pieces of one step, which threads may share, or what comes between those."""
        kinds, subjects, _ = self.program.instructions.T
        working = np.flatnonzero((kinds == COLLECT) | (kinds == DISTRIBUTE))
        steps = self.program.steps[subjects[working]]
        shared, seconds = np.zeros(len(kinds), np.bool_), np.zeros(len(kinds))
        shared[working] = np.where(kinds[working] == COLLECT, steps["pieces"], steps["pieces_down"]) > 1
        seconds[working] = steps["seconds"]
        labels = np.where(shared, -1 - subjects, np.cumsum(seconds) // _STAGE_SECONDS)
        cuts = [0, *(np.flatnonzero(np.diff(labels)) + 1).tolist(), len(kinds)]
        return [(first, end, bool(shared[first])) for first, end in pairwise(cuts)]

    def _interpret(self, runs: Runs, mode: int, begin: int, end: int) -> None:
        interpret(self.program, self._buffer, self._scales, self._states, self._strides, mode, begin, end, *runs)
