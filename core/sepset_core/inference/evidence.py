"""Evidence, and many cases of it that share one plan; and the way between names and numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Floats, Indices, starts_of
from sepset_core.errors import ImpossibleEvidence, InvalidRequest, listed, shown
from sepset_core.inference.junction_tree.network import VARYING, Query, no_variables
from sepset_core.models import Model
from sepset_core.spelling import Value
from sepset_core.variables import Variables

MOMENTS = ("mean", "variance")


class Case(NamedTuple):
    """The observed state of some variables, a weight for each state of some, and the value of some continuous ones."""

    states: Mapping[int, int]
    weights: Mapping[int, Sequence[float]] = {}
    numbers: Mapping[int, float] = {}


def numbered_weights(variables: Variables, likelihoods: Mapping[str, Mapping[str, float]]) -> dict[int, list[float]]:
    """Return soft evidence by number. Raises unless it weighs each state of a variable exactly once."""
    weights = {}
    for name, given in likelihoods.items():
        variable = variables.index(name)
        if variables.is_continuous(variable):
            raise InvalidRequest(f"{shown(name)} is continuous, and has no states to weigh; give it in 'evidence'.")
        states = variables.states[variable]
        by_number = {variables.state_index(variable, state): weight for state, weight in given.items()}
        if missing := [state for number, state in enumerate(states) if number not in by_number]:
            raise InvalidRequest(f"The likelihoods of {shown(name)} lack {listed(missing)}; weigh every state.")
        if len(given) > len(states):
            raise InvalidRequest(f"The likelihoods of {shown(name)} spell a state in two ways; weigh each once.")
        weights[variable] = [by_number[number] for number in range(len(states))]
    return weights


def numbered_case(
    variables: Variables, evidence: Mapping[str, Value | None], likelihoods: Mapping[str, Mapping[str, float]] = {}
) -> Case:
    """Return evidence by number, leaving out the gaps. Raises `UnknownVariable` or `UnknownState`."""
    states, numbers = {}, {}
    for name, value in evidence.items():
        if value is None or value != value:  # A data frame has NaN for a gap.
            continue
        if variables.is_continuous(variable := variables.index(name)):
            numbers[variable] = variables.number_of(variable, value)
        else:
            states[variable] = variables.state_index(variable, value)
    return Case(states, numbered_weights(variables, likelihoods), numbers)


def named_states(variables: Variables, values: Sequence[float]) -> dict[str, str | float]:
    """Return an assignment of every variable by name. A continuous variable keeps its number."""
    columns = zip(variables.names, variables.states, values, strict=True)
    return {name: states[int(value)] if states else value for name, states, value in columns}


def named_marginals(variables: Variables, targets: Sequence[int], numbers: Floats) -> dict[str, dict[str, float]]:
    """Return marginals by name, from the probabilities of each target's states in turn, or its mean and variance."""
    rest, names, states = iter(numbers.tolist()), variables.names, variables.states
    return {names[target]: dict(zip(states[target] or MOMENTS, rest, strict=False)) for target in targets}


def query_for(cases: Sequence[Case], joint: Indices | None = None) -> Query:
    """Return a query with no targets yet. What only some cases observe becomes weights of 0 and 1 in those."""
    joint = no_variables() if joint is None else joint
    always, ever, weighted = set(cases[0].states), set[int](), set[int]()
    for case in cases:
        always.intersection_update(case.states)
        ever.update(case.states)
        weighted.update(case.weights)
    always.difference_update(joint.tolist())
    return Query(joint=joint, observed=_ascending(always), weighted=_ascending(weighted | (ever - always)))


def query_for_states(evidence: Mapping[int, int]) -> Query:
    """Return a query with no targets yet, which holds for these very states."""
    cases = [Case(evidence)]
    return settled(query_for(cases), cases)


def settled(query: Query, cases: Sequence[Case]) -> Query:
    """Return a query that holds only for these cases' states, where all of them agree, and so can plan on those."""
    states = observed_states(query, cases)
    return replace(query, settled=np.where((states == states[0]).all(axis=0), states[0], np.int32(VARYING)))


def observed_states(query: Query, cases: Sequence[Case]) -> Indices:
    """Return a row for each case, with the state of each observed variable."""
    observed = query.observed.tolist()
    return np.array([[case.states[variable] for variable in observed] for case in cases], np.int32)


def state_weights(model: Model, query: Query, cases: Sequence[Case]) -> Floats:
    """Return a row for each case, with a weight for each state of each weighted variable."""
    if not len(query.weighted):
        return np.empty((len(cases), 0))
    sizes = model.variables.sizes[query.weighted]
    starts, columns = starts_of(sizes), dict(zip(query.weighted.tolist(), range(len(sizes)), strict=True))
    weights, states = np.ones((len(cases), starts[-1])), np.full((len(cases), len(sizes)), VARYING)
    for row, case in enumerate(cases):
        for variable, given in case.weights.items():
            weights[row, starts[columns[variable]] : starts[columns[variable] + 1]] = given
        for variable in case.states.keys() & columns.keys():
            states[row, columns[variable]] = case.states[variable]
    wanted = np.repeat(states, sizes, axis=1)
    weights *= (wanted == VARYING) | (wanted == np.arange(starts[-1]) - np.repeat(starts[:-1], sizes))
    return weights


def impossible(query: Query) -> ImpossibleEvidence:
    """Return the error for a case of `query` whose total weight is zero."""
    if len(query.observed) or len(query.weighted):
        return ImpossibleEvidence("The evidence has probability zero in this model; correct or remove part of it.")
    return ImpossibleEvidence("The model's factors give every assignment the weight zero; correct its values.")


def _ascending(variables: set[int]) -> Indices:
    return np.array(sorted(variables), np.int32)
