"""Binary junction trees: built from an elimination order, priced, and improved by rotations.

Rotations are accepted by simulated annealing, after Kalachev, Panteleev and Yung (2021), "Multi-tensor subplan for
XEB verification of quantum circuits".
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Floats, Indices, Integers, Ragged
from sepset_core.inference.junction_tree._steps import step_seconds
from sepset_core.inference.junction_tree.network import Network, no_variables
from sepset_core.inference.junction_tree.ordering import Order
from sepset_core.kernels.compiler import inlined, kernel, nonallocating
from sepset_core.kernels.simd import WIDTH

_SECONDS_PER_LEAF_ENTRY = 1.0e-9
# How much wider than the order's widest clique a rotation may make a sepset.
_SPARE_AXES = 4


@dataclass(frozen=True, eq=False)
class JunctionTree:
    """Nodes are the network's leaves, then a step for each row of `children`, whose scope is its sepset.

    The last node is the root. The tree is run once for each combination of the states of `sliced`, which are in no
    scope. `seconds` is for all of those slices, and `memory_bytes` for one. `width` is the most variables in any table.
    """

    children: Indices
    scopes: Ragged[np.int32]
    sliced: Indices
    slices: int
    width: int
    seconds: float
    memory_bytes: int


class _Nodes(NamedTuple):
    """A tree as kernels change it. Row `i` of `scopes` has its length, and then the variables of node `i`.

    `sizes` is for each variable, `entries` for each node, and `prices`, in seconds, for each step.
    """

    children: Indices
    scopes: Indices
    sizes: Floats
    entries: Floats
    prices: Floats


class _Buckets(NamedTuple):
    """For bucket elimination: each variable's place in the order, and the number of waiting tables that it is in.

    The tables in bucket `b` are a linked list, through `heads[b]` and `following`, of their numbers plus 1.
    """

    ranks: Indices
    uses: Indices
    heads: Indices
    following: Indices


class _Rotation(NamedTuple):
    """Turns the node `top` = ((stay, leave), uncle) into ((stay, uncle), leave). `middle` is the inner pair."""

    top: int
    middle: int
    stay: int
    leave: int
    uncle: int


class Draft:
    """A tree that is still being improved."""

    def __init__(self, network: Network, order: Order) -> None:
        leaves, joint = network.scopes, network.query.joint
        self.sizes, self.sliced, self.slices = network.sizes.astype(np.float64), no_variables(), 1
        self.steps, nodes = len(leaves) - 1, 2 * len(leaves) - 1
        self._nodes = _Nodes(
            children=np.empty((self.steps, 2), np.int32),
            scopes=np.zeros((nodes, 1 + max(order.widest, len(joint)) + _SPARE_AXES), np.int32),
            sizes=self.sizes,
            entries=np.empty(nodes),
            prices=np.empty(self.steps),
        )
        zeros = np.zeros((3, len(self.sizes) + 1), np.int32)
        buckets = _Buckets(zeros[0], zeros[1], zeros[2], np.empty(nodes, np.int32))
        _build(leaves.starts, leaves.items, order.variables, joint, buckets, self._nodes)
        self._reprice()

    @property
    def seconds(self) -> float:
        return self._slice_seconds * self.slices

    @property
    def memory_bytes(self) -> float:
        """At least the buffer that `program` lays out, with room for the largest step to work in, and the program."""
        entries = self._all_entries * 1.01 + 2 * self._largest + 16 * WIDTH * (2 + math.sqrt(self._largest))
        return 8 * entries + program_bytes(self.steps, len(self.sizes), 8 * entries)

    def anneal(self, temperatures: Floats, seed: int) -> None:
        """Try one rotation at every node for each temperature."""
        _anneal(self._nodes, np.zeros(len(self.sizes), np.int32), temperatures, seed)
        self._reprice()

    def condition_on(self, variable: int) -> None:
        """Slice the tree: leave `variable` out of every table, and run the tree once for each of its states."""
        self.sliced = np.append(self.sliced, np.int32(variable))
        self.slices *= int(self.sizes[variable])
        self.sizes[variable] = 1
        self._reprice()

    def savings(self) -> tuple[Floats, Floats]:
        """Return the shares of one slice's time and of its memory that conditioning on each variable would save."""
        children, _, _, entries, prices = self._nodes
        scopes, leaves = self._live_scopes()[0], self.steps + 1
        parents = np.zeros(len(entries), np.int64)
        parents[children] = np.arange(self.steps)[:, None]
        # Each variable of a step is in two or three of its tables; counting half for each child is near enough.
        around = (prices[parents] + np.concatenate([np.zeros(leaves), prices])) / 2
        owners, kept = scopes.owners, 1 - 1 / self.sizes
        seconds = np.bincount(scopes.items, around[owners], len(kept)) / self._slice_seconds
        memory = np.bincount(scopes.items, entries[owners], len(kept)) / self._all_entries
        return np.minimum(seconds, 1) * kept, memory * kept

    def finished(self) -> JunctionTree:
        memory_bytes = int(min(self.memory_bytes, 2**62))
        scopes, width = self._live_scopes()
        return JunctionTree(
            self._nodes.children.copy(), scopes, self.sliced, self.slices, width, self.seconds, memory_bytes
        )

    def _live_scopes(self) -> tuple[Ragged[np.int32], int]:
        """Return the scopes without the sliced variables, and the length of the longest."""
        scopes = self._nodes.scopes
        starts, members = np.zeros(len(scopes) + 1, np.int64), np.empty(scopes.size, np.int32)
        width = _pack(scopes, self.sizes, starts, members)
        return Ragged(starts, members[: starts[-1]].copy()), width

    def _reprice(self) -> None:
        totals = _price_all(self._nodes)
        self._slice_seconds, self._all_entries, self._largest = totals


