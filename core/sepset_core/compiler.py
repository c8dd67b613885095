"""The `kernel` decorator: numba without the GIL, cached where a change to any callee is noticed.

numba's own cache looks only at the file of the function itself, so it gives stale answers when a callee in another
file changes, and it wants to write beside the sources, which may be read-only.
"""

import ast
import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, overload

import numba
from numba.core.caching import UserProvidedCacheLocator
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

CACHE_FOLDER = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("sepset") / "kernels")
_SOURCE_ROOT = Path(__file__).parent.parent


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Compile a function on its first call; `options` go to `numba.njit`. Kernels check no bounds."""
    if function is None:
        return lambda function: kernel(function, **options)
    previous = numba.config.CACHE_LOCATOR_CLASSES
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.{SourceKeyedLocator.__name__}"
    try:
        return numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function)
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = previous


class SourceKeyedLocator(UserProvidedCacheLocator):  # type: ignore[misc]
    """Keeps a module's machine code in a folder named after its source and all the core that it imports."""

    def get_cache_path(self) -> str:
        source = Path(self._py_file)
        return str(CACHE_FOLDER / f"{source.stem}-{_fingerprint(source)}")

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "SourceKeyedLocator":
        return cls(function, file)


@cache
def _fingerprint(source: Path) -> str:
    reached = [source]
    for file in reached:
        reached.extend(imported for imported in _imported_files(file) if imported not in reached)
    return hashlib.sha256(b"\0".join([numba.__version__.encode(), *map(Path.read_bytes, reached)])).hexdigest()[:20]


@cache
def _imported_files(source: Path) -> list[Path]:
    modules = []
    for statement in ast.parse(source.read_bytes()).body:
        if isinstance(statement, ast.Import):
            modules += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            modules += [str(statement.module), *(f"{statement.module}.{alias.name}" for alias in statement.names)]
    stems = [_SOURCE_ROOT.joinpath(*module.split(".")) for module in modules if module.startswith("sepset_core")]
    return [file for stem in stems for file in (stem.with_suffix(".py"), stem / "__init__.py") if file.is_file()]
