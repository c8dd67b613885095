"""Ising models, on a lattice or on any weighted graph."""

from copy import copy, deepcopy
from typing import Any

import numpy as np

from sepset_core.arrays import Ragged
from sepset_core.errors import InvalidModel, listed, shown
from sepset_core.graphs.graph import UndirectedGraph
from sepset_core.graphs.lattice import SPIN_STATES, Lattice, LatticeGraph
from sepset_core.limits import MAX_EDGES, MAX_VARIABLES, check_size
from sepset_core.models.checks import a_choice, a_list, a_number, an_object, finite_numbers
from sepset_core.models.couplings import Bonds, Couplings, merged_bonds
from sepset_core.models.declarations import read_variables
from sepset_core.models.disorder import Disorder, read_disorder
from sepset_core.models.lattices import read_lattice
from sepset_core.models.model import Document, Model, footprint
from sepset_core.variables import Variables


class IsingModel(Model):
    """Spins of ±1, with a coupling on each edge."""

    kind = "ising"
    graph: UndirectedGraph
    distribution: Couplings

    def __init__(self, document: Document) -> None:
        on_lattice = "lattice" in document
        if on_lattice:
            where, required, optional = "An Ising model on a lattice", "lattice", ["coupling", "field"]
        else:
            where, required, optional = "An Ising model without a lattice", "variables", ["couplings", "fields"]
        an_object(document, where, ["kind", required], [*optional, "convention", "temperature", "offset"])
        convention = a_choice(document.get("convention", "physics"), "'convention'", ["physics", "energy"])
        temperature = a_number(document.get("temperature", 1), "'temperature'")
        if temperature <= 0:
            raise InvalidModel(f"'temperature' is {temperature}; it must be above zero.")
        offset = a_number(document.get("offset", 0), "'offset'")
        if on_lattice:
            lattice, self._lattice = read_lattice(document["lattice"])
            self._coupling = _read_lattice_coupling(document.get("coupling", 1), lattice)
            self._field = _read_lattice_field(document.get("field", 0), lattice)
            couplings = Couplings(lattice.size, lattice, self._coupling, self._field, convention, temperature, offset)
            self.graph = LatticeGraph(lattice, couplings.grid, lambda: couplings.bonds.pairs)
        else:
            self.declared = read_variables(document["variables"])
            if any(notes.keys() & {"continuous", "cuts"} for notes in self.declared.notes.values()):
                raise InvalidModel("A spin is -1 or +1, so none can be 'continuous' or have 'cuts'.")
            spins = _as_spins(self.declared)
            self._coupling = _read_couplings(document.get("couplings", []), spins)
            self._field = _read_fields(document.get("fields", {}), spins)
            couplings = Couplings(len(spins), None, self._coupling, self._field, convention, temperature, offset)
            self.graph = UndirectedGraph(spins, self._coupling.pairs)
        self.distribution = couplings

    def at_unit_temperature(self) -> "IsingModel":
        """Return the model whose factors are the energies themselves, which no temperature can round away."""
        model = copy(self)
        model.distribution, model._digest = copy(self.distribution), ""
        model.distribution.temperature = 1.0
        vars(model.distribution).pop("factors", None)
        return model

    @property
    def explicit_scopes(self) -> Ragged[np.int32]:
        return self.factors.scopes

    @property
    def nbytes(self) -> int:
        spins = len(self.variables) if len(self.variables) <= MAX_VARIABLES else 0
        lattice = self.distribution.lattice
        bonds = spins * len(lattice.cell.bonds) // lattice.cell.sites if lattice else len(self.graph.edges)
        return footprint(spins, bonds, 3 * bonds)

    def document(self) -> Document:
        couplings = self.distribution
        document = {"kind": self.kind, "convention": couplings.convention, "temperature": couplings.temperature}
        if couplings.offset:
            document["offset"] = couplings.offset
        if couplings.lattice:
            coupling, field = (t.document() if isinstance(t, Disorder) else t for t in (self._coupling, self._field))
            return document | {"lattice": deepcopy(self._lattice), "coupling": coupling, "field": field}
        assert self.declared
        pairs = self.variables.named_pairs(self._coupling.pairs)
        return document | {
            "variables": self.declared.entries(),
            "couplings": [[*pair, value] for pair, value in zip(pairs, self._coupling.couplings.tolist(), strict=True)],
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


def _read_fields(value: Any, spins: Variables) -> Any:
    if not isinstance(value, dict):
        raise InvalidModel(f"'fields' must be an object from spins to numbers, not {shown(value)}.")
    fields = np.zeros(len(spins))
    for name, field in value.items():
        fields[spins.declared(name, "'fields'")] = a_number(field, f"The field on {shown(name)}")
    return fields


def _read_lattice_field(value: Any, lattice: Lattice) -> Any:
    if isinstance(value, (list, np.ndarray)):
        return finite_numbers(value, lattice.site_shape, "'field'")
    if isinstance(value, dict):
        return read_disorder(value, "field", ["scale"])
    return a_number(value, "'field'")


def _read_lattice_coupling(value: Any, lattice: Lattice) -> Any:
    bonds = len(lattice.cell.bonds)
    for_each = "one for each axis" if lattice.is_hypercubic else "one for each bond of the unit cell"
    if isinstance(value, (list, tuple)):
        return [a_number(coupling, "A coupling") for coupling in a_list(value, f"'coupling', {for_each},", bonds)]
    if not isinstance(value, dict):
        return a_number(value, "'coupling'")
    if "arrays" in value:
        arrays = a_list(an_object(value, "'coupling'", ["arrays"])["arrays"], f"'arrays', {for_each},", bonds)
        return {"arrays": [finite_numbers(array, lattice.shape, "An array of couplings") for array in arrays]}
    return read_disorder(value, "coupling", ["negative", "dilution"])
