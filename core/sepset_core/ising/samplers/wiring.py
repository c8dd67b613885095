"""Where multispin coding finds the neighbours of each kind of stack, and which bonds it counts together."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Flags, Indices, Integers, Words, starts_of
from sepset_core.graphs import Lattice
from sepset_core.ising.patterns import Pattern
from sepset_core.ising.samplers.tiling import Tiling, as_words
from sepset_core.kernels.simd import LANES

MOST_GROUPS = 6
GROUP_LINKS = 6
"""Its count of broken bonds has three bits."""

Group = tuple[float, list[int]]
"""A coupling, and some of the lattice's `directed_bonds` that leave one site and have it."""


class Link(NamedTuple):
    """One bond of a stack. The neighbours are the stack `distance` away or, if it has any, come from its sources.

    A source is a distance in bits, and a mask of the lanes that take their neighbour from there. Lanes that lack the
    bond are in no mask. In a glass, `slot` is the place of the bond's signs among those of its stack.
    """

    distance: int
    first_source: int
    last_source: int
    slot: int


class Wiring(NamedTuple):
    """A tiling and its bonds as the kernels read them. Each `…_starts` has one entry more than there are things."""

    order: Indices  # the stacks, batch by batch
    batch_starts: Integers  # [batch]: its first place in `order`
    batch_kinds: Indices  # [batch]: twice its kind, plus 1 if its staggered sign is down in the first tile
    slab_starts: Integers  # [slab]: its first batch
    kind_starts: Integers  # [kind]: its first group
    group_sizes: Integers  # [group]: its bonds
    group_crosses: Flags  # [group]: whether any of its links has sources
    links: Integers  # [link]: a `Link`. Links to the stack itself fill each group up to `GROUP_LINKS`
    counted_starts: Integers  # [kind]: its first counted link
    counted: Integers  # [counted link]: its link, and the bond of the cell; each bond is counted at one end
    shifts: Integers  # [source]
    masks: Words  # [source]
    occupied: Words  # [kind]: the lanes that hold a site
    staggered: Words  # [2 × kind + 1 if down]: those of them whose staggered sign is down


class Surroundings(NamedTuple):
    """The `lanes` of a kind of stack that have, of each group's coupling, the same number of bonds."""

    couplings: tuple[float, ...]
    bonds: tuple[int, ...]
    lanes: Flags


def bond_groups(lattice: Lattice, couplings: Sequence[float]) -> list[list[Group]]:
    """Group the bonds of each site of the cell by their coupling."""
    alike: list[dict[float, list[int]]] = [defaultdict(list) for _ in range(lattice.cell.sites)]
    for number, bond in enumerate(lattice.directed_bonds):
        if coupling := couplings[number // 2]:
            alike[bond.source][coupling].append(number)
    return [
        [
            (coupling, bonds[first : first + GROUP_LINKS])
            for coupling, bonds in of_site.items()
            for first in range(0, len(bonds), GROUP_LINKS)
        ]
        for of_site in alike
    ]


def slots(lattice: Lattice) -> list[int]:
    """Number the `directed_bonds` of each site of the cell from 1. Slot 0 has no bond, and no sign is set in it."""
    sources = [bond.source for bond in lattice.directed_bonds]
    return [1 + sources[:number].count(source) for number, source in enumerate(sources)]


def wire(tiling: Tiling, couplings: Sequence[float], staggering: Pattern) -> tuple[Wiring, list[list[Surroundings]]]:
    """Return the wiring, and the surroundings that occur in each kind of stack."""
    lattice, directed = tiling.lattice, tiling.lattice.directed_bonds
    groups, slot_of = bond_groups(lattice, couplings), slots(lattice)
    neighbors, sources = list(map(tiling.neighbors, directed)), _Sources()
    links: list[Link] = []
    group_sizes, counted_starts, counted, surroundings = [], [0], [], []
    for kind, occupied in enumerate(tiling.occupied):
        place, site = divmod(kind, lattice.cell.sites)
        for _, members in groups[site]:
            for number in members:
                # A slab is counted once it and the next are updated, so bonds are counted from their earlier slab.
                if number % 2 == (directed[number - number % 2].offset[0] < 0):
                    counted.append((len(links), number // 2))
                bonded, distances = (array[place] for array in neighbors[number])
                links.append(sources.link(occupied, bonded, distances, slot_of[number]))
            links += [Link(0, 0, 0, 0)] * (GROUP_LINKS - len(members))
            group_sizes.append(len(members))
        counted_starts.append(len(counted))
        bonds = [sum(neighbors[number][0][place] for number in members) for _, members in groups[site]]
        surroundings.append(_surroundings(groups[site], np.array(bonds, np.int64).reshape(-1, LANES), occupied))
    (order, batch_starts, slab_starts), (down, opposite) = tiling.batches, tiling.down_in(staggering)
    occupied, firsts = as_words(tiling.occupied), order[batch_starts[:-1]] - 1
    group_firsts = range(0, len(links), GROUP_LINKS)
    wiring = Wiring(
        order,
        batch_starts,
        2 * tiling.kinds[firsts].astype(np.int32) + down[firsts],
        slab_starts,
        starts_of([len(groups[kind % lattice.cell.sites]) for kind in range(len(occupied))]),
        np.array(group_sizes, np.int64),
        np.array([any(link.last_source for link in links[at : at + GROUP_LINKS]) for at in group_firsts], np.bool_),
        np.array(links, np.int64).reshape(-1, len(Link._fields)),
        np.array(counted_starts),
        np.array(counted, np.int64).reshape(-1, 2),
        np.array(sources.shifts, np.int64),
        as_words(np.array(sources.masks, np.bool_).reshape(-1, LANES)),
        occupied,
        as_words(tiling.occupied[:, None] & np.array([opposite, ~opposite])),
    )
    return wiring, surroundings


class _Sources:
    """Gathers the sources of links."""

    def __init__(self) -> None:
        self.shifts: list[int] = []
        self.masks: list[Flags] = []

    def link(self, occupied: Flags, bonded: Flags, distances: Integers, slot: int) -> Link:
        shifts = np.unique(distances[bonded]).tolist() or [0]
        if len(shifts) == 1 and shifts[0] % LANES == 0 and np.array_equal(bonded, occupied):
            return Link(shifts[0] // LANES, 0, 0, slot)
        self.shifts += shifts
        self.masks += [bonded & (distances == shift) for shift in shifts]
        return Link(0, len(self.shifts) - len(shifts), len(self.shifts), slot)


def _surroundings(groups: list[Group], bonds: Integers, occupied: Flags) -> list[Surroundings]:
    """`bonds` has, for each group and lane, how many of the group's bonds the lane has."""
    couplings, keys = tuple(coupling for coupling, _ in groups), (GROUP_LINKS + 1) ** np.arange(len(groups)) @ bonds
    found = (occupied & (keys == key) for key in np.unique(keys[occupied]))
    return [Surroundings(couplings, tuple(bonds[:, lanes.argmax()].tolist()), lanes) for lanes in found]
