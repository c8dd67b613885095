"""The `blanket` analysis."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from marshmallow import fields, validate

from sepset.analyses.definition import Analysis, Estimate, Json, Run, Stored
from sepset.analyses.fields import ModelRequest, ModelResult, Names
from sepset.analyses.structure.shared import SECONDS_PER_SKETCHED_SITE, SPRINKLER, graph_cost, kept_small
from sepset_core.independence.lattices import sketch_size
from sepset_core.limits import MAX_VARIABLES

SECONDS_PER_VARIABLE = 2e-8
SECONDS_PER_NAME = 1e-6
MAX_LISTED = 10_000


class BlanketRequest(ModelRequest):
    """A target, and perhaps what is known already."""

    variables = Names("The target: one variable, or a set.", required=True, validate=validate.Length(min=1))
    given = Names("What is observed. With it, the answer also says which variables still matter to the target.")


class BlanketResult(ModelResult):
    """A blanket, split by role. Each member is under the first role that fits it, and in the model's order."""

    blanket = Names("The observed variables that the other observed ones do not separate from it.", required=True)
    parents = Names("In a directed model, the target's parents.")
    children = Names("In a directed model, its children.")
    co_parents = Names("In a directed model, its children's other parents.")
    neighbors = Names("In an undirected model, its neighbours.")
    through_hidden = Names("Members that are there only because some variables are hidden.", required=True)
    requisite = Names("With `given`: those of them that matter to the target.")
    redundant = Names("With `given`: those of them that can be dropped, all at once.")
    relevant = Names("With `given`: the other observed variables that could still tell something about the target.")
    irrelevant = Names("With `given`: the other observed variables, which could not.")
    counts = fields.Dict(
        fields.String(),
        fields.Integer(),
        metadata={"description": "With `given`: the full length of those four lists."},
    )
    truncated = fields.Boolean(metadata={"description": "`relevant` or `irrelevant` was cut at 10,000 variables."})


class Blanket(Analysis):
    """Find the Markov blanket of a variable or a set: the variables that shield it from all other observed ones."""

    name = "blanket"
    request_schema = BlanketRequest
    result_schema = BlanketResult
    examples: ClassVar[Sequence[Json]] = [{"model": SPRINKLER, "variables": ["rain"], "given": ["wet"]}]

    def estimate(self) -> Estimate:
        model = self.request["model"]
        names = self.request["variables"] + self.request.get("given", [])
        for name in names:
            model.variables.index(name)
        seconds = 1e-4 + SECONDS_PER_NAME * len(names)
        if grid := model.graph.grid:
            sites = min(sketch_size(grid, len(names)), MAX_VARIABLES) if "given" in self.request else 0
            return Estimate(seconds + SECONDS_PER_SKETCHED_SITE * sites, 300 * sites, way_out="Give fewer variables.")
        graph = graph_cost(model)
        seconds += graph.seconds + SECONDS_PER_VARIABLE * len(model.variables)
        return Estimate(seconds, graph.memory_bytes, graph.needs_job)

    def compute(self, part: Stored, run: Run) -> Json:
        from sepset_core.independence.blankets import blanket_roles, relevance

        model, targets = self.request["model"], self.request["variables"]
        roles = blanket_roles(model, targets)
        lists = {"blanket": np.sort(np.concatenate(list(roles.values()))), **roles}
        result: Json = {}
        if "given" in self.request:
            found, counts = relevance(model, targets, self.request["given"], MAX_LISTED)
            lists |= found._asdict()
            result["counts"] = dict(zip(found._fields, counts, strict=True))
            if counts != list(map(len, found)):
                result["truncated"] = True
        result = {name: model.variables.named(members) for name, members in lists.items()} | result
        return kept_small(result, "Ask about fewer variables.")
