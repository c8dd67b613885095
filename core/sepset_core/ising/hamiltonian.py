"""The energy of spins on a graph, as lists of bonds and fields."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from sepset_core.arrays import Floats, Indices, Pairs
from sepset_core.ising.spins import Spins, as_spins
from sepset_core.ising.stencils import Stencils, graph_stencils


@dataclass(frozen=True, eq=False)
class Hamiltonian:
    """E = `constant` − Σ J sᵢsⱼ − Σ h sᵢ. Each pair occurs once, with its lower number first."""

    pairs: Pairs
    couplings: Floats
    fields: Floats
    constant: float = 0.0

    def energy(self, spins: Spins) -> float:
        agreement = spins[self.pairs[:, 0]] * spins[self.pairs[:, 1]]
        return float(self.constant - (self.couplings * agreement).sum() - (self.fields * spins).sum())

    def at_each_spin(self, values: Floats) -> Floats:
        """Sum a value of each bond over the bonds of each spin."""
        return np.bincount(self.pairs.ravel(), values.repeat(2), len(self.fields)).astype(np.float64)

    def without_fields(self) -> "Hamiltonian":
        """Return the same energy, with the fields as bonds to a last, ghost spin that is up."""
        count, biased = len(self.fields), np.flatnonzero(self.fields).astype(np.int32)
        pairs = np.concatenate([self.pairs, np.column_stack([biased, np.full_like(biased, count)])])
        return Hamiltonian(
            pairs, np.concatenate([self.couplings, self.fields[biased]]), np.zeros(count + 1), self.constant
        )

    @cached_property
    def stencils(self) -> Stencils:
        return graph_stencils(self.pairs, self.couplings, self.fields)

    @cached_property
    def satisfying(self) -> Spins | None:
        """The spins that satisfy every bond and field, or None if they are frustrated."""
        # Node 2i says that spin i is up, and 2i + 1 that it is down. Each is linked to what it implies.
        bonds = self.without_fields()
        links = 2 * bonds.pairs
        links[:, 1] += bonds.couplings < 0
        up, down = components(2 * len(bonds.fields), np.concatenate([links, links ^ 1])).reshape(-1, 2).T
        if (up == down).any():
            return None
        return as_spins((up < down)[:-1] == (up < down)[-1])


def components(count: int, pairs: Pairs) -> Indices:
    """Number the connected components, and return that of each of `count` nodes."""
    links = coo_array((np.ones(len(pairs)), tuple(pairs.T)), (count, count))
    labels: Indices = connected_components(links, directed=False)[1]
    return labels
