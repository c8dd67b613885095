"""From a question to a plan: the tables that it needs, whether to read their zeros, and how many trees to use."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from sepset_core.arrays import Flags, Indices, Ragged
from sepset_core.errors import UnsupportedModel
from sepset_core.graphs import ancestors
from sepset_core.inference.junction_tree.network import Network, Query, build_network, no_variables
from sepset_core.inference.junction_tree.ordering import MAX_CLIQUE_BITS
from sepset_core.inference.junction_tree.program import Program, compile_tree
from sepset_core.inference.junction_tree.search import SECONDS_PER_FRESH_BYTE, Effort, Search
from sepset_core.inference.junction_tree.tree import JunctionTree, program_bytes
from sepset_core.models import Factors, Model, require_dag, require_tables
from sepset_core.models.couplings import Couplings

_SETUP_SECONDS_PER_VARIABLE, _SETUP_SECONDS_PER_AXIS, _SETUP_SECONDS_PER_TREE = 1e-6, 0.2e-6, 150e-6
_SECONDS_PER_SCANNED_ENTRY, _SECONDS_PER_COMPILED_STEP = 8e-9, 1e-6
_SHARE_OF_COLLECT = 0.45
_SLOWDOWN_IN_LOGS, _HARMLESS_SECONDS = 20, 0.001
# Past this a double cannot hold a logarithm to six decimals, nor so the probabilities that it decides.
_LARGEST_LOG_TO_SUM, _LARGEST_LOG = 1e9, 1e290

Recipe = list[dict[str, Any]]
"""What a search found, as arrays and numbers from which `restore_plan` makes the same plan."""


@dataclass(frozen=True, eq=False)
class Subplan:
    """One tree over one network. `use_zeros` and the tree are all that another process needs to make it again."""

    network: Network
    tree: JunctionTree
    use_zeros: bool

    @cached_property
    def program(self) -> Program:
        return compile_tree(self.network, self.tree)

    @property
    def nbytes(self) -> int:
        return program_bytes(len(self.tree.children), len(self.network.sizes), self.tree.memory_bytes)

    def slices(self, share: tuple[int, int]) -> range:
        """Return the i-th of n shares of the slices, for `share` = (i, n)."""
        return range(self.tree.slices * share[0] // share[1], self.tree.slices * (share[0] + 1) // share[1])

    def fixed_states(self, observed: Indices, slices: range) -> Indices:
        """Return a row for each of `slices`: the `observed` states, then those of the variables conditioned on."""
        states = np.empty((len(slices), len(observed) + len(self.tree.sliced)), np.int32)
        states[:, : len(observed)], rest = observed, np.arange(slices.start, slices.stop)
        for column, variable in enumerate(self.tree.sliced.tolist(), len(observed)):
            rest, kept = np.divmod(rest, self.network.sizes[variable])
            states[:, column] = self.network.states[variable][kept]
        return states


@dataclass(frozen=True, eq=False)
class Plan:
    """Each target is answered by one of `subplans`, which run one after another; the joint table by the last.

    `seconds` is for one case on one thread, once the buffers are there. With no subplans there is no plan: if it
    is `final` because the model is far too wide, and otherwise because planning needs a larger budget. Any plan that is
    not final may improve.
    """

    query: Query
    subplans: tuple[Subplan, ...]
    seconds: float
    final: bool

    @property
    def too_wide(self) -> bool:
        """Whether the search is over, and every order had a clique of more than 2^64 entries."""
        return self.final and not self.subplans

    @property
    def memory_bytes(self) -> int:
        return max([each.tree.memory_bytes for each in self.subplans], default=0)

    @property
    def slices(self) -> int:
        return max([each.tree.slices for each in self.subplans], default=1)

    @property
    def width(self) -> int:
        return max([each.tree.width for each in self.subplans], default=0)

    @property
    def nbytes(self) -> int:
        """What a cache of plans keeps alive, the model's tables included."""
        own = sum([each.nbytes for each in self.subplans])
        return own + sum(each.network.factors.values.nbytes for each in self.subplans[:1])

    def seconds_for(self, cases: int) -> float:
        steps = sum([len(each.tree.children) for each in self.subplans])
        return self.seconds * cases + SECONDS_PER_FRESH_BYTE * self.memory_bytes + _SECONDS_PER_COMPILED_STEP * steps

    def fits(self, memory_bytes: int, seconds: float) -> bool:
        return bool(self.subplans) and self.memory_bytes <= memory_bytes and self.seconds_for(1) <= seconds

    def recipe(self) -> Recipe:
        return [
            {
                "tree": vars(each.tree) | {"scopes": vars(each.tree.scopes)},
                "targets": each.network.query.targets,
                "joint": each.network.query.joint,
                "use_zeros": each.use_zeros,
            }
            for each in self.subplans
        ]


