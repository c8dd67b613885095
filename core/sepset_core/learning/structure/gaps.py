"""Structural EM (Friedman 1997): the search for a graph in rows with gaps.

Fit the current graph by EM, complete each row several times from its posterior, and search the completed rows for a
better graph. Like EM, it is right where the chance that a value is missing depends only on what the row shows.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sepset_core.arrays import Flags
from sepset_core.datasets.dataset import Column, complete_rows
from sepset_core.learning.fitting import FitSettings
from sepset_core.learning.imputation import imputed
from sepset_core.learning.observations import Observations
from sepset_core.learning.structure.graphs import fit_graph, parameters_of
from sepset_core.learning.structure.knowledge import Knowledge
from sepset_core.learning.structure.scores import Scores
from sepset_core.models import BayesianNetwork
from sepset_core.progress import Progress

COMPLETIONS, MOST_ROUNDS, USUAL_ROUNDS = 5, 12, 5


@dataclass(frozen=True, eq=False)
class StructuralEm:
    observed: Observations
    knowledge: Knowledge
    price: float
    settings: FitSettings
    seed: list[int]

    def best_dag(self, search: Callable[[Scores, Progress], Flags], progress: Progress) -> Flags:
        """Go round for as long as the penalised likelihood of what was observed improves, with checkpoints."""
        state: dict[str, Any] = progress.checkpoint() or {
            "next": self.knowledge.required,
            "round": 0,
            "score": -math.inf,
        }
        while state["round"] < MOST_ROUNDS:
            done = 1 - 0.7 ** state["round"]
            progress.report(done, state.copy)
            own = progress.within(done, 0.1 * (1 - done))
            network, score = self._fit(state["next"], own)
            if score <= state["score"] + 0.1:
                break
            random = np.random.default_rng([*self.seed, state["round"], 1])
            knowledge = replace(self.knowledge, start=state["next"]) if state["round"] else self.knowledge
            found = search(self._scores(network, knowledge, random, own), own.within(1, 2))
            state = {"best": state["next"], "score": score, "next": found, "round": state["round"] + 1}
        return np.asarray(state["best"])

    def scores_under(self, parents: Flags, knowledge: Knowledge, progress: Progress) -> Scores:
        """Return the scores in rows that this graph has completed."""
        return self._scores(self._fit(parents, progress)[0], knowledge, np.random.default_rng(self.seed), progress)

    def _fit(self, parents: Flags, progress: Progress) -> tuple[BayesianNetwork, float]:
        fitted = fit_graph(self.observed, parents, True, self.settings, progress)
        assert fitted.log_likelihood is not None
        network = BayesianNetwork(fitted.document)
        return network, fitted.log_likelihood - self.price * (parameters_of(network.graph, progress) or 0)

    def _scores(
        self, network: BayesianNetwork, knowledge: Knowledge, random: np.random.Generator, progress: Progress
    ) -> Scores:
        """A row that stands for many cases is completed for each of them, since they need not lack the same values."""
        observed, complete = self.observed, complete_rows(self.observed.columns)
        assert network.distribution and complete is not None
        weights = observed.row_weights
        cases = np.ceil(weights[~complete]).astype(np.int64)
        copies = observed.take(np.repeat(np.flatnonzero(~complete), COMPLETIONS * cases), None)
        drawn = imputed(network.distribution.declared, copies, self.settings.effort(1), random, progress)
        columns = [
            Column(column.name, np.concatenate([column.values[complete], own.values]), column.levels)
            for column, own in zip(observed.columns, drawn, strict=True)
        ]
        shares = np.repeat(weights[~complete] / cases, COMPLETIONS * cases)
        completed = replace(
            observed, columns=columns, weights=np.concatenate([COMPLETIONS * weights[complete], shares])
        )
        return Scores(completed, knowledge, self.price, progress, COMPLETIONS)
