"""The kinds of thing that are kept in numbered versions. A new kind is a `Collection`, listed in `COLLECTIONS`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

import ormsgpack

from sepset.store.blobs import Pieces
from sepset_core.models import Model, build_model


class Versioned(Protocol):
    @property
    def digest(self) -> str: ...

    @property
    def nbytes(self) -> int: ...


Content = TypeVar("Content", bound=Versioned)


@dataclass(frozen=True)
class Collection(Generic[Content]):
    """What `encode` writes, every later release must `decode`. `summarize` gives the facts that lists show."""

    name: str
    encode: Callable[[Content], Pieces]
    decode: Callable[[Iterable[bytes], int], Content]
    summarize: Callable[[Content], dict[str, Any]]


MODELS: Collection[Model] = Collection(
    "model",
    encode=lambda model: [model.canonical()],
    decode=lambda chunks, _: build_model(ormsgpack.unpackb(b"".join(chunks))),
    summarize=lambda model: {"kind": model.kind, "variables": len(model.variables), "has_numbers": model.has_numbers},
)

COLLECTIONS: dict[str, Collection[Any]] = {collection.name: collection for collection in [MODELS]}
