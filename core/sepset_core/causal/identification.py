"""Whether the observed distribution determines an effect, and by what formula."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from sepset_core.arrays import Flags, Indices, flagged
from sepset_core.causal.adjustment import AdjustmentProblem, adjusting_in_words, judge
from sepset_core.causal.districts import Districts, Hedge
from sepset_core.causal.formulas import Probability, Product, Scope, Sum, scope_of, written
from sepset_core.causal.front_door import front_door_set
from sepset_core.causal.query import CausalQuery
from sepset_core.costs import Cost
from sepset_core.errors import InvalidRequest, listed
from sepset_core.factorization.formulas import Formula
from sepset_core.graphs import Dag, ancestors, descendants
from sepset_core.independence.explanations import in_words
from sepset_core.progress import UNWATCHED, Progress
from sepset_core.variables import Variables

MAX_FORMULA_VARIABLES = 200
"""With more observed ancestors of the outcomes than this, only a back door's formula is derived."""

Method = Literal["no causal path", "back door", "front door", "general"]

_SECONDS_PER_ANCESTOR, _BYTES_PER_ANCESTOR = 2e-6, 300
_SECONDS_PER_DISTRICT, _SECONDS_PER_DISTRICT_STEP = 5e-5, 5e-9
_FORMULA_SECONDS_PER_VARIABLE, _FORMULA_SECONDS_PER_PAIR = 2e-4, 2e-6


@dataclass(frozen=True)
class Identification:
    """`identifiable` is None where selection leaves it undecided. `through` is a back door's or a front door's set.

    The `formula` numbers variables as the query's graph does. Only exposures and outcomes are free in it.
    """

    query: CausalQuery
    identifiable: bool | None
    explanation: str
    method: Method | None = None
    through: Sequence[str] = ()
    formula: Product | None = None
    hedge: Hedge | None = None

    def written(self) -> Formula | None:
        if self.formula is None:
            return None
        query = self.query
        return written(self.formula, query.dag.variables.names, scope_of(query.exposures), scope_of(query.outcomes))


def identify(query: CausalQuery, progress: Progress = UNWATCHED) -> Identification:
    """Find a formula for the distribution of the outcomes when the exposures are set, or show that there is none.

    A back door takes linear time. Otherwise each district takes a few passes over the outcomes' ancestors.
    """
    variables, x, y = query.dag.variables, scope_of(query.exposures), scope_of(query.outcomes)
    if hidden := variables.named(query.ends[variables.latent[query.ends]]):
        raise InvalidRequest(f"Exposures and outcomes must be observed, and the model has {listed(hidden)} as latent.")
    if not query.on_causal_paths.any():
        words = f"The graph has no causal path, so it says that {query} is zero."
        return Identification(query, True, words, "no causal path", formula=Product((Probability(y),)))
    if (given := AdjustmentProblem(query).minimal) is not None:
        names, z = variables.named(given), scope_of(given)
        formula = _sum(z, Probability(y, x | z), Probability(z)) if z else Product((Probability(y, x),))
        return Identification(query, True, adjusting_in_words(query, names), "back door", names, formula)
    if query.forbidden[query.dag.selected].any():
        return Identification(query, False, f"No formula gives {query}. {judge(query, ()).reason}")
    return _beyond_adjustment(query, progress)


def identification_cost(query: CausalQuery) -> Cost:
    if not query.on_causal_paths.any() or AdjustmentProblem(query).solvable:
        return query.cost
    dag, above = query.dag, ancestors(query.dag.adjacency, query.outcomes)
    hidden = descendants(dag.without_edges(dag.variables.observed, above).adjacency, flagged(~dag.variables.observed))
    tied = hidden | ancestors(dag.adjacency, dag.selected)
    steps, observed = int(dag.parents.lengths[above].sum() + above.sum()), int((above & dag.variables.observed).sum())
    districts = int((tied & above & dag.variables.observed).sum())
    seconds = steps * _SECONDS_PER_ANCESTOR + districts * (_SECONDS_PER_DISTRICT + steps * _SECONDS_PER_DISTRICT_STEP)
    if observed <= MAX_FORMULA_VARIABLES:
        seconds += observed * (_FORMULA_SECONDS_PER_VARIABLE + observed * _FORMULA_SECONDS_PER_PAIR)
    return query.cost + Cost(seconds, steps * _BYTES_PER_ANCESTOR)


