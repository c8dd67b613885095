"""The posteriors of a few targets for each row of a table of states, in which any cell may be a gap."""

from functools import cached_property

import numpy as np

from sepset_core.arrays import Floats, Indices
from sepset_core.costs import Cost
from sepset_core.errors import ImpossibleEvidence, TooLarge
from sepset_core.inference.elimination import Elimination
from sepset_core.inference.evidence import Case
from sepset_core.inference.junction_tree.network import no_variables
from sepset_core.inference.marginal import MarginalsQuestion
from sepset_core.inference.planner import QUICK_SEARCH, Forecast, Planner
from sepset_core.inference.question import Admit
from sepset_core.models import require_tables
from sepset_core.progress import UNWATCHED, Progress

_SECONDS_PER_CASE, _SECONDS_PER_OBSERVED_STATE = 8e-6, 0.25e-6
_LONGEST_TRIAL_SECONDS, _LONGEST_ROW_SECONDS = 0.002, 0.05
_STATES_AT_ONCE = 1 << 20


class RowPosteriors:
    """Answers a row by `Elimination` for as long as that costs less than a junction tree would, and else by the tree.

    A row has a state for every variable, or a negative number for a gap. The rows of `sample` stand for all, in the
    choice between the two and in the forecast.
    """

    def __init__(self, planner: Planner, admit: Admit, targets: Indices, sample: Indices) -> None:
        self._planner, self._admit, self._targets = planner, admit, targets
        self._known_log_partition = 0.0 if require_tables(planner.model).conditional else None
        self._elimination = Elimination(planner.model, targets)
        self._tree = self._question(sample, targets).forecast(QUICK_SEARCH, Cost())
        by_tree = _SECONDS_PER_CASE + _SECONDS_PER_OBSERVED_STATE * int((sample >= 0).sum()) / len(sample)
        by_tree += self._tree.cost.seconds / len(sample)
        trial = self._elimination.run(sample, min(by_tree, _LONGEST_TRIAL_SECONDS))
        self._declined = float(np.isnan(trial.log_weights).mean())
        self._row_seconds = float(trial.seconds.mean()) + self._declined * by_tree
        # What is spent on a row that is then declined is lost.
        is_hopeless = self._declined > 0.9 and by_tree <= _LONGEST_TRIAL_SECONDS
        self._patience = 0.0 if is_hopeless else min(by_tree, _LONGEST_ROW_SECONDS)

    def forecast(self, rows: int, writing: Cost) -> Forecast:
        cost = self._elimination.cost + writing
        if self._declined and self._tree.plan:
            return self._planner.forecast(self._tree.plan, rows * self._row_seconds, cost)
        cost += Cost(rows * self._row_seconds)
        if self._known_log_partition is not None:
            return Forecast(None, cost, writing, final=True)
        whole = self._no_evidence.forecast(QUICK_SEARCH, cost)
        if whole.plan and whole.plan.too_wide:
            raise TooLarge(
                "A row's log evidence needs ln Z of the whole model, which is far too wide for exact inference. "
                "Posteriors alone do not: ask for them as the marginals of many cases."
            )
        return whole

    def run(self, states: Indices, threads: int = 1, progress: Progress = UNWATCHED) -> tuple[Floats, Floats]:
        """Return ln P(row) for each row, which is -inf if it is impossible, and each target's posterior in turn."""
        log_weights, probabilities, _ = self._elimination.run(states, self._patience, progress.within(0, 0.5))
        declined, length = np.flatnonzero(np.isnan(log_weights)), max(1, _STATES_AT_ONCE // states.shape[1])
        for first in range(0, len(declined), length):
            rows = declined[first : first + length]
            own = progress.within(0.5 + 0.5 * first / len(declined), 0.5 * len(rows) / len(declined))
            answers = self._question(states[rows], self._targets).answer(threads, own)
            for row, found in zip(rows.tolist(), answers, strict=True):
                if isinstance(found, ImpossibleEvidence):
                    log_weights[row] = -np.inf
                else:
                    log_weights[row], probabilities[row] = found.log_weight, found.marginals
        # Rounding must not put a probability above 1, nor that of no evidence below it.
        log_evidence = np.minimum(log_weights - self._log_partition(threads, progress.within(1, 0)), 0)
        log_evidence[states.max(axis=1) < 0] = 0
        return log_evidence, probabilities

    def _log_partition(self, threads: int, progress: Progress) -> float:
        if self._known_log_partition is None:
            (found,) = self._no_evidence.answer(threads, progress)
            if isinstance(found, ImpossibleEvidence):
                raise found
            self._known_log_partition = found.log_weight
        return self._known_log_partition

    @cached_property
    def _no_evidence(self) -> MarginalsQuestion:
        return MarginalsQuestion(self._planner, self._admit, [Case({})], no_variables())

    def _question(self, states: Indices, targets: Indices) -> MarginalsQuestion:
        cases = [Case({variable: state for variable, state in enumerate(row) if state >= 0}) for row in states.tolist()]
        return MarginalsQuestion(self._planner, self._admit, cases, targets)
