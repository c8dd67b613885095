"""Markov blankets, and which variables matter to a target once some are given."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Indices, Integers
from sepset_core.errors import InvalidRequest, shown
from sepset_core.independence.arcs import arcs_of
from sepset_core.independence.ball import reached
from sepset_core.independence.separation import check_unselected
from sepset_core.independence.sites import lattice_of, neighboring_sites
from sepset_core.models import Model
from sepset_core.models.graph import Dag


class Relevance(NamedTuple):
    """The other observed variables. The target is independent of the redundant and the irrelevant, given the rest."""

    requisite: Integers
    redundant: Integers
    relevant: Integers
    irrelevant: Integers


def markov_blanket(model: Model, variables: Sequence[str]) -> list[str]:
    """Return the observed variables that are not separated from `variables` by all the other observed ones.

    With nothing hidden these are the parents, children and co-parents, or the neighbours.
    """
    return model.variables.named(np.sort(np.concatenate(list(blanket_roles(model, variables).values()))))


def blanket_roles(model: Model, variables: Sequence[str]) -> dict[str, Integers]:
    """Split a blanket by role, with each variable under the first that fits. A lattice builds no graph for this."""
    if lattice := lattice_of(model):
        sites = np.array(list(map(model.variables.index, variables)), np.int64)
        return {"neighbors": np.setdiff1d(neighboring_sites(lattice, sites), sites), "through_hidden": sites[:0]}
    arcs, targets = arcs_of(model), _targets(model, variables)
    observed = ~model.variables.latent
    left = reached(arcs, targets, observed) & observed
    left[targets] = False
    near = {"neighbors": arcs.up.take(targets).items}
    if isinstance(model.graph, Dag):
        children = np.unique(arcs.down.take(targets).items)
        near = {"parents": near["neighbors"], "children": children, "co_parents": arcs.up.take(children).items}
    roles = {}
    for role, members in near.items():
        roles[role] = np.unique(members[left[members]]).astype(np.int64)
        left[members] = False
    return roles | {"through_hidden": np.flatnonzero(left)}


def relevance(model: Model, variables: Sequence[str], given: Sequence[str]) -> Relevance:
    """Say which of the given `variables` depend on, and which others could still tell anything about them."""
    arcs, targets = arcs_of(model), _targets(model, variables)
    known = model.variables.selected.copy()
    known[model.variables.indices(given)] = True
    if known[targets].any():
        name = shown(variables[int(known[targets].argmax())])
        raise InvalidRequest(f"{name} is in both 'variables' and 'given'; the two must not overlap.")
    touched, unknown = reached(arcs, targets, known), ~known & ~model.variables.latent
    unknown[targets] = False
    return Relevance(*(np.flatnonzero(kind & state) for kind in (known, unknown) for state in (touched, ~touched)))


def _targets(model: Model, variables: Sequence[str]) -> Indices:
    targets = model.variables.indices(variables)
    check_unselected(model, targets)
    return targets
