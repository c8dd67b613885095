"""A method for each analysis. `questions.pyi` gives their types, and is generated from the analyses' definitions."""

import inspect
from collections.abc import Callable
from typing import Any


class Questions:
    ask: Callable[..., Any]

    def __getattr__(self, method: str) -> Callable[..., Any]:
        if method.startswith("_") or method not in (definitions := _definitions()):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {method!r}")

        def ask(**request: Any) -> Any:
            return self.ask(definitions[method].name, **request)

        ask.__doc__ = inspect.getdoc(definitions[method])
        return ask

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *_definitions()]


def _definitions() -> dict[str, Any]:
    from sepset.analyses import catalog

    return {name.replace("-", "_"): definition for name, definition in catalog().items()}