def program_bytes(steps: int, variables: int, buffer_bytes: float) -> int:
    """Roughly the size of a tree and its program, without the tables that a run fills."""
    return int(400 * steps + 48 * variables + min(buffer_bytes / 50, 3000 * steps))


@nonallocating
def _build(
    starts: Integers, members: Indices, order: Indices, joint: Indices, buckets: _Buckets, nodes: _Nodes
) -> None:
    """Bucket elimination. Each bucket's tables are multiplied narrowest first; the last bucket takes what is left."""
    scopes, leaves, last = nodes.scopes, len(starts) - 1, len(order)
    for variable in joint:
        buckets.uses[variable], buckets.ranks[variable] = 1, last
    for rank in range(last):
        buckets.ranks[order[rank]] = rank
    for leaf in range(leaves):
        scopes[leaf, 0] = starts[leaf + 1] - starts[leaf]
        for at in range(scopes[leaf, 0]):
            variable = scopes[leaf, 1 + at] = members[starts[leaf] + at]
            buckets.uses[variable] += 1
        _put_in_bucket(buckets, nodes, leaf, last)

    made = leaves
    for bucket in range(last + 1):
        product, width = -1, 0
        while width < scopes.shape[1]:
            link, next_width = buckets.heads[bucket], scopes.shape[1]
            while link:
                node = link - 1
                link = buckets.following[node]
                if scopes[node, 0] > width:
                    next_width = min(next_width, scopes[node, 0])
                elif scopes[node, 0] == width and product < 0:
                    product = node
                elif scopes[node, 0] == width:
                    nodes.children[made - leaves, 0], nodes.children[made - leaves, 1] = product, node
                    _find_sepset(nodes, buckets.uses, product, node, made)
                    product = made
                    made += 1
            width = next_width
        if product >= 0 and bucket < last:
            _put_in_bucket(buckets, nodes, product, last)


@inlined
def _put_in_bucket(buckets: _Buckets, nodes: _Nodes, node: int, last: int) -> None:
    """A table waits for the first of its variables to be eliminated."""
    bucket = last
    for at in range(1, nodes.scopes[node, 0] + 1):
        bucket = min(bucket, buckets.ranks[nodes.scopes[node, at]])
    buckets.following[node], buckets.heads[bucket] = buckets.heads[bucket], node + 1


@inlined
def _find_sepset(nodes: _Nodes, uses: Indices, first: int, second: int, result: int) -> None:
    """Give `result` the variables of two tables, less those that no other table has."""
    sepset, length = nodes.scopes[result, 1:], nodes.scopes[first, 0]
    for at in range(length):
        sepset[at] = nodes.scopes[first, 1 + at]
    for at in range(1, nodes.scopes[second, 0] + 1):
        variable, place = nodes.scopes[second, at], 0
        while place < length and sepset[place] != variable:
            place += 1
        if place == length:
            sepset[place] = variable
            length += 1
            continue
        uses[variable] -= 1
        if uses[variable] == 1:
            length -= 1
            sepset[place] = sepset[length]
    nodes.scopes[result, 0] = length


@nonallocating
def _price_all(nodes: _Nodes) -> tuple[float, float, float]:
    """Fill in `entries` and `prices`. Returns the seconds of a run, and the entries of all tables and the largest."""
    children, scopes, sizes, entries, prices = nodes
    leaves, seconds, total, largest = len(children) + 1, 0.0, 0.0, 0.0
    for node in range(len(entries)):
        size = 1.0
        for at in range(1, scopes[node, 0] + 1):
            size *= sizes[scopes[node, at]]
        entries[node], total, largest = size, total + size, max(largest, size)
        if node < leaves:
            seconds += _SECONDS_PER_LEAF_ENTRY * size
    for step in range(len(children)):
        first, second = children[step, 0], children[step, 1]
        clique = entries[first]
        for at in range(1, scopes[second, 0] + 1):
            variable, shared = scopes[second, at], False
            for place in range(1, scopes[first, 0] + 1):
                shared |= scopes[first, place] == variable
            if not shared:
                clique *= sizes[variable]
        prices[step] = step_seconds(entries[first], entries[second], entries[leaves + step], clique)
        seconds += prices[step]
    return seconds, total, largest


