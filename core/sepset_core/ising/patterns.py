"""Periodic patterns of spins on a lattice: its ordered state, and the signs of its staggered magnetisation."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from sepset_core.graphs import Lattice
from sepset_core.ising.spins import Spins


class Pattern(NamedTuple):
    """Spins that change sign with each step along one of `axes`. In the first cell, the sites in `down` are −1."""

    axes: tuple[int, ...] = ()
    down: tuple[int, ...] = ()

    def spins(self, lattice: Lattice) -> Spins:
        lines = [np.ones(side, np.int8) for side in (*lattice.shape, lattice.cell.sites)]
        for axis in self.axes:
            lines[axis][1::2] = -1
        lines[-1][list(self.down)] = -1
        return reduce(np.multiply.outer, lines).ravel()


UNIFORM = Pattern()


def best_pattern(lattice: Lattice, couplings: Sequence[float]) -> tuple[Pattern, bool]:
    """Return the pattern that satisfies each of the cell's bonds, strongest first, unless earlier ones forbid it.

    With it comes whether it satisfies all of them, across periodic boundaries too. A bond is a linear equation over
    GF(2), with an unknown for each axis and each site but the first, and these are solved by elimination.
    """
    axes = len(lattice.shape)
    # An equation is a set of bits: bit 0 is its right-hand side, and then come the axes and the sites.
    site_bits = [0, *(2 << axes + site for site in range(1, lattice.cell.sites))]
    by_highest_bit: dict[int, int] = {}
    satisfies_all = True
    for bond, coupling in sorted(zip(lattice.cell.bonds, couplings, strict=True), key=lambda pair: -abs(pair[1])):
        if not coupling:
            break
        equation = site_bits[bond.source] ^ site_bits[bond.target] ^ int(coupling < 0)
        equation ^= sum(2 << axis for axis, step in enumerate(bond.offset) if step % 2)
        while equation.bit_length() in by_highest_bit:
            equation ^= by_highest_bit[equation.bit_length()]
        if equation > 1:
            by_highest_bit[equation.bit_length()] = equation
        elif equation:
            satisfies_all = False
    solution = 1
    for length, equation in sorted(by_highest_bit.items()):
        solution |= (equation & solution).bit_count() % 2 << length - 1
    pattern = Pattern(
        tuple(axis for axis in range(axes) if solution & 2 << axis),
        tuple(site for site, bit in enumerate(site_bits) if solution & bit),
    )
    return pattern, satisfies_all and not (lattice.periodic and any(lattice.shape[axis] % 2 for axis in pattern.axes))
