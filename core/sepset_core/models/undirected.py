"""Markov networks and factor graphs: the two kinds that are a product of free tables."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from sepset_core.arrays import Ragged
from sepset_core.collector import collector_paused
from sepset_core.errors import InvalidModel, InvalidRequest, listed, shown
from sepset_core.models.checks import (
    a_list,
    about,
    all_lists,
    all_names,
    all_objects,
    an_object,
    distinct,
    first_bad_weight,
    number_rows,
)
from sepset_core.models.graph import (
    UndirectedGraph,
    check_agreement,
    clique_edges,
    named_pairs,
    read_pairs,
    unique_pairs,
)
from sepset_core.models.model import Document, Factors, Model, footprint
from sepset_core.models.plates import Plates
from sepset_core.models.variables import Variables, first_repeat, read_variables


class FactorModel(Model):
    """`scopes` are the factors' variables, with or without numbers; two variables that share one are neighbours.

    `scope_origins` gives each scope's place in the document's `factors`, which differs where plates repeat one.
    """

    def __init__(self, document: Document) -> None:
        an_object(document, f"A {self.kind.replace('_', ' ')}", ["kind", "variables"], ["edges", "factors", "plates"])
        self.declared = read_variables(document["variables"])
        self.plates = Plates(document.get("plates", []), self.declared)
        self.variables = self.plates.variables()
        self._edges = read_pairs(document.get("edges", []), "edges", self.declared, directed=False)
        factors = a_list(document.get("factors", []), "'factors'")
        self.factor_names, self._scopes = _read_scopes(factors, self.declared)
        self._values = _read_values(factors, self._scopes, self.declared)
        self._entries = self.plates.count_entries(self._scopes, self._values) if self._values else 0
        self.scopes, self.scope_origins = self.plates.scopes(self._scopes)
        if factors and "edges" in document:
            implied = unique_pairs(np.sort(clique_edges(self._scopes), axis=1))
            check_agreement(self._edges, implied, self.declared, "factors")
        edges = clique_edges(self.scopes) if factors else self.plates.pairs(self._edges)
        self._graph = UndirectedGraph(len(self.variables), edges)

    @property
    def graph(self) -> UndirectedGraph:
        return self._graph

    @property
    def has_numbers(self) -> bool:
        # With no edge and no factor, the product is empty and the distribution uniform.
        return self._values is not None and bool(len(self._scopes) or not self._edges.size)

    @cached_property
    def factors(self) -> Factors:
        if self._values is None or not self.has_numbers:
            raise InvalidRequest(
                "This question needs numbers, but the model is a bare graph; add 'states', and 'factors' with 'values'."
            )
        return Factors(self.scopes, self.plates.tables(self._values, self.scope_origins))

    @property
    def nbytes(self) -> int:
        return footprint(len(self.variables), len(self._graph.edges), self._entries)

    @collector_paused()
    def document(self) -> Document:
        declared = self.declared
        document: Document = {"kind": self.kind, "variables": declared.entries()}
        if self.plates.entries:
            document["plates"] = self.plates.entries
        if not len(self._scopes):
            return document | {"edges": named_pairs(self._edges, declared)}
        factors: list[dict[str, Any]] = [
            {"name": name, "variables": scope} if name else {"variables": scope}
            for name, scope in zip(self.factor_names, declared.named_scopes(self._scopes), strict=True)
        ]
        for factor, values in zip(factors, self._values or (), strict=False):
            factor["values"] = values
        return document | {"factors": factors}


class MarkovNetwork(FactorModel):
    """An undirected graph, whose distribution factorizes over its cliques."""

    kind = "markov_network"


class FactorGraph(FactorModel):
    """Named factors, which can show a finer factorization than the cliques of their graph do."""

    kind = "factor_graph"

    def __init__(self, document: Document) -> None:
        if document.get("edges") and not document.get("factors"):
            raise InvalidModel("A factor graph is given by its 'factors'; for bare edges, use a markov_network.")
        super().__init__(document)


def _numbered(place: int) -> str:
    return f"Factor {place + 1}"


def _read_scopes(factors: Sequence[Any], variables: Variables) -> tuple[list[str | None], Ragged[np.int32]]:
    all_objects(factors, _numbered, ["variables"], ["name", "values"])
    all_names([factor.get("name", "unnamed") for factor in factors], lambda place: f"{_numbered(place)}: 'name'")
    names = [factor.get("name") for factor in factors]
    distinct([name for name in names if name], "the names of the factors")
    members = [factor["variables"] for factor in factors]
    all_lists(members, lambda place: f"{_numbered(place)}: 'variables'")
    scopes = variables.scopes(members, _numbered)
    if (repeating := first_repeat(scopes)) is not None:
        with about(factor=repeating):
            distinct(members[repeating], _numbered(repeating).lower())
    return names, scopes


def _read_values(factors: Any, scopes: Ragged[np.int32], variables: Variables) -> Ragged[np.float64] | None:
    def described(number: int) -> str:
        return f"Factor {shown(factors[number].get('name', number + 1))} on {listed(factors[number]['variables'])}"

    sizes = variables.sizes.tolist()
    given = ["values" in factor for factor in factors]
    if not any(given) and (factors or 0 in sizes):
        return None
    if not all(given):
        raise InvalidModel(f"{described(given.index(False))} has no 'values'; give them for every factor, or for none.")
    if 0 in sizes:
        name = shown(variables.names[sizes.index(0)])
        raise InvalidModel(f"The factors have values, but {name} has no 'states'; list them.")
    values = number_rows((factor["values"] for factor in factors), variables.shapes(scopes), _numbered)
    if bad := first_bad_weight(values):
        raise InvalidModel(
            f"{described(bad[0])} holds {bad[1]}; values must be finite and not negative.", factor=bad[0]
        )
    return values
