"""Ising models, on a lattice or on any weighted graph."""

from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sepset_core.arrays import Floats, Ragged, starts_of
from sepset_core.errors import InvalidModel, listed, shown
from sepset_core.models.checks import a_choice, a_list, a_number, a_whole_number, an_object, finite_numbers
from sepset_core.models.graph import Pairs, UndirectedGraph, named_pairs
from sepset_core.models.lattice import SPIN_STATES, Lattice, Sites, read_lattice
from sepset_core.models.limits import MAX_EDGES, MAX_VARIABLES, check_size
from sepset_core.models.model import Document, Factors, Model, footprint
from sepset_core.models.variables import Variables, read_variables


@dataclass(frozen=True, eq=False)
class Bonds:
    """Each coupled pair once, the lower number first, with the sum of its couplings. None is zero."""

    pairs: Pairs
    couplings: Floats


class IsingModel(Model):
    """Spins of ±1 with p ∝ exp(−E/T).

    Whatever the document's convention, every attribute here follows E = −Σ J sᵢsⱼ − Σ h sᵢ.
    """

    kind = "ising"

    def __init__(self, document: Document) -> None:
        on_lattice = "lattice" in document
        own = (["lattice"], ["coupling", "field"]) if on_lattice else (["variables"], ["couplings", "fields"])
        where = f"An Ising model {'on a lattice' if on_lattice else 'without a lattice'}"
        an_object(document, where, ["kind", *own[0]], [*own[1], "convention", "temperature"])
        self.convention = a_choice(document.get("convention", "physics"), "'convention'", ["physics", "energy"])
        self._sign = 1.0 if self.convention == "physics" else -1.0
        self.temperature = a_number(document.get("temperature", 1), "'temperature'")
        if self.temperature <= 0:
            raise InvalidModel(f"'temperature' is {self.temperature}; it must be above zero.")
        self.lattice = read_lattice(document["lattice"]) if on_lattice else None
        if self.lattice:
            self.variables = Sites(self.lattice)
            self._coupling = _read_lattice_coupling(document.get("coupling", 1), self.lattice)
            self._field = _read_lattice_field(document.get("field", 0), self.lattice)
        else:
            self._declared = read_variables(document["variables"])
            self.variables = _as_spins(self._declared)
            self._listed = _read_couplings(document.get("couplings", []), self.variables)
            self._field = _read_fields(document.get("fields", {}), self.variables)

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
        return self._sign * np.full(len(self.variables), self._field, np.float64)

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
        return Bonds(self._listed.pairs, self._sign * self._listed.couplings)

    @cached_property
    def graph(self) -> UndirectedGraph:
        return UndirectedGraph(len(self.variables), self.bonds.pairs)

    @property
    def has_numbers(self) -> bool:
        return True

    @cached_property
    def factors(self) -> Factors:
        bonds, biased = self.bonds, np.flatnonzero(self.fields).astype(np.int32)
        arities = np.repeat([2, 1], [len(bonds.pairs), len(biased)])
        logs = [np.outer(bonds.couplings, [1, -1, -1, 1]).ravel(), np.outer(self.fields[biased], [-1, 1]).ravel()]
        return Factors(
            Ragged(starts_of(arities), np.concatenate([bonds.pairs.ravel(), biased])),
            Ragged(starts_of(2**arities), np.concatenate(logs) / self.temperature),
            in_logs=True,
        )

    def at_unit_temperature(self) -> "IsingModel":
        """Return the model whose factors are the energies themselves, which no temperature can round away."""
        model = copy(self)
        model.temperature, model._digest = 1.0, ""
        vars(model).pop("factors", None)
        return model

    @property
    def nbytes(self) -> int:
        spins = len(self.variables) if len(self.variables) <= MAX_VARIABLES else 0
        bonds = spins * len(self.lattice.shape) if self.lattice else len(self._listed.pairs)
        return footprint(spins, bonds, 3 * bonds)

    def document(self) -> Document:
        document: Document = {"kind": self.kind, "convention": self.convention, "temperature": self.temperature}
        if self.lattice:
            lattice = {"shape": list(self.lattice.shape), "boundary": "periodic" if self.lattice.periodic else "open"}
            return document | {"lattice": lattice, "coupling": self._coupling, "field": self._field}
        pairs = named_pairs(self._listed.pairs, self.variables)
        return document | {
            "variables": self._declared.entries(),
            "couplings": [[*pair, value] for pair, value in zip(pairs, self._listed.couplings.tolist(), strict=True)],
            "fields": {name: h for name, h in zip(self.variables.names, self._field.tolist(), strict=True) if h},
        }


