"""What every kind of model offers."""

import hashlib
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import ormsgpack

from sepset_core.arrays import Ragged
from sepset_core.collector import collector_paused
from sepset_core.models.graph import Graph
from sepset_core.models.variables import Variables

Document = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Factors:
    """A distribution as a product of tables, each flat with the last variable of its scope varying fastest.

    With `in_logs` the values are the logarithms of the weights, which themselves could overflow.
    """

    scopes: Ragged[np.int32]
    values: Ragged[np.float64]
    in_logs: bool = False


class Model(ABC):
    """`variables`, `graph` and `factors` have plates unrolled and a latent parent for each bidirected edge."""

    kind: ClassVar[str]
    variables: Variables
    warnings: tuple[str, ...] = ()
    _digest = ""

    @abstractmethod
    def __init__(self, document: Document) -> None: ...

    @property
    @abstractmethod
    def graph(self) -> Graph: ...

    @property
    @abstractmethod
    def has_numbers(self) -> bool:
        """Whether the model is a distribution, and not only a graph."""

    @property
    @abstractmethod
    def factors(self) -> Factors:
        """The distribution. Raises `InvalidRequest` for a bare graph."""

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
        if not self._digest:
            self.canonical()
        return self._digest


def footprint(variables: int, edges: int, entries: int) -> int:
    return 2_000 + 250 * variables + 32 * edges + 16 * entries
