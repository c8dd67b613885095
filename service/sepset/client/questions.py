"""A method for each analysis in the catalog. The generated `questions.pyi` gives their types."""

from collections.abc import Callable
from typing import Any

from sepset.catalog import Entry, entries


class Questions:
    ask: Callable[..., Any]

    def __getattr__(self, method: str) -> Callable[..., Any]:
        entry = _methods().get(method)
        if entry is None:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {method!r}")

        def ask(**request: Any) -> Any:
            return self.ask(entry.name, **request)

        ask.__doc__ = entry.description
        return ask

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *_methods()]


def _methods() -> dict[str, Entry]:
    return {name.replace("-", "_"): entry for name, entry in entries().items()}
