"""What would happen if some variables were set, and not merely seen.

An exposure and an outcome are associated along causal paths, and along any other path that is open, which biases the
comparison. The functions here say what blocks those, whether the effect can be known at all, and how large it is.
They answer with names; `CausalQuery`, `AdjustmentProblem` and `InstrumentSearch`, on which they stand, use numbers.
"""

from collections.abc import Iterator

from sepset_core.causal.adjustment import AdjustmentProblem, judge
from sepset_core.causal.identification import Identification, identify
from sepset_core.causal.instruments import InstrumentSearch
from sepset_core.causal.interventions import intervened
from sepset_core.causal.query import CausalQuery, marked
from sepset_core.graphs import Dag
from sepset_core.independence.separation import VariableSet

__all__ = [
    "AdjustmentProblem",
    "CausalQuery",
    "Identification",
    "InstrumentSearch",
    "adjustment_sets",
    "find_instruments",
    "identify",
    "intervened",
    "is_adjustment_set",
    "judge",
    "marked",
]


def adjustment_sets(dag: Dag, exposures: VariableSet, outcomes: VariableSet) -> Iterator[list[str]]:
    """Yield each minimal set that gives the total effect when it is adjusted for, with polynomial delay.

    >>> dag = Dag.from_edges([("age", "dose"), ("age", "cure"), ("dose", "level"), ("level", "cure")])
    >>> list(adjustment_sets(dag, ["dose"], ["cure"]))
    [['age']]
    """
    return map(dag.variables.named, AdjustmentProblem(CausalQuery(dag, exposures, outcomes)).all_minimal())


def is_adjustment_set(dag: Dag, exposures: VariableSet, outcomes: VariableSet, given: VariableSet) -> bool:
    """Return whether adjusting for `given` gives the total effect in every model of the graph. Linear in the graph.

    >>> dag = Dag.from_edges([("age", "dose"), ("age", "cure"), ("dose", "level"), ("level", "cure")])
    >>> is_adjustment_set(dag, ["dose"], ["cure"], ["age", "level"])
    False
    """
    return judge(CausalQuery(dag, exposures, outcomes), given).valid


def find_instruments(dag: Dag, exposure: str, outcomes: VariableSet) -> dict[str, list[str]]:
    """Return each instrument for the total effect, with what it must be conditioned on.

    >>> dag = Dag.from_edges([("lot", "dose"), ("dose", "cure"), ("u", "dose"), ("u", "cure")], latent=["u"])
    >>> find_instruments(dag, "dose", ["cure"])
    {'lot': []}
    """
    found = InstrumentSearch(CausalQuery(dag, [exposure], outcomes))()
    return {dag.variables.names[variable]: dag.variables.named(given) for variable, given in found}
