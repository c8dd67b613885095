"""What to adjust for.

A set is valid if it holds nothing forbidden, and separates the exposures from the outcomes in the back-door graph.
This is the *adjustment criterion*, which is complete where Pearl's back-door criterion is not, and by it finding sets
is finding separators. For a direct effect it is the single-door criterion.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from sepset_core.arrays import Floats, Indices, flagged
from sepset_core.causal.query import CausalQuery
from sepset_core.errors import InvalidRequest, listed
from sepset_core.graphs import ancestors, descendants, directed_path
from sepset_core.independence import Certificate, OpenPath, SeparatorProblem, prove
from sepset_core.independence.bayes_ball import reached
from sepset_core.independence.explanations import in_words, openness_in_words, route_in_words
from sepset_core.independence.min_cut import cheapest_cut
from sepset_core.independence.proofs import MAX_PROOF_VARIABLES
from sepset_core.independence.separation import VariableSet, numbers_of
from sepset_core.progress import UNWATCHED, Progress
from sepset_core.statement import Statement, written_name

Role = Literal["mediator", "descendant"]


@dataclass(frozen=True)
class Forbidden:
    """A variable that must not be given: a mediator on the causal `path`, or a descendant by `path` of its start.

    `length` is the number of the path's variables before it was cut, as an `OpenPath` is.
    """

    variable: str
    role: Role
    path: list[str]
    length: int

    @property
    def truncated(self) -> bool:
        return self.length != len(self.path)


@dataclass(frozen=True)
class Judgement:
    """Whether adjusting for `given` yields an effect. A certificate or an open path is in the back-door graph."""

    query: CausalQuery
    given: list[str]
    proof: Certificate | OpenPath | Forbidden

    @property
    def valid(self) -> bool:
        return isinstance(self.proof, Certificate)

    @property
    def claim(self) -> str:
        return adjusting_in_words(self.query, self.given, self.valid)

    @property
    def explanation(self) -> str:
        return f"{self.claim} {self.reason}"

    @property
    def reason(self) -> str:
        proof = self.proof
        if isinstance(proof, Certificate):
            return f"Apart from the causal paths, {proof.explanation[0].lower()}{proof.explanation[1:]}"
        if isinstance(proof, OpenPath):
            route = route_in_words(proof.variables, proof.forwards, proof.length)
            why = openness_in_words(proof.variables[1:-1], proof.junctions, proof.openers)
            return f"The biasing path {route} is open: {why}."
        name = written_name(proof.variable)
        if proof.variable in self.query.selected:
            name = f"The selected {name}"
        route = route_in_words(proof.path, [True] * len(proof.path), proof.length)
        if proof.role == "mediator":
            return f"{name} is a mediator, on the causal path {route}."
        above = "outcome" if self.query.dag.variables.index(proof.path[0]) in self.query.outcomes else "mediator"
        return f"{name} descends from the {above} {written_name(proof.path[0])}, by {route}."


def judge(query: CausalQuery, given: VariableSet) -> Judgement:
    """Decide whether `given` is a valid adjustment set, and prove it. Linear in the graph."""
    dag, named = query.dag, query.dag.variables.named
    members = _adjustable(query, given)
    conditioned = np.concatenate([members, dag.selected])
    if (forbidden := conditioned[query.forbidden[conditioned]]).size:
        # A mediator is the plainest fault, and comes before what descends from it.
        worst = forbidden[np.argmax(query.on_causal_paths[forbidden])]
        return Judgement(query, named(members), _why_forbidden(query, int(worst)))
    statement = Statement(named(query.exposures), named(query.outcomes), named(members))
    return Judgement(query, named(members), prove(query.back_door_graph, statement))


class AdjustmentProblem:
    """The valid sets that hold `required`, and otherwise only `allowed` variables.

    A set is an ascending array of the numbers of observed variables. Each method gives one whenever any is valid.
    """

    def __init__(self, query: CausalQuery, required: VariableSet = (), allowed: VariableSet | None = None) -> None:
        self.query, self.required = query, _adjustable(query, required)
        self._usable = query.covariates
        if allowed is not None:
            self._usable = self._usable & query.dag.flags(numbers_of(query.dag, allowed))
        self.separators = SeparatorProblem(
            query.back_door_graph, query.exposures, query.outcomes, self.required, flagged(self._usable)
        )

    @property
    def solvable(self) -> bool:
        return self.minimal is not None

    @cached_property
    def minimal(self) -> Indices | None:
        """The minimal set nearest to the exposures. Linear in the graph."""
        if self.query.forbidden[self.required].any() or self.query.forbidden[self.query.dag.selected].any():
            return None
        found = self.separators.minimal()
        return None if found is None else self._unselected(found)

    def all_minimal(self, progress: Progress = UNWATCHED) -> Iterator[Indices]:
        """Yield each set from which nothing can be dropped, with polynomial delay."""
        if self.solvable:
            yield from map(self._unselected, self.separators.all_minimal(progress))

    def cheapest(self, costs: Floats, progress: Progress = UNWATCHED) -> Indices | None:
        """Return the minimal set with the least sum of `costs`."""
        found = cheapest_cut(self.separators, costs, progress) if self.solvable else None
        return None if found is None else self._unselected(found)

    def canonical(self) -> Indices | None:
        """Return every usable ancestor of the exposures, the outcomes, the required and the selected. Linear."""
        return self._ancestral if self.solvable else None

    def optimal(self) -> Indices | None:
        """Return the set whose estimate has the least asymptotic variance, if one set has in every distribution.

        Two steps never raise that variance: adding variables that say nothing more about the exposures, and dropping
        those that say nothing more about the outcomes. Both are taken in full, from the canonical set. With nothing
        hidden, that leaves the *O-set*: the other parents of the variables on the causal paths. Linear in the graph.
        """
        if not self.solvable:
            return None
        query, adjacency = self.query, self.query.back_door_graph.adjacency
        chosen = query.dag.flags(self._ancestral)
        # With no causal path, effects of the outcome are valid too. They would hide an effect that the graph missed.
        harmless = self._usable & ~descendants(adjacency, query.outcomes)
        chosen |= harmless & ~reached(adjacency, query.exposures, chosen)
        chosen &= reached(adjacency, query.outcomes, chosen | query.dag.flags(query.exposures))
        chosen[self.required] = True
        return flagged(chosen)

    def obstacle(self) -> Judgement:
        """If no set is valid, show a forbidden variable that must be given, or else why the canonical set fails."""
        forced = judge(self.query, self.required)
        return forced if isinstance(forced.proof, Forbidden) else judge(self.query, self._ancestral)

    @cached_property
    def _ancestral(self) -> Indices:
        dag = self.query.dag
        above = ancestors(dag.adjacency, np.concatenate([self.query.ends, self.required, dag.selected]))
        return flagged(above & self._usable | dag.flags(self.required))

    def _unselected(self, separator: Indices) -> Indices:
        dag = self.query.dag
        return separator[~dag.variables.selected[separator]] if dag.selected.size else separator


def adjusting_in_words(query: CausalQuery, given: Sequence[str], valid: bool = True) -> str:
    return f"Adjusting for {in_words(given) or 'nothing'} {'gives' if valid else 'does not give'} {query}."


def _adjustable(query: CausalQuery, variables: VariableSet) -> Indices:
    """Number a set that someone means to adjust for, without the selected variables, which are given anyway."""
    members, declared = np.unique(numbers_of(query.dag, variables)), query.dag.variables
    if ends := declared.named(np.intersect1d(members, query.ends)):
        raise InvalidRequest(f"An exposure or an outcome cannot be adjusted for; leave out {listed(ends)}.")
    if hidden := declared.named(members[declared.latent[members]]):
        raise InvalidRequest(f"A latent variable cannot be adjusted for; leave out {listed(hidden)}.")
    return np.compress(~declared.selected[members], members)


def _why_forbidden(query: CausalQuery, variable: int) -> Forbidden:
    variables = query.dag.variables
    role: Role = "mediator" if query.on_causal_paths[variable] else "descendant"
    if role == "mediator":
        adjacency = query.intervened.adjacency
        before = directed_path(adjacency, query.exposures, variable)
        outcome = query.outcomes[descendants(adjacency, before[-1:])[query.outcomes]][0]
        path = np.concatenate([before, directed_path(adjacency, before[-1:], outcome)[1:]])
    else:
        path = directed_path(query.dag.adjacency, flagged(query.on_causal_paths), variable)
    return Forbidden(variables.names[variable], role, variables.named(path[:MAX_PROOF_VARIABLES]), len(path))
