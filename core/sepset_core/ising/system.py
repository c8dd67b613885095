"""An Ising model with some spins clamped, and what the samplers need to know of it."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from sepset_core.arrays import Floats, Indices
from sepset_core.errors import InvalidRequest
from sepset_core.graphs.lattice import SPIN_STATES
from sepset_core.ising.hamiltonian import Hamiltonian
from sepset_core.ising.spins import Spins, alternating
from sepset_core.ising.stencils import Stencils, lattice_stencils
from sepset_core.models import Model, require_couplings
from sepset_core.spelling import Value

LARGEST_NUMBER = 1e30
"""Of couplings, fields and temperatures, so that the fourth power of an energy is still a number."""
LOWEST_TEMPERATURE = 1e-30
_WIDEST_RATIO = 1e9
"""Of the largest term in an energy to the smallest that matters. Past it, a double keeps few digits of the latter."""


class SpinSystem:
    """An Ising model whose spins in `evidence` are clamped. Nothing lists a lattice's sites until it is asked for.

    `sides` leaves out the lattice's sides of 1, and is empty for a graph. Per-axis values follow it.
    """

    def __init__(self, model: Model, evidence: Mapping[str, Value] | None = None) -> None:
        evidence = evidence or {}
        self.distribution = require_couplings(model)
        self.model, self.size = model, len(model.variables)
        self.clamped = model.variables.indices(evidence)
        states = map(model.variables.state_index, self.clamped.tolist(), evidence.values())
        self.clamped_spins = np.array([int(SPIN_STATES[state]) for state in states], np.int8)
        self.free_count = self.size - len(self.clamped)
        shape = self.distribution.lattice.shape if self.distribution.lattice else ()
        self.axes = [axis for axis, side in enumerate(shape) if side > 1]
        self.sides = tuple(shape[axis] for axis in self.axes)
        self.periodic = bool(self.distribution.lattice and self.distribution.lattice.periodic)
        uniform = self.distribution.axis_couplings
        self.axis_couplings: list[float] = [] if uniform is None else uniform[self.axes].tolist()
        if (largest := self._term_sizes().max(initial=0)) > LARGEST_NUMBER:
            raise InvalidRequest(
                f"The model has a coupling or field of size {largest:g}; the limit is {LARGEST_NUMBER:g}. "
                "Divide the couplings, the fields and the temperatures by one number."
            )

    def check_temperatures(self, temperatures: Sequence[float]) -> None:
        """Refuse temperatures out of range, or so low that terms matter which rounding loses beside the largest."""
        if not len(temperatures) or not all(LOWEST_TEMPERATURE <= each <= LARGEST_NUMBER for each in temperatures):
            raise InvalidRequest(f"Give one or more temperatures from {LOWEST_TEMPERATURE:g} to {LARGEST_NUMBER:g}.")
        sizes, temperature = self._term_sizes(), min(temperatures)
        finest = sizes.max(initial=0) / _WIDEST_RATIO
        lost = sizes[(sizes < finest) & (sizes > temperature / _WIDEST_RATIO)]
        if temperature < finest and len(lost):
            raise InvalidRequest(
                f"The model has couplings or fields of sizes {sizes.max():g} and {lost.max():g}, and past a ratio of "
                f"{_WIDEST_RATIO:g} rounding would decide the answer at T = {temperature:g}. Make the largest smaller "
                "(100 T already holds a spin fast), or clamp spins with `evidence`."
            )

    @property
    def is_regular(self) -> bool:
        """Whether this is a lattice with one field and no clamped spin."""
        return bool(self.sides) and self.distribution.uniform_field is not None and not len(self.clamped)

    @property
    def is_uniform(self) -> bool:
        """Whether it also has one coupling for each axis."""
        return self.is_regular and bool(self.axis_couplings)

    @property
    def is_symmetric(self) -> bool:
        """Whether the energy is the same with every spin flipped."""
        return not len(self.clamped) and not np.any(self._given_fields)

    @property
    def opposed_axes(self) -> list[int]:
        """The axes along which a lattice is antiferromagnetic."""
        return [axis for axis, coupling in enumerate(self.axis_couplings) if coupling < 0]

    @property
    def degree(self) -> float:
        """The mean number of bonds at a spin."""
        return 2 * len(self.sides) if self.distribution.lattice else 2 * len(self.distribution.bonds.pairs) / self.size

    @property
    def term_count(self) -> float:
        """About how many bonds and fields the Hamiltonian lists."""
        return self.size * (1 + self.degree / 2)

    @cached_property
    def multispin_couplings(self) -> list[float]:
        """The coupling along each axis, or its size if only signs vary; empty if multispin coding cannot apply."""
        if not self.is_regular or self.distribution.random_couplings == "gaussian":
            return []
        if self.axis_couplings or self.distribution.random_couplings:
            return self.axis_couplings or [1.0] * len(self.sides)
        sizes = [np.abs(self._listed_couplings(axis)) for axis in self.axes]
        return [float(size[0]) for size in sizes] if all((size == size[0]).all() for size in sizes) else []

    @cached_property
    def free(self) -> Indices:
        """The numbers in the model of the spins that are not clamped. All that follows is about them alone."""
        return np.delete(np.arange(self.size, dtype=np.int32), self.clamped)

    @cached_property
    def hamiltonian(self) -> Hamiltonian:
        whole = Hamiltonian(self.distribution.bonds.pairs, self.distribution.bonds.couplings, self.distribution.fields)
        if not len(self.clamped):
            return whole
        fixed = self.with_clamped(np.zeros(self.free_count, np.int8))
        ends = fixed[whole.pairs]
        from_clamped = np.bincount(whole.pairs.ravel(), (whole.couplings[:, None] * ends[:, ::-1]).ravel(), self.size)
        inside, numbers = ~ends.any(axis=1), np.cumsum(fixed == 0, dtype=np.int32) - 1
        fields = (whole.fields + from_clamped)[self.free]
        return Hamiltonian(numbers[whole.pairs[inside]], whole.couplings[inside], fields, whole.energy(fixed))

    @cached_property
    def stencils(self) -> Stencils:
        if self.is_uniform:
            return lattice_stencils(
                self.sides, self.periodic, self.axis_couplings, self.distribution.uniform_field or 0.0
            )
        return self.hamiltonian.stencils

    @cached_property
    def checkerboard(self) -> Spins:
        """The signs in the staggered magnetisation. A graph has none, and gets zeros."""
        return np.delete(self._whole_checkerboard, self.clamped)

    @cached_property
    def clamped_totals(self) -> Floats:
        """What the clamped spins add to the energy, the magnetisation and the staggered magnetisation."""
        if not len(self.clamped):
            return np.zeros(3)
        staggered = (self._whole_checkerboard[self.clamped] * self.clamped_spins).sum()
        return np.array([self.hamiltonian.constant, self.clamped_spins.sum(), staggered])

    def ordered(self) -> Spins:
        """Return the spins that satisfy every bond if there are such, and else the nearest simple pattern."""
        if self.axis_couplings:
            pattern = np.delete(alternating(self.sides, self.opposed_axes), self.clamped)
            return -pattern if np.sum(self._given_fields) < 0 else pattern
        satisfying = None if self.distribution.random_couplings else self.hamiltonian.satisfying
        return np.ones(self.free_count, np.int8) if satisfying is None else satisfying.copy()

    def with_clamped(self, free_spins: Spins) -> Spins:
        """Return all the model's spins."""
        if not len(self.clamped):
            return free_spins
        spins = np.empty(self.size, np.int8)
        spins[self.free], spins[self.clamped] = free_spins, self.clamped_spins
        return spins

    @cached_property
    def is_frustrated(self) -> bool:
        """Whether bonds and fields conflict. Seeded glasses count as such, and a lattice's clamped spins do not."""
        if self.distribution.random_couplings:
            return True
        if not self.axis_couplings:
            return self.hamiltonian.satisfying is None
        if self.periodic and any(self.sides[axis] % 2 for axis in self.opposed_axes):
            return True
        if (field := self.distribution.uniform_field) is not None:
            return bool(field and self.opposed_axes)
        along_order = self.distribution.fields * alternating(self.sides, self.opposed_axes)
        return bool(along_order.min() < 0 < along_order.max())

    @cached_property
    def coupling_norm(self) -> float:
        """√(Σ J² + Σ h²), which is the standard deviation of the energy at infinite temperature."""
        if not self.axis_couplings and not self.distribution.random_couplings:
            return math.sqrt(np.square(self.hamiltonian.couplings).sum() + np.square(self.hamiltonian.fields).sum())
        squares = sum(coupling**2 for coupling in self.axis_couplings or [1.0] * len(self.sides))
        return math.sqrt(self.size * (squares + float(np.square(self._given_fields).mean())))

    @cached_property
    def melting_temperature(self) -> float:
        """Roughly the temperature above which single flips mix quickly, be the order glassy or magnetic."""
        if self.distribution.random_couplings:
            return math.sqrt(self.degree)
        if self.axis_couplings:
            return 1.6 * sum(map(abs, self.axis_couplings))
        couplings = self.hamiltonian.couplings
        glassy = math.sqrt(self.hamiltonian.at_each_spin(couplings**2).max(initial=0))
        magnetic = 1.6 * (couplings if self.is_frustrated else np.abs(couplings)).sum() / max(self.free_count, 1)
        return max(glassy, float(magnetic))

    @property
    def _given_fields(self) -> Floats | float:
        return self.distribution.fields if self.distribution.uniform_field is None else self.distribution.uniform_field

    @cached_property
    def _whole_checkerboard(self) -> Spins:
        return alternating(self.sides, range(3)) if self.distribution.lattice else np.zeros(self.size, np.int8)

    def _listed_couplings(self, axis: int) -> Floats:
        assert self.distribution.lattice
        return self.distribution.couplings_along(axis)[self.distribution.lattice.bonds_along(axis)[0]]

    def _term_sizes(self) -> Floats:
        """Return the sizes of the couplings and fields. Those of a seeded glass's couplings count as 1."""
        if not self.distribution.lattice:
            couplings = [self.distribution.bonds.couplings]
        elif self.axis_couplings or self.distribution.random_couplings:
            couplings = [np.array(self.axis_couplings or [1.0])]
        else:
            couplings = [self.distribution.couplings_along(axis) for axis in self.axes]
        sizes: Floats = np.abs(np.concatenate([*couplings, np.atleast_1d(self._given_fields)]))
        return sizes
