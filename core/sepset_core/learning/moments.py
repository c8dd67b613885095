"""The second moments that rows with gaps are expected to hold, under a product of Gaussian factors.

A factor has a quadratic form for each combination of its discrete variables' states, over the constant 1 and its
continuous variables. The log density of a row is −½ the sum of its forms. So it is also −½ of the forms times the
moments, which are laid out alike; and a row's missing values, given the others, are Gaussian.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Floats, Indices, Integers, Ragged, index_rows, starts_of
from sepset_core.costs import Cost
from sepset_core.inference.families import Codes
from sepset_core.kernels.compiler import nonallocating, subroutine
from sepset_core.learning.observations import Observations
from sepset_core.learning.rows import codes_of
from sepset_core.progress import Progress

LOG_2_PI = math.log(2 * math.pi)

_SECONDS_PER_PRODUCT, _SECONDS_PER_ELIMINATION, _SECONDS_PER_CALL = 2e-9, 3e-10, 0.05


class _Layout(NamedTuple):
    """For each factor: its `members`, by their place in a row; its `switches`; and where its forms start."""

    member_starts: Integers
    members: Indices
    switch_starts: Integers
    switches: Indices
    sizes: Integers
    firsts: Integers


class _Room(NamedTuple):
    """For one row: each factor's form, each value's place among the missing or -1, and the missing's equations."""

    forms_at: Integers
    places: Integers
    filled: Floats
    equations: Floats


class GaussianFactors:
    """Factors over `scopes` of the observed columns, whose forms start at `firsts` and may be shared."""

    def __init__(self, scopes: Ragged[np.int32], firsts: Integers, observed: Observations) -> None:
        self._observed, sizes = observed, observed.sizes
        places = np.cumsum(sizes == 0)
        members = index_rows([[0, *places[scope[sizes[scope] == 0]].tolist()] for scope in scopes])
        is_switch = sizes[scopes.items] > 0
        self.switches = scopes.items[is_switch]
        starts = starts_of(np.bincount(scopes.owners[is_switch], minlength=len(scopes)))
        self._layout = _Layout(members.starts, members.items, starts, self.switches, sizes, firsts)
        self._products, self._width = int((members.lengths**2).sum()), int(places[-1]) + 1
        shares = np.array([column.missing / observed.rows for column in observed.columns if column.levels is None])
        self._row_seconds = _SECONDS_PER_PRODUCT * self._products + _SECONDS_PER_ELIMINATION * shares.sum() ** 3
        self.incomplete_rows = min(1.0, shares.sum()) * observed.rows
        """At most so many rows lack a continuous value."""

    def cost(self, rows: float) -> Cost:
        """Return the cost of one call of `expect`."""
        return Cost(float(rows * self._row_seconds), int(rows * (24 * self._width + 2 * len(self._observed.columns))))

    def rows(self) -> tuple[Floats, Codes]:
        """Return the continuous values, with a row for each case that starts with a 1; and the discrete codes."""
        values = np.ones((self._observed.rows, self._width))
        values[:, 1:] = self._observed.standardized.values.T
        return values, codes_of(self._observed.columns, self._observed.rows)

    def expect(
        self, forms: Floats, values: Floats, codes: Codes, weights: Floats, progress: Progress
    ) -> tuple[Floats, Floats]:
        """Return the log density of what each row has, and the weighted sums of the moments. No switch is missing."""
        log_densities, moments = np.empty(len(values)), np.zeros(len(forms))
        for own, room, states in self._blocks(values, codes, progress):
            _expect(self._layout, room, forms, values[own], states, weights[own].copy(), log_densities[own], moments)
        return log_densities, moments

    def draw(
        self, forms: Floats, values: Floats, codes: Codes, random: np.random.Generator, progress: Progress
    ) -> None:
        """Replace the missing values by a draw from their exact posterior."""
        for own, room, states in self._blocks(values, codes, progress):
            _draw(self._layout, room, forms, values[own], states, random.normal(size=np.isnan(values[own]).sum()))

    def _blocks(self, values: Floats, codes: Codes, progress: Progress) -> Iterator[tuple[slice, _Room, Integers]]:
        """Yield some rows at a time, with room for the kernels and each row's states of the switches."""
        step = math.ceil(_SECONDS_PER_CALL / max(self._row_seconds, 1e-7))
        for first in range(0, len(values), step):
            own = slice(first, first + step)
            most = int(np.isnan(values[own]).sum(axis=1).max())
            forms_at, places = np.empty_like(self._layout.firsts), np.empty(self._width, np.int64)
            room = _Room(forms_at, places, np.empty(self._width), np.empty((most, most + 1)))
            yield own, room, codes[self.switches, own].T.astype(np.int64, order="C")
            progress.tick()