def make_plan(model: Model, query: Query, effort: Effort) -> Plan:
    """Plan a question within `effort`. Raises if the model has no numbers, or numbers that doubles cannot hold."""
    if _is_wide_lattice(model, len(query.observed)):
        return Plan(query, (), math.inf, final=True)
    first_look = _SETUP_SECONDS_PER_VARIABLE * len(model.variables)
    if not model.has_numbers or effort.affords(first_look):
        # A temperature near zero overflows, which `_check_logs` refuses.
        with np.errstate(over="ignore"):
            first_look = max(first_look, _SETUP_SECONDS_PER_AXIS * len(model.factors.scopes.items))
    if not effort.affords(first_look):
        return Plan(query, (), 10 * first_look, final=False)
    _check_logs(model.factors, query)
    starts = []
    if len(query.targets) or not len(query.joint):
        starts += _split(model, _without_joint(query), effort)
    if len(query.joint):
        starts.append(_Start(model, replace(query, targets=no_variables()), effort))
    subplans, seconds = [], 0.0
    for start in starts:
        tree = start.search.finish()
        if tree is None:
            return Plan(query, (), math.inf, final=not effort.cut_short)
        subplans.append(Subplan(start.search.network, tree, start.use_zeros))
        seconds += _case_seconds(model, subplans[-1], effort.repeats)
    return Plan(query, tuple(subplans), seconds, final=not effort.cut_short)


def restore_plan(model: Model, query: Query, recipe: Recipe) -> Plan:
    """Make the plan that gave `recipe` again, with no search."""
    subplans = []
    for entry in recipe:
        own = replace(query, targets=entry["targets"], joint=entry["joint"])
        network = build_network(model, own, _needed_factors(model, own), entry["use_zeros"])
        tree = JunctionTree(**entry["tree"] | {"scopes": Ragged(**entry["tree"]["scopes"])})
        subplans.append(Subplan(network, tree, entry["use_zeros"]))
    return Plan(query, tuple(subplans), sum(each.tree.seconds for each in subplans), final=True)


class _Start:
    """The first tree for a query, over the network with or without the use of its zeros."""

    def __init__(self, model: Model, query: Query, effort: Effort) -> None:
        needed, factors = _needed_factors(model, query), model.factors
        effort.spend(_SETUP_SECONDS_PER_TREE)
        self.search, self.use_zeros = Search(build_network(model, query, needed, False), effort), False
        stake = self.search.first_stake
        if stake > 8 * _SETUP_SECONDS_PER_TREE and not factors.in_logs:
            scan = _SECONDS_PER_SCANNED_ENTRY * int(factors.values.lengths[needed].sum()) + _SETUP_SECONDS_PER_TREE
            if stake > 2 * scan and effort.affords(scan):
                effort.spend(scan)
                search = Search(build_network(model, query, needed, True), effort)
                if search.first_stake <= 2 * stake:
                    self.search, self.use_zeros = search, True


