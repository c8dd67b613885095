"""The factors of a model, and its free parameters beside those of a full table."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sepset_core.costs import Cost
from sepset_core.factorization.formulas import Formula, Term, ising_formula, product_formula
from sepset_core.factorization.parameters import JointSize, conditional_parameters, joint_size, log_linear_parameters
from sepset_core.factorization.scopes import clique_cost, scopes_of
from sepset_core.graphs.cliques import Scope
from sepset_core.models import Couplings, Model, require_couplings
from sepset_core.progress import UNWATCHED, Progress

MAX_TERMS = 10_000
MAX_TERM_NAMES = 200_000

_SECONDS_PER_LISTED_TERM = 3e-6
# An element is a variable or an edge.
_SECONDS_PER_ELEMENT_OF_FAMILIES = 6e-7
_SECONDS_PER_ELEMENT_OF_CLIQUES = 4e-6
_SECONDS_PER_COUNTED_MEMBER = 4e-6
_BYTES_PER_ELEMENT = 400


class Factorization(NamedTuple):
    formula: Formula
    terms: list[Term]
    """The first factors, up to `MAX_TERMS` of them or `MAX_TERM_NAMES` names."""
    factor_count: int
    parameters: int | None
    """The free parameters; None with no `joint`, or if the factors overlap in too many ways to count them."""
    joint: JointSize | None
    """None if a variable is neither discrete nor continuous, or if no numbers could fit the two kinds."""


def factorize(model: Model, progress: Progress = UNWATCHED) -> Factorization:
    """Write a model as a product of factors, and count its free parameters. Its own numbers are not needed.

    Linear in the model, but for the search for a Markov network's cliques. A lattice is counted from its shape.
    """
    if isinstance(model.distribution, Couplings):
        return _factorize_ising(model, model.distribution)
    scopes, sizes = scopes_of(model, progress), model.variables.sizes.tolist()
    terms = _first_terms(model, scopes)
    formula = product_formula(model, terms, len(scopes))
    if not _could_have_numbers(model):
        return Factorization(formula, terms, len(scopes), None, None)
    parameters: int | None
    if model.graph.directed:
        parameters = conditional_parameters(scopes, sizes)
    elif model.variables.continuous.any():
        parameters = 2 * len(sizes) + len(model.graph.edges)
    else:
        parameters = log_linear_parameters(scopes, sizes, progress)
    return Factorization(formula, terms, len(scopes), parameters, joint_size(Counter(sizes)))


def factorization_cost(model: Model) -> Cost:
    """Return the cost of `factorize`."""
    listing = 2e-4 + _SECONDS_PER_LISTED_TERM * min(2 * len(model.variables), MAX_TERMS)
    if _is_uniform_lattice(model):
        return Cost(listing)
    graph = model.graph
    if graph.slow_to_list:  # Its edges cannot be counted yet, so the cost is scaled from that of listing them.
        return Cost(5 * graph.adjacency_cost.seconds, 2 * graph.adjacency_cost.memory_bytes)
    elements = len(graph) + len(graph.edges)
    if graph.directed or isinstance(model.distribution, Couplings):
        return Cost(listing + _SECONDS_PER_ELEMENT_OF_FAMILIES * elements, _BYTES_PER_ELEMENT * elements)
    linear = Cost(listing + _SECONDS_PER_ELEMENT_OF_CLIQUES * elements, _BYTES_PER_ELEMENT * elements)
    return linear + clique_cost(model, _SECONDS_PER_COUNTED_MEMBER)


def _could_have_numbers(model: Model) -> bool:
    """In a Bayesian network no discrete variable has a continuous parent, and the other kinds cannot mix the two."""
    continuous, (tails, heads) = model.variables.continuous, model.graph.edges.T
    if not (continuous | (model.variables.sizes > 0)).all():
        return False
    if model.graph.directed:
        return not (continuous[tails] & ~continuous[heads]).any()
    return bool(continuous.all() or not continuous.any())


def _first_terms(model: Model, scopes: Sequence[Scope]) -> list[Term]:
    terms, names = [], 0
    for factor, scope in enumerate(scopes[:MAX_TERMS]):
        names += len(scope)
        if names > MAX_TERM_NAMES:
            break
        terms.append(Term(model.variables.named(np.array(scope, np.int64)), model.factor_name(factor)))
    return terms


def _factorize_ising(model: Model, couplings: Couplings) -> Factorization:
    """There is a factor for each bond and each field that is not zero, and a parameter for each bond and each spin."""
    spins, grid = len(model.variables), model.graph.grid
    scopes: Sequence[Scope]
    if grid and _is_uniform_lattice(model) and spins >= MAX_TERMS:
        bonds = grid.edge_count
        factor_count = bonds + spins if couplings.uniform_field else bonds
        sites, neighbors = grid.neighbors(np.arange(MAX_TERMS))
        forwards = sites < neighbors
        scopes = sorted(set(zip(sites[forwards].tolist(), neighbors[forwards].tolist(), strict=True)))
    else:
        scopes = scopes_of(model)
        bonds, factor_count = len(couplings.bonds.pairs), len(scopes)
    formula = ising_formula(couplings.convention)
    return Factorization(formula, _first_terms(model, scopes), factor_count, bonds + spins, joint_size({2: spins}))


def _is_uniform_lattice(model: Model) -> bool:
    """Whether every site has the same bonds and field as any other, so that the shape tells the factors."""
    return model.graph.grid is not None and require_couplings(model).uniform_field is not None
