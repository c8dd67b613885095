"""The posteriors of a few targets for each row of a table of states, in which any cell may be a gap."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from sepset_core.arrays import Floats, Indices
from sepset_core.costs import Cost
from sepset_core.errors import ImpossibleEvidence, TooLarge
from sepset_core.inference.elimination import Elimination
from sepset_core.inference.evidence import Case
from sepset_core.inference.junction_tree.network import no_variables
from sepset_core.inference.marginal import MarginalsQuestion, Posterior
from sepset_core.inference.planner import QUICK_SEARCH, Forecast, Planner
from sepset_core.inference.question import Admit
from sepset_core.models import require_tables
from sepset_core.progress import UNWATCHED, Progress

MAX_TOO_LARGE_ROWS = 10
"""So many rows may be too wide for the junction tree, and fail alone. Each takes a full search for a plan to find."""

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
        self._tree = self._by_tree(sample)
        if not self._is_admitted(self._tree):
            sample = self._without_too_large(sample)
            self._tree = self._by_tree(sample)
        by_tree = _SECONDS_PER_CASE + _SECONDS_PER_OBSERVED_STATE * int((sample >= 0).sum()) / len(sample)
        by_tree += self._tree.cost.seconds / len(sample)
        trial = self._elimination.run(sample, min(by_tree, _LONGEST_TRIAL_SECONDS))
        self._declined = float(np.isnan(trial.log_weights).mean())
        self._row_seconds = float(trial.seconds.mean())
        if self._declined:  # `by_tree` may be infinite.
            self._row_seconds += self._declined * by_tree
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
        """Return ln P(row) for each row, and each target's posterior in turn.

        The first is -inf for a row that is impossible, and +inf for one that is too large to answer.
        """
        log_weights, probabilities, _ = self._elimination.run(states, self._patience, progress.within(0, 0.5))
        declined, length = np.flatnonzero(np.isnan(log_weights)), max(1, _STATES_AT_ONCE // states.shape[1])
        too_large: list[int] = []
        for first in range(0, len(declined), length):
            rows = declined[first : first + length]
            own = progress.within(0.5 + 0.5 * first / len(declined), 0.5 * len(rows) / len(declined))
            for row, found in zip(rows.tolist(), self._answers(states[rows], threads, own), strict=True):
                if isinstance(found, TooLarge):
                    too_large.append(row)
                    check_too_large_rows(len(too_large))
                elif isinstance(found, ImpossibleEvidence):
                    log_weights[row] = -np.inf
                else:
                    log_weights[row], probabilities[row] = found.log_weight, found.marginals
        # Rounding must not put a probability above 1, nor that of no evidence below it.
        log_evidence = np.minimum(log_weights - self._log_partition(threads, progress.within(1, 0)), 0)
        log_evidence[states.max(axis=1) < 0] = 0
        log_evidence[too_large] = np.inf
        return log_evidence, probabilities

    def _answers(
        self, states: Indices, threads: int, progress: Progress
    ) -> Iterator[Posterior | ImpossibleEvidence | TooLarge]:
        """Ask the junction tree about all the rows together or, if that is too large, about each alone."""
        try:
            yield from self._question(states, self._targets).answer(threads, progress)
        except TooLarge as error:
            if len(states) == 1:
                yield error
                return
            for done, row in enumerate(states):
                yield from self._answers(row[None], threads, progress.within(done / len(states), 1 / len(states)))

    def _without_too_large(self, sample: Indices) -> Indices:
        """Leave out the rows that will fail alone. If they are all, or too many, they stay for the forecast to show."""
        kept = sample[[self._is_admitted(self._by_tree(row[None])) for row in sample]]
        return kept if len(kept) and len(sample) - len(kept) <= MAX_TOO_LARGE_ROWS else sample

    def _by_tree(self, states: Indices) -> Forecast:
        return self._question(states, self._targets).forecast(QUICK_SEARCH, Cost())

    def _is_admitted(self, forecast: Forecast) -> bool:
        try:
            self._admit(forecast)
        except TooLarge:
            return False
        return True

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


def check_too_large_rows(count: int) -> None:
    if count > MAX_TOO_LARGE_ROWS:
        raise TooLarge(
            f"More than {MAX_TOO_LARGE_ROWS} rows have gaps that make them too wide for exact inference within the "
            "limits. Leave such rows out, or fill in more of their cells.",
            limit=MAX_TOO_LARGE_ROWS,
        )