def _as_spins(declared: Variables) -> Variables:
    for name, states in zip(declared.names, declared.states, strict=True):
        if states not in ((), SPIN_STATES):
            raise InvalidModel(f"The states of the spin {shown(name)} are '-1' and '+1'; leave 'states' out.")
    return Variables(declared.names, [SPIN_STATES] * len(declared), declared.notes)


def _read_couplings(value: Any, spins: Variables) -> Bonds:
    entries, where = a_list(value, "'couplings'"), "An entry of 'couplings'"
    check_size(len(entries), MAX_EDGES, "couplings")
    ends, couplings = [], []
    for entry in entries:
        first, second, coupling = a_list(entry, where, 3)
        if first == second:
            raise InvalidModel(f"{where} couples {shown(first)} to itself; remove it.")
        ends += [spins.declared(first, where), spins.declared(second, where)]
        couplings.append(a_number(coupling, "A coupling"))
    bonds = merged_bonds(np.array(ends, np.int32).reshape(-1, 2), np.array(couplings))
    if len(overflowed := bonds.pairs[np.isinf(bonds.couplings)]):
        pair = listed(spins.named(overflowed[0]))
        raise InvalidModel(f"The couplings between {pair} add up to more than a number can hold; scale them down.")
    return bonds


def merged_bonds(pairs: Pairs, couplings: Floats) -> Bonds:
    ordered = np.sort(pairs, axis=1)
    keys = ordered[:, 0].astype(np.int64) << 32 | ordered[:, 1]
    _, first, bond = np.unique(keys, return_index=True, return_inverse=True)
    totals = np.bincount(bond, couplings, len(first)).astype(np.float64)
    return Bonds(ordered[first][totals != 0], totals[totals != 0])


def _read_fields(value: Any, spins: Variables) -> Any:
    if not isinstance(value, dict):
        raise InvalidModel(f"'fields' must be an object from spins to numbers, not {shown(value)}.")
    fields = np.zeros(len(spins))
    for name, field in value.items():
        fields[spins.declared(name, "'fields'")] = a_number(field, f"The field on {shown(name)}")
    return fields


def _read_lattice_field(value: Any, lattice: Lattice) -> Any:
    if isinstance(value, (list, np.ndarray)):
        return finite_numbers(value, lattice.shape, "'field'")
    return a_number(value, "'field'")


def _read_lattice_coupling(value: Any, lattice: Lattice) -> Any:
    axes = len(lattice.shape)
    if isinstance(value, (list, tuple)):
        return [a_number(coupling, "A coupling") for coupling in a_list(value, "'coupling', one for each axis,", axes)]
    if not isinstance(value, dict):
        return a_number(value, "'coupling'")
    if "arrays" in value:
        arrays = a_list(an_object(value, "'coupling'", ["arrays"])["arrays"], "'arrays', one for each axis,", axes)
        return {"arrays": [finite_numbers(array, lattice.shape, "An array of couplings") for array in arrays]}
    an_object(value, "'coupling'", ["random", "seed"])
    return {
        "random": a_choice(value["random"], "The coupling's 'random'", ["bimodal", "gaussian"]),
        "seed": a_whole_number(value["seed"], "The coupling's 'seed'", 0),
    }


def _random_couplings(recipe: dict[str, Any], axis: int, count: int) -> Floats:
    # A stored glass must stay the same glass: numpy fixes PCG64's raw words for good, but not its distributions.
    words = np.random.PCG64([recipe["seed"], axis]).random_raw(count)
    if recipe["random"] == "bimodal":
        return np.where(words >> 63, 1.0, -1.0)
    from scipy.special import ndtri

    return np.asarray(ndtri(((words >> 12) + 0.5) / 2**52))