@kernel
def _pack(scopes: Indices, sizes: Floats, starts: Integers, members: Indices) -> int:
    filled = width = 0
    for node in range(len(scopes)):
        for at in range(1, scopes[node, 0] + 1):
            if sizes[scopes[node, at]] > 1:
                members[filled] = scopes[node, at]
                filled += 1
        starts[node + 1], width = filled, max(width, filled - starts[node])
    return width


# The marks of a variable during a rotation. It is in the new sepset if it is counted, and is needed outside it.
_IN_LEAVE, _IN_TOP, _COUNTED = 1, 2, 4
_NEEDED = _IN_LEAVE | _IN_TOP


@nonallocating
def _anneal(nodes: _Nodes, marks: Indices, temperatures: Floats, seed: int) -> None:
    """For each temperature, offer a random rotation at every step."""
    children, leaves, random = nodes.children, len(nodes.children) + 1, seed
    for temperature in temperatures:
        for step in range(len(children)):
            # A linear congruential generator, whose high bits choose two sides and a chance.
            random = random * 6364136223846793005 + 1442695040888963407
            side, inner_side, chance = (random >> 62) & 1, (random >> 61) & 1, ((random >> 30) & 0xFFFFFF) / 0x1000000
            if children[step, side] < leaves:
                side = 1 - side
            middle = children[step, side]
            if middle < leaves:
                continue
            stay, leave = children[middle - leaves, inner_side], children[middle - leaves, 1 - inner_side]
            rotation = _Rotation(leaves + step, middle, stay, leave, children[step, 1 - side])
            if _try_rotation(nodes, rotation, marks, temperature, chance):
                children[middle - leaves, 1 - inner_side], children[step, 1 - side] = rotation.uncle, leave


@inlined
def _try_rotation(nodes: _Nodes, rotation: _Rotation, marks: Indices, temperature: float, chance: float) -> bool:
    """Apply Metropolis's rule to the logarithm of the price. A rotation changes one sepset and two steps' prices."""
    top, middle, stay, leave, uncle = rotation
    entries, prices, leaves = nodes.entries, nodes.prices, len(nodes.children) + 1
    width, sepset, middle_clique, top_clique = _measure_rotation(nodes, rotation, marks)
    middle_price = step_seconds(entries[stay], entries[uncle], sepset, middle_clique)
    top_price = step_seconds(sepset, entries[leave], entries[top], top_clique)
    ratio = (middle_price + top_price) / (prices[middle - leaves] + prices[top - leaves])
    accepted = width < nodes.scopes.shape[1] and (ratio <= 1 or math.log(ratio) < -temperature * math.log(chance))
    if accepted:
        entries[middle], prices[middle - leaves], prices[top - leaves] = sepset, middle_price, top_price
        _write_sepset(nodes, rotation, marks)
    else:
        _set_marks(nodes, stay, marks, 0)
        _set_marks(nodes, uncle, marks, 0)
    _set_marks(nodes, leave, marks, 0)
    return accepted


@inlined
def _measure_rotation(nodes: _Nodes, rotation: _Rotation, marks: Indices) -> tuple[int, float, float, float]:
    """Mark the variables. Returns the new sepset's width and entries, and the entries of the two new cliques.

    The search spends most of its time here, so factors of 1 replace branches, and unsigned indices skip a sign test.
    """
    scopes, sizes = nodes.scopes, nodes.sizes
    _set_marks(nodes, rotation.leave, marks, _IN_LEAVE)
    for at in range(1, scopes[rotation.top, 0] + 1):
        marks[np.uint32(scopes[rotation.top, at])] |= _IN_TOP
    width, sepset, middle_clique, top_clique = 0, 1.0, nodes.entries[rotation.stay], nodes.entries[rotation.leave]
    for is_uncle in range(2):
        node = rotation.uncle if is_uncle else rotation.stay
        for at in range(1, scopes[node, 0] + 1):
            variable = np.uint32(scopes[node, at])
            mark = marks[variable]
            marks[variable] = mark | _COUNTED
            size = 1.0 if mark & _COUNTED else sizes[variable]
            middle_clique *= size if is_uncle else 1.0
            sepset *= size if mark else 1.0
            top_clique *= size if mark == _IN_TOP else 1.0
            width += 0 < mark < _COUNTED
    return width, sepset, middle_clique, top_clique


@inlined
def _write_sepset(nodes: _Nodes, rotation: _Rotation, marks: Indices) -> None:
    """Give `middle` the variables of `stay` and `uncle` that are needed outside it, and clear their marks."""
    scopes, width = nodes.scopes, 0
    for node in (rotation.stay, rotation.uncle):
        for at in range(1, scopes[node, 0] + 1):
            variable = np.uint32(scopes[node, at])
            if marks[variable] & _NEEDED:
                width += 1
                scopes[rotation.middle, width] = variable
            marks[variable] = 0
    scopes[rotation.middle, 0] = width


@inlined
def _set_marks(nodes: _Nodes, node: int, marks: Indices, mark: int) -> None:
    for at in range(1, nodes.scopes[node, 0] + 1):
        marks[np.uint32(nodes.scopes[node, at])] = mark
