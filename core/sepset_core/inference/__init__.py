"""Exact inference: by junction trees over discrete variables, and by sparse elimination over continuous ones.

The functions here take names and return names. Each raises `ImpossibleEvidence` if the evidence has probability zero,
and `TooLarge` if the best plan that is found needs more than `memory_bytes`. Their time is linear in the model's size,
and exponential in the width of its junction tree.

Beneath each is a `Question`, which works by number, foresees its cost, and can be shared among workers. Every question
gets its plans from a `Planner`.

>>> from sepset_core.models import build_model
>>> lawn = build_model({
...     "kind": "bayesian_network",
...     "variables": [{"name": name, "states": ["no", "yes"]} for name in ("rain", "wet")],
...     "tables": [
...         {"variable": "rain", "probabilities": [0.75, 0.25]},
...         {"variable": "wet", "parents": ["rain"], "probabilities": [0.75, 0.25, 0, 1]},
...     ],
... })
>>> round(marginals(lawn, {"wet": "yes"})["rain"]["yes"], 3)
0.571
>>> most_probable_assignment(lawn, {"wet": "yes"})
{'rain': 'yes', 'wet': 'yes'}
>>> samples(lawn, 2, {"rain": "yes"}, seed=1)
[{'rain': 'yes', 'wet': 'yes'}, {'rain': 'yes', 'wet': 'yes'}]
>>> round(mutual_information(lawn, ["rain"], ["wet"]), 3)
0.264
"""

import math
from collections.abc import Collection, Mapping
from functools import partial

import numpy as np

from sepset_core.arrays import index_rows
from sepset_core.costs import Cost
from sepset_core.errors import ImpossibleEvidence, InvalidRequest, TooLarge, in_bytes, listed
from sepset_core.inference.choice import (
    information_question,
    marginals_question,
    most_probable_question,
    samples_question,
)
from sepset_core.inference.evidence import named_marginals, named_states, numbered_case
from sepset_core.inference.planner import QUICK_SEARCH, Forecast, Planner
from sepset_core.inference.question import Admit
from sepset_core.models import Model, require_numbers
from sepset_core.numbered import NumberedStatements
from sepset_core.spelling import Value

__all__ = ["marginals", "most_probable_assignment", "mutual_information", "samples"]

_MEMORY_BYTES = 4 << 30
_BYTES_PER_NAMED_STATE = 50


def marginals(
    model: Model,
    evidence: Mapping[str, Value | None] = {},
    variables: Collection[str] | None = None,
    *,
    memory_bytes: int = _MEMORY_BYTES,
) -> dict[str, dict[str, float]]:
    """Return the posterior probability of each state of `variables`: by default, of all that are not observed.

    A continuous variable has its "mean" and "variance" instead. One pass up a tree and one pass down give them all.
    """
    case = numbered_case(model.variables, evidence)
    targets = None if variables is None else model.variables.indices(dict.fromkeys(variables))
    question = marginals_question(*planning_within(model, memory_bytes), [case], targets)
    (posterior,) = question.answer()
    if isinstance(posterior, ImpossibleEvidence):
        raise posterior
    is_continuous = model.variables.continuous[question.targets]
    probabilities = named_marginals(model.variables, question.targets[~is_continuous].tolist(), posterior.marginals)
    return probabilities | named_marginals(model.variables, question.targets[is_continuous].tolist(), posterior.moments)


def most_probable_assignment(
    model: Model, evidence: Mapping[str, Value | None] = {}, *, memory_bytes: int = _MEMORY_BYTES
) -> dict[str, str | float]:
    """Return the states of all variables that are most probable together, given the evidence.

    It takes a collect pass with maxima in place of sums, and a trace back from the root.
    """
    question = most_probable_question(*planning_within(model, memory_bytes), numbered_case(model.variables, evidence))
    return named_states(model.variables, question.answer().states.tolist())


def samples(
    model: Model, count: int, evidence: Mapping[str, Value | None] = {}, *, seed: int, memory_bytes: int = _MEMORY_BYTES
) -> list[dict[str, str | float]]:
    """Return `count` independent samples from the exact posterior, with no chain and no rejection.

    It takes one collect pass, and for each sample a random trace back from the root.
    """
    if count < 1:
        raise InvalidRequest(f"The number of samples must be at least 1, not {count}.")
    variables = model.variables
    question = samples_question(*planning_within(model, memory_bytes), numbered_case(variables, evidence), count)
    quick = question.forecast(QUICK_SEARCH, Cost(memory_bytes=_BYTES_PER_NAMED_STATE * count * len(variables)))
    rows = question.draw(quick, np.arange(len(variables.states), dtype=np.int32), seed)
    return [named_states(variables, row.tolist()) for row in rows]


def mutual_information(
    model: Model,
    x: Collection[str],
    y: Collection[str],
    given: Collection[str] = (),
    evidence: Mapping[str, Value | None] = {},
    *,
    memory_bytes: int = _MEMORY_BYTES,
) -> float:
    """Return I(x; y | given) in nats, which is zero exactly if `x` and `y` are independent given those.

    `given` is averaged over, and `evidence` is held at its states. It takes the joint table of all three sets.
    """
    if shared := set(x) & set(y) | set(given) & {*x, *y}:
        raise InvalidRequest(f"The three sets must not overlap, but {listed(sorted(shared))} is in two of them.")
    variables = model.variables
    statement = NumberedStatements(index_rows([variables.indices(names).tolist() for names in (x, y, given)]))
    question = information_question(
        *planning_within(model, memory_bytes), statement, numbered_case(variables, evidence)
    )
    return question.answer()[0].nats


def planning_within(model: Model, memory_bytes: int) -> tuple[Planner, Admit]:
    """Return what a `Question` takes in order to stay within so much memory."""
    require_numbers(model)
    return Planner.within(model, memory_bytes, math.inf), partial(_admit, memory_bytes)


def _admit(memory_bytes: int, forecast: Forecast) -> None:
    if (forecast.plan and forecast.plan.too_wide) or forecast.cost.memory_bytes > memory_bytes:
        raise TooLarge(
            f"Exact inference needs more than {in_bytes(memory_bytes)} with the best plan that was found. "
            "Observe more variables, ask for less, or allow more memory.",
            limit_bytes=memory_bytes,
        )