class ExpectedMoments:
    """For factors whose switches are never missing. The moments of complete rows are summed once."""

    def __init__(self, factors: GaussianFactors, entries: int, weights: Floats, progress: Progress) -> None:
        self._factors, (values, codes) = factors, factors.rows()
        gaps = np.isnan(values).any(axis=1)
        self.known = factors.expect(np.zeros(entries), values[~gaps], codes[:, ~gaps], weights[~gaps], progress)[1]
        self._incomplete = values[gaps], codes[:, gaps], weights[gaps]

    def expect(self, forms: Floats, progress: Progress) -> tuple[float, Floats]:
        """Return the sum of the rows' log densities, and the expected moments."""
        log_densities, moments = self._factors.expect(forms, *self._incomplete, progress)
        return float(self._incomplete[2] @ log_densities - forms @ self.known / 2), self.known + moments


@nonallocating
def _expect(
    layout: _Layout,
    room: _Room,
    forms: Floats,
    values: Floats,
    states: Integers,
    weights: Floats,
    log_densities: Floats,
    moments: Floats,
) -> None:
    forms_at, places, filled, equations = room
    for row in range(len(values)):
        missing = _read(layout, room, values[row], states[row])
        log_density = _fill_in(layout, room, forms, missing) if missing else 0.0
        for factor in range(len(forms_at)):
            members, at = (
                layout.members[layout.member_starts[factor] : layout.member_starts[factor + 1]],
                forms_at[factor],
            )
            for one in members:
                for other in members:
                    product = filled[one] * filled[other]
                    log_density -= forms[at] * product / 2
                    if missing and places[one] >= 0 and places[other] >= 0:
                        product += equations[places[one], places[other]]
                    moments[at] += weights[row] * product
                    at += 1
        log_densities[row] = log_density


@nonallocating
def _draw(layout: _Layout, room: _Room, forms: Floats, values: Floats, states: Integers, normals: Floats) -> None:
    """Draw each missing value in turn, and condition the later ones on it."""
    equations, used = room.equations, 0
    for row in range(len(values)):
        missing = _read(layout, room, values[row], states[row])
        _fill_in(layout, room, forms, missing)
        for at in range(values.shape[1]):
            own = room.places[at]
            if own >= 0:
                variance = max(equations[own, own], 1e-300)
                step, used = math.sqrt(variance) * normals[used], used + 1
                values[row, at] = equations[own, missing] + step
                for later in range(own + 1, missing):
                    slope = equations[later, own] / variance
                    equations[later, missing] += slope * step
                    for other in range(own + 1, missing):
                        equations[later, other] -= slope * equations[own, other]


@subroutine
def _read(layout: _Layout, room: _Room, values: Floats, states: Integers) -> int:
    """Find one row's forms and its missing values, and return how many those are."""
    forms_at, places, filled, _ = room
    for factor in range(len(forms_at)):
        number, side = 0, layout.member_starts[factor + 1] - layout.member_starts[factor]
        for at in range(layout.switch_starts[factor], layout.switch_starts[factor + 1]):
            number = number * layout.sizes[layout.switches[at]] + states[at]
        forms_at[factor] = layout.firsts[factor] + number * side * side
    missing = 0
    for at in range(len(filled)):
        places[at], filled[at] = -1, values[at]
        if math.isnan(filled[at]):
            places[at], missing = missing, missing + 1
    return missing


@subroutine
def _fill_in(layout: _Layout, room: _Room, forms: Floats, missing: int) -> float:
    """Fill in the missing values' means, leave their covariance in `equations`, and return ln of its volume."""
    forms_at, places, filled, equations = room
    for one in range(missing):
        for other in range(missing + 1):
            equations[one, other] = 0.0
    for factor in range(len(forms_at)):
        members = layout.members[layout.member_starts[factor] : layout.member_starts[factor + 1]]
        for one in range(len(members)):
            place = places[members[one]]
            if place >= 0:
                for other in range(len(members)):
                    form = forms[forms_at[factor] + one * len(members) + other]
                    if places[members[other]] >= 0:
                        equations[place, places[members[other]]] += form
                    else:
                        equations[place, missing] -= form * filled[members[other]]
    volume = 0.0
    for pivot in range(missing):  # Gauss-Jordan elimination, which inverts in place.
        scale, equations[pivot, pivot] = 1 / equations[pivot, pivot], 1.0
        volume += (LOG_2_PI + math.log(scale)) / 2
        for other in range(missing + 1):
            equations[pivot, other] *= scale
        for one in range(missing):
            share = equations[one, pivot]
            if one != pivot and share:
                equations[one, pivot] = 0.0
                for other in range(missing + 1):
                    equations[one, other] -= share * equations[pivot, other]
    for at in range(len(filled)):
        if places[at] >= 0:
            filled[at] = equations[places[at], missing]
    return volume
