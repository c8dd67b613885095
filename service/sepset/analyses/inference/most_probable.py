"""The `most-probable` analysis."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from marshmallow import fields

from sepset.analyses.definition import Estimate, Json, Run, Stored
from sepset.analyses.fields import Evidence, ModelRequest, ModelResult
from sepset.analyses.inference.shared import (
    FULL_SEARCH,
    QUICK_SEARCH,
    SPRINKLER,
    DividedAnalysis,
    Report,
    read_states,
    task_count,
    unheard,
)

if TYPE_CHECKING:
    from sepset_core.inference.junction_tree.machine import Resources
    from sepset_core.inference.junction_tree.network import Query

_SECONDS_PER_VARIABLE, _BYTES_PER_VARIABLE = 300e-9, 150


class MostProbableRequest(ModelRequest):
    evidence = Evidence()


class MostProbableResult(ModelResult):
    assignment = fields.Dict(
        fields.String(),
        fields.String(),
        required=True,
        metadata={"description": "The state of every variable, the observed ones included."},
    )
    log_weight = fields.Float(
        required=True, metadata={"description": "ln of the product of all tables or factors at the assignment."}
    )


class MostProbable(DividedAnalysis):
    """The most probable assignment of all variables that agrees with the evidence.

    It is exact, and need not give any variable its most probable state. Among equals, the same one is always chosen.
    """

    name = "most-probable"
    request_schema, result_schema = MostProbableRequest, MostProbableResult
    examples = ({"model": SPRINKLER, "evidence": {"wet": "yes"}},)

    def cost(self, budget: float, report: Report = unheard) -> Estimate:
        plan, count = self.plan(self._query, budget, report), len(self.model.variables.states)
        return self.priced(plan, plan.seconds_for(1), _SECONDS_PER_VARIABLE * count, _BYTES_PER_VARIABLE * count)

    def split(self, run: Run) -> Sequence[Stored]:
        self.admit_final_plan(run.report)
        plan = self.plan(self._query, FULL_SEARCH, run.report)
        count = task_count(plan.seconds, plan.slices)
        return self.parts([[share, count] for share in range(count)], plan)

    def solver(self, recipe: Stored) -> Callable[[Stored, "Resources"], Stored]:
        from sepset_core.inference.junction_tree.planning import restore_plan
        from sepset_core.inference.most_probable import most_probable

        plan = restore_plan(self.model, self._query, recipe) if recipe else self.plan(self._query, QUICK_SEARCH)
        return lambda share, resources: list(most_probable(plan, resources, tuple(share)))

    def merge(self, results: Sequence[Stored], run: Run) -> Json:
        from sepset_core.inference.evidence import impossible

        log_weight, chosen = max(chain.from_iterable(results), key=lambda result: result[0])
        if log_weight == -math.inf:
            raise impossible(self._query)
        variables = self.model.variables
        states = [own[state] for own, state in zip(variables.states, chosen.tolist(), strict=True)]
        return {"assignment": dict(zip(variables.names, states, strict=True)), "log_weight": log_weight}

    @cached_property
    def _query(self) -> "Query":
        from sepset_core.inference.evidence import query_for_states

        return replace(query_for_states(read_states(self.model, self.request["evidence"])), maximize=True)