def _split(model: Model, query: Query, effort: Effort) -> list[_Start]:
    """Use several trees for the targets of a Bayesian network where each then needs so few tables that it pays."""
    began = effort.spent
    whole = _Start(model, query, effort)
    price = effort.spent - began
    if not require_tables(model).conditional or whole.search.first_stake < 10 * price:
        return [whole]
    seen = np.concatenate([query.observed, query.weighted])
    dag = require_dag(model)
    covered = ancestors(dag.adjacency, np.concatenate([dag.parents.take(query.targets).items, seen]))
    sinks = query.targets[~covered[query.targets]]
    if len(sinks) < 2 or not effort.affords(price):
        return [whole]
    floor = _Start(model, replace(query, targets=no_variables()), effort).search.first_stake

    def cheapest(start: _Start, sinks: Indices) -> list[_Start]:
        stake, own = start.search.first_stake, start.search.network.query
        if len(sinks) < 2 or stake <= 3 * floor or stake < 10 * price or not effort.affords(price):
            return [start]
        halves = np.array_split(sinks, 2)
        in_first = ancestors(dag.adjacency, np.concatenate([halves[0], seen]))[own.targets]
        parts: list[_Start] = []
        for half, targets in zip(halves, (own.targets[in_first], own.targets[~in_first]), strict=True):
            parts += cheapest(_Start(model, replace(own, targets=targets), effort), half)
            if sum(part.search.first_stake + _SETUP_SECONDS_PER_TREE for part in parts) >= stake:
                return [start]
        return parts

    return cheapest(whole, sinks) if floor < math.inf else [whole]


def _case_seconds(model: Model, subplan: Subplan, repeats: int) -> float:
    tree, query, seconds = subplan.tree, subplan.network.query, subplan.tree.seconds
    if not query.maximize and seconds * repeats > _HARMLESS_SECONDS and _expects_logs(model, tree.width):
        seconds *= _SLOWDOWN_IN_LOGS
    return seconds if len(query.targets) else seconds * _SHARE_OF_COLLECT


def _is_wide_lattice(model: Model, observed: int) -> bool:
    """A whole lattice is at least as wide as its second longest side, which needs no search to see."""
    couplings = model.distribution
    if not isinstance(couplings, Couplings) or not couplings.lattice:
        return False
    shape = couplings.lattice.shape
    if len(shape) < 2 or sorted(shape)[-2] - observed <= MAX_CLIQUE_BITS:
        return False
    couplings.lattice.check_listable()
    bonds = range(len(couplings.lattice.cell.bonds))
    return couplings.lattice.has_hypercubic_minor and all(couplings.couplings_of(bond).all() for bond in bonds)


def _without_joint(query: Query) -> Query:
    return replace(query, joint=no_variables()) if len(query.joint) else query


def _needed_factors(model: Model, query: Query) -> Flags:
    """In a Bayesian network, the tables below everything that is asked or seen sum to 1."""
    if query.maximize or not require_tables(model).conditional:
        return np.ones(len(model.factors.scopes), np.bool_)
    return ancestors(
        model.graph.adjacency, np.concatenate([query.targets, query.joint, query.observed, query.weighted])
    )


def _expects_logs(model: Model, width: int) -> bool:
    """A table over `width` variables spans the ranges of about twice that many factors, and a double 1,000 nats."""
    if require_tables(model).conditional or not len(model.factors.scopes):
        return False
    values, starts = model.factors.values.items, model.factors.values.starts[:-1]
    highest = np.maximum.reduceat(values, starts)
    if model.factors.in_logs:
        ranges = highest - np.minimum.reduceat(values, starts)
    else:
        lowest = np.minimum.reduceat(np.where(values > 0, values, np.inf), starts)
        ranges = np.log(highest[highest > 0]) - np.log(lowest[highest > 0])
    return bool(2 * width * ranges.sum() > 1000 * len(starts))


def _check_logs(factors: Factors, query: Query) -> None:
    largest = abs(factors.values.items).max(initial=0) if factors.in_logs else 0
    if largest > (limit := _LARGEST_LOG if query.maximize else _LARGEST_LOG_TO_SUM):
        raise UnsupportedModel(
            f"A coupling or field is {largest:.3g} times the temperature, and past {limit:.0e} rounding would "
            "decide the answer. Raise the model's 'temperature'."
        )
