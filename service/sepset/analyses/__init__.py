"""The questions that the service answers. Each module below that defines an `Analysis` adds one."""

import importlib
import inspect
import pkgutil
from collections.abc import Mapping
from functools import cache

from sepset.analyses.definition import Analysis


@cache
def catalog() -> Mapping[str, type[Analysis]]:
    """Return every analysis by name."""
    modules = [importlib.import_module(module.name) for module in pkgutil.walk_packages(__path__, f"{__name__}.")]
    classes = [member for module in modules for _, member in inspect.getmembers(module, inspect.isclass)]
    found = {each.name: each for each in classes if issubclass(each, Analysis) and hasattr(each, "name")}
    return dict(sorted(found.items()))