def _beyond_adjustment(query: CausalQuery, progress: Progress) -> Identification:
    """Selection makes the noises of its ancestors dependent, just as one hidden cause of them all would.

    A formula for the graph with that cause is right, and a hedge in the graph without it is a proof.
    """
    dag, ancestral = query.dag, _Ancestral(query, tied=ancestors(query.dag.adjacency, query.dag.selected))
    if hedge := ancestral.districts.hedge(progress):
        if dag.selected.size:
            hedge = _Ancestral(query, tied=np.zeros(len(dag), np.bool_)).districts.hedge(progress)
        if hedge is None:
            words = f"No formula was found for {query}. With selection the algorithm is not complete, so one may exist."
            return Identification(query, None, words)
        return Identification(query, False, f"No formula gives {query}. {_hedge_in_words(hedge)}", hedge=hedge)
    found = Identification(query, True, f"No adjustment gives {query}, but a longer formula does.", "general")
    if ancestral.dag.variables.observed.sum() <= MAX_FORMULA_VARIABLES:
        if (door := front_door_set(ancestral.dag, ancestral.exposures, ancestral.outcomes)) is not None:
            return _through_front_door(query, ancestral.origins[door], ancestral.origins[ancestral.exposures])
        if (formula := ancestral.districts.formula(progress)) is not None:
            return replace(found, formula=formula.renumbered(ancestral.origins.tolist()))
    return replace(found, explanation=f"{found.explanation} It is too long to write.")


class _Ancestral:
    """The outcomes' ancestors as a graph of their own, without the selected, and with a hidden cause of the `tied`."""

    def __init__(self, query: CausalQuery, tied: Flags) -> None:
        variables = query.dag.variables
        whole = query.dag.without_edges(variables.selected, np.ones_like(tied))
        kept = ancestors(whole.adjacency, query.outcomes)
        self.origins, number = flagged(kept), np.cumsum(kept, dtype=np.int32) - 1
        cause, children = len(self.origins), number[tied & kept]
        edges = [number[whole.edges[kept[whole.edges[:, 1]]]], np.stack([np.full_like(children, cause), children], 1)]
        notes = {at: {"latent": True} for at in [*number[kept & variables.latent].tolist(), cause]}
        # No variable of a model can have the empty name.
        local = Variables([*variables.named(self.origins), ""], [()] * (cause + 1), notes)
        self.dag = Dag(local, np.concatenate(edges))
        self.exposures, self.outcomes = number[query.exposures[kept[query.exposures]]], number[query.outcomes]
        self.districts = Districts(self.dag, self.exposures, self.outcomes)


def _through_front_door(query: CausalQuery, mediators: Indices, exposures: Indices) -> Identification:
    x, y, m = scope_of(exposures), scope_of(query.outcomes), scope_of(mediators)
    names = query.dag.variables.named(mediators)
    formula = _sum(m, Probability(m, x), *_sum(x, Probability(x), Probability(y, x | m)).above)
    words = f"No adjustment gives {query}, but the front door through {in_words(names)} does."
    return Identification(query, True, words, "front door", names, formula)


def _hedge_in_words(hedge: Hedge) -> str:
    inner = set(hedge.inner)
    others = [name for name in hedge.outer if name not in inner]
    return (
        f"Hidden causes tie {in_words(others)} to {in_words(hedge.inner)}, and directed paths within these lead to "
        f"{in_words(hedge.roots)} as well. Two models can then agree on all that is observed, and differ in the effect."
    )


def _sum(over: Scope, *factors: Probability | Sum) -> Product:
    return Product((Sum(over, Product(factors)),))
