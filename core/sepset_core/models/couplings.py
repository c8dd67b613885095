"""The distribution of an Ising model: its couplings, its fields and its temperature."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import ndtri

from sepset_core.arrays import Floats, Indices, Pairs, Ragged, pair_keys, starts_of
from sepset_core.graphs import Lattice
from sepset_core.models.distributions import Factors, Tables


@dataclass(frozen=True, eq=False)
class Bonds:
    """Each coupled pair once, the lower number first, with the sum of its couplings. None is zero."""

    pairs: Pairs
    couplings: Floats


class Couplings(Tables):
    """Spins of ±1 with p ∝ exp(−E/T). Whatever the `convention`, every attribute follows E = −Σ J sᵢsⱼ − Σ h sᵢ.

    `coupling` and `field` are as the document's normal form has them. Without a lattice they are `Bonds` and an array.
    """

    def __init__(
        self, spins: int, lattice: Lattice | None, coupling: Any, field: Any, convention: str, temperature: float
    ) -> None:
        self.lattice, self.convention, self.temperature = lattice, convention, temperature
        self._spins, self._coupling, self._field = spins, coupling, field
        self._sign = 1.0 if convention == "physics" else -1.0

    @property
    def coupled_axes(self) -> list[int] | None:
        """The axes of a lattice along which every bond is an edge; None if single bonds may be missing."""
        assert self.lattice
        shape, couplings = self.lattice.shape, self.axis_couplings
        # Arrays may hold zeros, and two random bonds that join the same two sites may cancel.
        if couplings is None and (not self.random_couplings or (self.lattice.periodic and 2 in shape)):
            return None
        return [axis for axis, side in enumerate(shape) if side > 1 and (couplings is None or couplings[axis])]

    @property
    def axis_couplings(self) -> Floats | None:
        """J along each axis of a lattice whose bonds along an axis are all alike."""
        if not self.lattice or isinstance(self._coupling, dict):
            return None
        return self._sign * np.full(len(self.lattice.shape), self._coupling, np.float64)

    @property
    def random_couplings(self) -> str | None:
        """`bimodal` or `gaussian`, for a lattice whose couplings come from a seed."""
        return self._coupling.get("random") if self.lattice and isinstance(self._coupling, dict) else None

    @property
    def uniform_field(self) -> float | None:
        return self._sign * self._field if isinstance(self._field, float) else None

    @cached_property
    def fields(self) -> Floats:
        if self.lattice:
            self.lattice.check_listable()
        return self._sign * np.full(self._spins, self._field, np.float64)

    def couplings_along(self, axis: int) -> Floats:
        """Return J of each site's bond forwards along `axis` of the lattice, whether or not there is room for it."""
        assert self.lattice
        if (uniform := self.axis_couplings) is not None:
            return np.full(self.lattice.size, uniform[axis])
        if "arrays" in self._coupling:
            return self._sign * np.asarray(self._coupling["arrays"][axis], np.float64)
        return self._sign * _random_couplings(self._coupling, axis, self.lattice.size)

    @cached_property
    def bonds(self) -> Bonds:
        if self.lattice:
            ends = [self.lattice.bonds_along(axis) for axis in range(len(self.lattice.shape))]
            pairs = np.concatenate([np.stack(pair, axis=1) for pair in ends])
            couplings = np.concatenate([self.couplings_along(axis)[start] for axis, (start, _) in enumerate(ends)])
            return merged_bonds(pairs, couplings)
        return Bonds(self._coupling.pairs, self._sign * self._coupling.couplings)

    @cached_property
    def factors(self) -> Factors:
        return self._factors_of(self.bonds, np.flatnonzero(self.fields).astype(np.int32))

    def _factors_of(self, bonds: Bonds, biased: Indices) -> Factors:
        arities = np.repeat([2, 1], [len(bonds.pairs), len(biased)])
        logs = [np.outer(bonds.couplings, [1, -1, -1, 1]).ravel(), np.outer(self.fields[biased], [-1, 1]).ravel()]
        return Factors(
            Ragged(starts_of(arities), np.concatenate([bonds.pairs.ravel(), biased])),
            Ragged(starts_of(2**arities), np.concatenate(logs) / self.temperature),
            in_logs=True,
        )

    def given_blocks(self, size: int) -> Iterator[Factors]:
        """A large lattice's factors are then never all held."""
        bonds, biased = self.bonds, np.flatnonzero(self.fields).astype(np.int32)
        for start in range(0, len(bonds.pairs), size):
            yield self._factors_of(Bonds(bonds.pairs[start:][:size], bonds.couplings[start:][:size]), biased[:0])
        for start in range(0, len(biased), size):
            yield self._factors_of(Bonds(bonds.pairs[:0], bonds.couplings[:0]), biased[start:][:size])


def merged_bonds(pairs: Pairs, couplings: Floats) -> Bonds:
    """Add up the couplings of each pair, in either order, and drop the pairs whose sum is zero."""
    ordered = np.sort(pairs, axis=1)
    _, first, bond = np.unique(pair_keys(*ordered.T), return_index=True, return_inverse=True)
    totals = np.bincount(bond, couplings, len(first)).astype(np.float64)
    return Bonds(ordered[first][totals != 0], totals[totals != 0])


def _random_couplings(recipe: dict[str, Any], axis: int, count: int) -> Floats:
    # A stored glass must stay the same glass: numpy fixes PCG64's raw words for good, but not its distributions.
    words = np.random.PCG64([recipe["seed"], axis]).random_raw(count)
    if recipe["random"] == "bimodal":
        return np.where(words >> 63, 1.0, -1.0)
    return np.asarray(ndtri(((words >> 12) + 0.5) / 2**52))
