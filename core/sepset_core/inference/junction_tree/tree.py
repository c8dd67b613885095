"""Contraction trees: built from an elimination order, priced, and improved by rotations.

Each inner node multiplies two tables and sums out the variables that occur nowhere else. This is a binary junction tree
in which only the sepsets are ever stored. Rotations are accepted by simulated annealing, after Kalachev, Panteleev and
Yung (2021), "Multi-tensor contraction for XEB verification of quantum circuits".
"""

import math
from dataclasses import dataclass

import numpy as np

from sepset_core.arrays import Floats, Indices, Integers, Ragged
from sepset_core.inference.junction_tree.network import Network, no_variables
from sepset_core.inference.junction_tree.ordering import Order
from sepset_core.kernels.compiler import kernel
from sepset_core.kernels.simd import WIDTH

# The price of a step, up and down the tree, in seconds on a current desktop processor.
_PER_STEP = 60e-9
_PER_RESULT_ENTRY = 1.5e-9
_PER_SMALLER_ENTRY = 1.0e-9
_PER_VECTOR = 2.5e-9
_PER_LEAF_ENTRY = 1.0e-9
_SPARE_AXES = 4


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are the network's leaves, then a node for each row of `children`, and the last one is the root.

    The tree is run once for each combination of the states of `sliced`, which are in no scope. `seconds` is for all of
    those slices, and `memory_bytes` for one. `width` is the most variables in any table.
    """

    children: Indices
    scopes: Ragged[np.int32]
    sliced: Indices
    slices: int
    width: int
    seconds: float
    memory_bytes: int


class Draft:
    """A tree that is still being improved. Row `i` of `scopes` has its length, and then the variables of node `i`."""

    def __init__(self, network: Network, order: Order) -> None:
        leaves, joint = network.scopes, network.query.joint
        self.sizes, self.sliced, self.slices = network.sizes.astype(np.float64), no_variables(), 1
        self.children = np.empty((len(leaves) - 1, 2), np.int32)
        self.scopes = np.zeros((2 * len(leaves) - 1, 1 + max(order.widest, len(joint)) + _SPARE_AXES), np.int32)
        self.entries, self.prices = np.empty(len(self.scopes)), np.empty(len(self.children))
        self._marks = np.zeros(len(self.sizes), np.int32)
        counts, waiting = np.zeros((3, len(self.sizes) + 1), np.int32), np.empty(len(self.scopes), np.int32)
        _build(leaves.starts, leaves.items, order.variables, joint, counts, waiting, self.children, self.scopes)
        self._reprice()

    @property
    def seconds(self) -> float:
        return self._slice_seconds * self.slices

    @property
    def memory_bytes(self) -> float:
        """At least the buffer that `program` lays out, with room for the largest step to work in, and the program."""
        entries = self._all_entries * 1.01 + 2 * self._largest + 16 * WIDTH * (2 + math.sqrt(self._largest))
        return 8 * entries + program_bytes(len(self.children), len(self.sizes), 8 * entries)

    def anneal(self, temperatures: Floats, seed: int) -> None:
        """Try one rotation at every node for each temperature."""
        _anneal(self.children, self.scopes, self.sizes, self.entries, self.prices, self._marks, temperatures, seed)
        self._reprice()

    def condition_on(self, variable: int) -> None:
        self.sliced = np.append(self.sliced, np.int32(variable))
        self.slices *= int(self.sizes[variable])
        self.sizes[variable] = 1
        self._reprice()

    def savings(self) -> tuple[Floats, Floats]:
        """Return the shares of one slice's time and of its memory that conditioning on each variable would save."""
        scopes, leaves = self._live_scopes()[0], len(self.children) + 1
        parents = np.zeros(len(self.scopes), np.int64)
        parents[self.children] = np.arange(len(self.children))[:, None]
        # Each variable of a step is in two or three of its tables; counting half for each child is near enough.
        around = (self.prices[parents] + np.concatenate([np.zeros(leaves), self.prices])) / 2
        owners, kept = scopes.owners, 1 - 1 / self.sizes
        seconds = np.bincount(scopes.items, around[owners], len(kept)) / self._slice_seconds
        memory = np.bincount(scopes.items, self.entries[owners], len(kept)) / self._all_entries
        return np.minimum(seconds, 1) * kept, memory * kept

    def finished(self) -> Tree:
        memory_bytes = int(min(self.memory_bytes, 2**62))
        scopes, width = self._live_scopes()
        return Tree(self.children.copy(), scopes, self.sliced, self.slices, width, self.seconds, memory_bytes)

    def _live_scopes(self) -> tuple[Ragged[np.int32], int]:
        starts, members = np.zeros(len(self.scopes) + 1, np.int64), np.empty(self.scopes.size, np.int32)
        width = _pack(self.scopes, self.sizes, starts, members)
        return Ragged(starts, members[: starts[-1]].copy()), width

    def _reprice(self) -> None:
        totals = _price_all(self.children, self.scopes, self.sizes, self.entries, self.prices)
        self._slice_seconds, self._all_entries, self._largest = totals


