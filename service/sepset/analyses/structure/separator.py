"""The `separator` analysis."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from marshmallow import ValidationError, fields

from sepset.analyses.definition import Analysis, Estimate, Json, Run, Stored
from sepset.analyses.fields import Choice, ModelRequest, ModelResult, Names, Whole
from sepset.analyses.structure.shared import MAX_RESULT_BYTES, SPRINKLER, check_observed, graph_cost
from sepset.encoding import to_json
from sepset_core.arrays import Floats
from sepset_core.errors import InvalidRequest, shown
from sepset_core.independence.explanations import in_words

if TYPE_CHECKING:
    from sepset_core.independence.separators import Question

MAX_COST = 1e100
SECONDS_PER_STEP = 3e-9
SECONDS_PER_CUT_STEP = 3e-7
SECONDS_PER_SEPARATOR = 5e-6
PROBE_STEPS = 2_000_000


class Costs(fields.Field[dict[str, float]]):
    def __init__(self) -> None:
        description = "What it costs to observe each variable; 1 where it is left out."
        each = {"type": "number", "minimum": 0, "maximum": MAX_COST}
        super().__init__(metadata={"description": description, "type": "object", "additionalProperties": each})

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> dict[str, float]:
        if not isinstance(value, dict):
            raise ValidationError("Must be an object from variables to numbers.")
        for name, cost in value.items():
            if type(cost) not in (int, float) or not 0 <= cost <= MAX_COST:
                raise ValidationError(f"The cost of {shown(name)} must be from 0 to {MAX_COST:g}, not {shown(cost)}.")
        return value


class SeparatorRequest(ModelRequest):
    """Two sets to separate, and what may be observed to do it."""

    x = Names("The variables on one side.", required=True)
    y = Names("The variables on the other side.", required=True)
    mode = Choice(
        "`minimal`: one set from which nothing can be dropped. `minimum`: the smallest or cheapest. `all-minimal`: "
        "every minimal set. The default is `minimum` if there are `costs`, and otherwise `minimal`.",
        ("minimal", "minimum", "all-minimal"),
    )
    costs = Costs()
    required = Names("Variables that are observed in any case, and so are in every separator.", load_default=list)
    allowed = Names("The only other variables that may be observed; by default all. Latent ones never are.")
    limit = Whole("The most separators to list in `all-minimal`.", least=1, most=1_000_000, load_default=100_000)


class SeparatorResult(ModelResult):
    """What to observe."""

    separators = fields.List(
        Names("In the model's order, with the required and the selected variables."),
        required=True,
        metadata={"description": "`[]` if no set separates the two, and `[[]]` if the empty set does."},
    )
    cost = fields.Float(metadata={"description": "In `minimum`, the sum of the separator's costs."})
    truncated = fields.Boolean(metadata={"description": "There are more separators than `limit`, or than fit 50 MB."})
    explanation = fields.String(required=True, metadata={"description": "The answer in words."})


class Separator(Analysis):
    """Find what must be observed to make `x` independent of `y`: one minimal set, the cheapest, or all minimal sets."""

    name = "separator"
    request_schema = SeparatorRequest
    result_schema = SeparatorResult
    examples: ClassVar[Sequence[Json]] = [
        {"model": SPRINKLER, "x": ["cloudy"], "y": ["wet"], "mode": mode} for mode in ("minimal", "minimum")
    ]

    def estimate(self) -> Estimate:
        graph = graph_cost(self.request["model"])
        check_observed(self.request, "required")
        if "costs" in self.request and self._mode != "minimum":
            raise InvalidRequest(f"The mode {self._mode!r} takes no 'costs'; use 'minimum', or leave them out.")
        if graph.needs_job:
            return graph
        steps = self._question.adjacency.steps
        seconds, memory = graph.seconds + 4 * steps * SECONDS_PER_STEP, graph.memory_bytes
        if self._mode == "minimum":
            seconds, memory = seconds + steps * SECONDS_PER_CUT_STEP, memory + 200 * steps
        elif self._mode == "all-minimal":
            count, work = self._question.probe(PROBE_STEPS)
            # There is no telling how many more there are, so a search that goes on is taken to reach its limit.
            scale = 1 if self._question.search.finished else self.request["limit"] / max(count, 1)
            seconds += scale * (work * SECONDS_PER_STEP + count * SECONDS_PER_SEPARATOR)
        return Estimate(seconds, memory, way_out="Lower 'limit', or use the mode 'minimal'.")

    def compute(self, part: Stored, run: Run) -> Json:
        from sepset_core.independence.min_cut import cheapest_separator

        if self._mode == "all-minimal":
            result = self._all_minimal(run)
        elif self._mode == "minimum":
            found = cheapest_separator(self._question, costs := self._costs(), lambda: run.report(0))
            cost = math.fsum(costs[self.request["model"].variables.indices(found or [])])
            result = {"separators": []} if found is None else {"separators": [found], "cost": cost}
        else:
            result = {"separators": [] if (found := self._question.minimal()) is None else [found]}
        return result | {"explanation": self._in_words(result["separators"])}

    @property
    def _mode(self) -> str:
        return str(self.request.get("mode", "minimum" if "costs" in self.request else "minimal"))

    @cached_property
    def _question(self) -> "Question":
        from sepset_core.independence.separators import Question

        request = self.request
        return Question(request["model"], request["x"], request["y"], request["required"], request.get("allowed"))

    def _costs(self) -> Floats:
        variables, stated = self.request["model"].variables, self.request.get("costs", {})
        costs = np.ones(len(variables))
        costs[variables.indices(stated)] = list(stated.values())
        return costs

    def _all_minimal(self, run: Run) -> Json:
        found: list[list[str]] = []
        limit, room = self.request["limit"], MAX_RESULT_BYTES
        for separator in islice(self._question.all_minimal(lambda: run.report(len(found) / limit)), limit + 1):
            room -= len(to_json(separator)) + 1
            if room < 0 or len(found) == limit:
                return {"separators": sorted(found, key=len), "truncated": True}
            found.append(separator)
        return {"separators": sorted(found, key=len)}

    def _in_words(self, separators: list[list[str]]) -> str:
        x, y = in_words(self.request["x"]), in_words(self.request["y"])
        if not separators:
            proof = self._question.obstacle()
            tried = f", not even {in_words(proof['given'])}" if proof["given"] else ""
            return f"Nothing that may be observed separates {x} from {y}{tried}. {proof['explanation']}"
        if not separators[0]:
            return f"Nothing need be observed to separate {x} from {y}."
        others = f" So does each of {len(separators) - 1:,} other sets." if len(separators) > 2 else ""
        others = " So does one other set." if len(separators) == 2 else others
        return f"Observing {in_words(separators[0])} separates {x} from {y}.{others}"
