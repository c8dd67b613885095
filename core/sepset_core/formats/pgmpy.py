"""The JSON in which pgmpy saves a linear Gaussian network. Every number is in a list of its own, as R writes it."""

from typing import Any

from sepset_core.errors import InvalidModel, shown
from sepset_core.formats.json import parsed
from sepset_core.models import Document, Model, build_model
from sepset_core.models.checks import a_list, a_number, an_object

_INTERCEPT = "(Intercept)"


def read(text: str) -> Model:
    saved = an_object(parsed(text), "pgmpy's Gaussian network", ["nodes", "arcs", "cpds"])
    variables = [{"name": name, "continuous": True} for name in a_list(saved["nodes"], "'nodes'")]
    tables = [_table(name, entry) for name, entry in _mapping(saved["cpds"], "'cpds'").items()]
    return build_model({"kind": "bayesian_network", "variables": variables, "edges": saved["arcs"], "tables": tables})


def _table(name: str, entry: Any) -> Document:
    where = f"The entry of {shown(name)} in 'cpds'"
    an_object(entry, where, ["coefficients", "variance", "parents"])
    coefficients = {
        parent: _number(value, f"{where}: the coefficient of {shown(parent)}")
        for parent, value in _mapping(entry["coefficients"], f"{where}: 'coefficients'").items()
    }
    return {
        "variable": name,
        "parents": entry["parents"],
        "intercept": coefficients.pop(_INTERCEPT, 0.0),
        "coefficients": coefficients,
        "variance": _number(entry["variance"], f"{where}: 'variance'"),
    }


def _mapping(value: Any, where: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InvalidModel(f"{where} must be an object with a field for each name, not {shown(value)}.")
    return value


def _number(value: Any, where: str) -> float:
    return a_number(a_list(value, where, 1)[0], where)