def program_bytes(steps: int, variables: int, buffer_bytes: float) -> int:
    """Roughly the size of a tree and its program, without the tables that a run fills."""
    return int(400 * steps + 48 * variables + min(buffer_bytes / 50, 3000 * steps))


@kernel(no_cpython_wrapper=True)
def step_seconds(first: float, second: float, result: float, products: float) -> float:
    """Price a step by the entries of its three tables, and the number of products that it sums."""
    smaller = min(first, second)
    lanes = max(products / smaller, first * second * result / (products * products))
    vectors = products / min(lanes, WIDTH)
    return _PER_STEP + _PER_RESULT_ENTRY * result + _PER_SMALLER_ENTRY * smaller + _PER_VECTOR * vectors


@kernel
def _build(
    starts: Integers,
    members: Indices,
    order: Indices,
    joint: Indices,
    counts: Indices,
    waiting: Indices,
    children: Indices,
    scopes: Indices,
) -> None:
    """Bucket elimination. `heads` and `waiting` link each bucket's tables, which are multiplied narrowest first."""
    uses, ranks, heads = counts[0], counts[1], counts[2]
    leaves = len(starts) - 1
    for at in range(len(joint)):
        uses[joint[at]], ranks[joint[at]] = 1, len(order)
    for rank in range(len(order)):
        ranks[order[rank]] = rank
    for leaf in range(leaves):
        bucket = len(order)
        scopes[leaf, 0] = starts[leaf + 1] - starts[leaf]
        for at in range(scopes[leaf, 0]):
            variable = scopes[leaf, 1 + at] = members[starts[leaf] + at]
            uses[variable] += 1
            bucket = min(bucket, ranks[variable])
        waiting[leaf], heads[bucket] = heads[bucket], leaf + 1
    made = leaves
    for bucket in range(len(order) + 1):
        product, width = -1, 0
        while width < scopes.shape[1]:
            link, next_width = heads[bucket], scopes.shape[1]
            while link:
                node = link - 1
                link = waiting[node]
                if scopes[node, 0] > width:
                    next_width = min(next_width, scopes[node, 0])
                elif scopes[node, 0] == width and product < 0:
                    product = node
                elif scopes[node, 0] == width:
                    length = scopes[product, 0]
                    for at in range(1, length + 1):
                        scopes[made, at] = scopes[product, at]
                    for at in range(1, width + 1):
                        variable, place = scopes[node, at], 1
                        while place <= length and scopes[made, place] != variable:
                            place += 1
                        if place > length:
                            scopes[made, place], length = variable, place
                            continue
                        uses[variable] -= 1
                        if uses[variable] == 1:
                            scopes[made, place] = scopes[made, length]
                            length -= 1
                    scopes[made, 0], children[made - leaves, 0], children[made - leaves, 1] = length, product, node
                    product = made
                    made += 1
            width = next_width
        if product >= 0 and bucket < len(order):
            later = len(order)
            for at in range(1, scopes[product, 0] + 1):
                later = min(later, ranks[scopes[product, at]])
            waiting[product], heads[later] = heads[later], product + 1


