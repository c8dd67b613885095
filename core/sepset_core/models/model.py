"""What every kind of model offers."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import ormsgpack

from sepset_core.arrays import Ragged
from sepset_core.collector import collector_paused
from sepset_core.graphs.graph import Graph
from sepset_core.models.distributions import Distribution, Factors, Gaussian
from sepset_core.models.needs import require_tables
from sepset_core.models.plates import Plates
from sepset_core.variables import Variables

Document = dict[str, Any]


class Model(ABC):
    """A graph and, unless it is a bare one, a distribution; both with plates unrolled.

    `declared` has the variables as the document lists them, and `plates` says how those repeat. A model that lists no
    variables, as a lattice does not, has neither.
    """

    kind: ClassVar[str]
    graph: Graph
    distribution: Distribution | None = None
    declared: Variables | None = None
    plates: Plates | None = None
    factor_names: Sequence[str | None] = ()
    """The name, if it has one, of each of the document's `factors`."""
    how_to_add_numbers: ClassVar[str] = ""
    """Ends the refusal of a bare graph."""
    warnings: tuple[str, ...] = ()
    _digest = ""

    @abstractmethod
    def __init__(self, document: Document) -> None: ...

    @property
    def variables(self) -> Variables:
        return self.graph.variables

    @property
    def has_numbers(self) -> bool:
        return self.distribution is not None

    @property
    def is_gaussian(self) -> bool:
        """Whether it has numbers and continuous variables, and so no `factors`."""
        return isinstance(self.distribution, Gaussian)

    @property
    def factors(self) -> Factors:
        """The distribution as a product of tables. Raises as `require_tables` does."""
        return require_tables(self).factors

    @property
    def explicit_scopes(self) -> Ragged[np.int32] | None:
        """The variables of each factor, for a kind that can show a finer factorization than its graph does.

        None where the graph says it all: the factors are then its families, or its maximal cliques.
        """
        return None

    def factor_name(self, factor: int) -> str | None:
        """Return the name, if it has one, of the factor at this place in `explicit_scopes`."""
        return None

    @property
    @abstractmethod
    def nbytes(self) -> int:
        """Roughly the memory that the model holds once its graph and factors are in use."""

    @abstractmethod
    def document(self) -> Document:
        """Return the document in normal form, with plates rolled up and numbers as given, in flat numpy arrays."""

    @collector_paused()
    def canonical(self) -> bytes:
        """Return the normal form as MessagePack with sorted keys, which fixes every byte. No release changes it."""
        packed = ormsgpack.packb(self.document(), option=ormsgpack.OPT_SORT_KEYS | ormsgpack.OPT_SERIALIZE_NUMPY)
        self._digest = hashlib.sha256(packed).hexdigest()  # A push wants both, and packing costs far more.
        return packed

    @property
    def digest(self) -> str:
        """The SHA-256 of the canonical form, which equal models share however their documents were written."""
        if not self._digest:
            self.canonical()
        return self._digest


def footprint(variables: int, edges: int, entries: int) -> int:
    """Return roughly the bytes that a model with so many variables, edges and table entries holds."""
    return 2_000 + 250 * variables + 32 * edges + 16 * entries