@kernel
def _price_all(
    children: Indices, scopes: Indices, sizes: Floats, entries: Floats, prices: Floats
) -> tuple[float, float, float]:
    leaves, seconds, total, largest = len(children) + 1, 0.0, 0.0, 0.0
    for node in range(len(scopes)):
        size = 1.0
        for at in range(1, scopes[node, 0] + 1):
            size *= sizes[scopes[node, at]]
        entries[node], total, largest = size, total + size, max(largest, size)
        seconds += _PER_LEAF_ENTRY * size if node < leaves else 0.0
    for step in range(len(children)):
        first, second = children[step, 0], children[step, 1]
        products = entries[first]
        for at in range(1, scopes[second, 0] + 1):
            shared = False
            for place in range(1, scopes[first, 0] + 1):
                shared |= scopes[first, place] == scopes[second, at]
            products *= 1.0 if shared else sizes[scopes[second, at]]
        prices[step] = step_seconds(entries[first], entries[second], entries[leaves + step], products)
        seconds += prices[step]
    return seconds, total, largest


@kernel
def _pack(scopes: Indices, sizes: Floats, starts: Integers, members: Indices) -> int:
    filled = width = 0
    for node in range(len(scopes)):
        for at in range(1, scopes[node, 0] + 1):
            members[filled] = scopes[node, at]
            filled += sizes[scopes[node, at]] > 1
        starts[node + 1], width = filled, max(width, filled - starts[node])
    return width


@kernel
def _anneal(
    children: Indices,
    scopes: Indices,
    sizes: Floats,
    entries: Floats,
    prices: Floats,
    marks: Indices,
    temperatures: Floats,
    seed: int,
) -> None:
    """A rotation turns ((stay, leave), uncle) into ((stay, uncle), leave), which changes one table and two steps."""
    leaves, random = len(children) + 1, seed
    for sweep in range(len(temperatures)):
        for top in range(len(children)):
            random = random * 6364136223846793005 + 1442695040888963407
            side, inner_side = (random >> 62) & 1, (random >> 61) & 1
            if children[top, side] < leaves:
                side = 1 - side
            middle, uncle = children[top, side], children[top, 1 - side]
            if middle < leaves:
                continue
            below = middle - leaves
            stay, leave = children[below, inner_side], children[below, 1 - inner_side]

            for at in range(1, scopes[leave, 0] + 1):
                marks[np.uint32(scopes[leave, at])] = 1
            for at in range(1, scopes[leaves + top, 0] + 1):
                marks[np.uint32(scopes[leaves + top, at])] |= 2
            size, below_products, top_products, length = 1.0, entries[stay], entries[leave], 0
            for half in range(2):
                node = uncle if half else stay
                for at in range(1, scopes[node, 0] + 1):
                    variable = np.uint32(scopes[node, at])
                    mark = marks[variable]
                    fresh = 1.0 if mark & 4 else sizes[variable]
                    marks[variable] = mark | 4
                    below_products *= fresh if half else 1.0
                    size *= fresh if mark else 1.0
                    top_products *= fresh if mark == 2 else 1.0
                    length += 0 < mark < 4
            below_price = step_seconds(entries[stay], entries[uncle], size, below_products)
            top_price = step_seconds(size, entries[leave], entries[leaves + top], top_products)
            ratio = (below_price + top_price) / (prices[below] + prices[top])
            chance = ((random >> 30) & 0xFFFFFF) / 0x1000000
            accepted = length < scopes.shape[1] and (
                ratio <= 1 or math.log(ratio) < -temperatures[sweep] * math.log(chance)
            )
            length = 0
            for half in range(2):
                node = uncle if half else stay
                for at in range(1, scopes[node, 0] + 1):
                    variable = np.uint32(scopes[node, at])
                    if accepted and marks[variable] & 3:
                        length += 1
                        scopes[middle, length] = variable
                    marks[variable] = 0
            for at in range(1, scopes[leave, 0] + 1):
                marks[np.uint32(scopes[leave, at])] = 0
            if accepted:
                scopes[middle, 0], entries[middle], prices[below], prices[top] = length, size, below_price, top_price
                children[below, 1 - inner_side], children[top, 1 - side] = uncle, leave
