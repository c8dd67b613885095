"""The `independence` analysis."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from marshmallow import Schema, fields

from sepset.analyses.definition import Analysis, Estimate, Json, Run, Stored
from sepset.analyses.fields import Choice, ModelRequest, ModelResult, Names, Statements
from sepset.analyses.structure.shared import MAX_RESULT_BYTES, SECONDS_PER_SKETCHED_SITE, SPRINKLER, graph_cost
from sepset.encoding import to_json
from sepset_core.arrays import Ragged
from sepset_core.independence.explanations import JUNCTIONS
from sepset_core.independence.lattices import sketch_size
from sepset_core.limits import MAX_VARIABLES

if TYPE_CHECKING:
    from sepset_core.independence.proofs import Proof

SECONDS_PER_STATEMENT = 1.5e-6
SECONDS_PER_STEP = 3e-9
SECONDS_PER_PROOF = 3e-5
SECONDS_PER_PROOF_VARIABLE = 2e-7
SECONDS_PER_SKETCH = 5e-3
SECONDS_PER_PART = 10
MAX_PARTS = 200
WAY_OUT = "Ask fewer statements at once."

_VERDICTS = [{"independent": verdict} for verdict in (False, True)]
_UNPROVED = [verdict | {"truncated": True} for verdict in _VERDICTS]
_UNPROVED_BYTES = len(to_json(_UNPROVED[0])) + 1


class StepSchema(Schema):
    """A variable on an open path."""

    variable = fields.String(required=True, metadata={"description": "Its name."})
    junction = Choice("How the path's two edges meet at an inner step of a directed model.", JUNCTIONS)
    opened_by = fields.String(
        metadata={"description": "The given variable that opens a head-to-head step: itself, or a descendant."}
    )


class ProofSchema(Schema):
    """A verdict on a statement and, unless none was asked for, its proof."""

    independent = fields.Boolean(
        required=True,
        metadata={"description": "Whether the graph implies the statement. If not, it only allows dependence."},
    )
    x = Names("The variables on one side.")
    y = Names("The variables on the other side.")
    given = Names("The observed variables, the model's selected ones among them.")
    explanation = fields.String(metadata={"description": "The proof in words."})
    path = fields.List(
        fields.Nested(StepSchema), metadata={"description": "If dependent, an open path that repeats no variable."}
    )
    side = Names(
        "If independent, variables that include `x`, exclude `y` and the given, and that no edge leaves except to the "
        "given. In a directed model, the edges are those of the moral graph of the ancestors of all three sets."
    )
    blockers = Names("If independent, the given variables at which paths from `x` are blocked.")
    closed_colliders = Names(
        "If independent, the head-to-head junctions at which paths from `x` are blocked, since nothing is given at or "
        "below them. Listed for models of up to 2,000 variables."
    )
    truncated = fields.Boolean(
        metadata={"description": "The proof was cut at 10,000 variables, or left out to keep the result under 50 MB."}
    )


class IndependenceRequest(ModelRequest):
    """Statements to decide."""

    statements = Statements("The statements to decide.", required=True)
    explain = fields.Boolean(load_default=True, metadata={"description": "Whether to prove each verdict."})


class IndependenceResult(ModelResult):
    """The verdicts."""

    results = fields.List(fields.Nested(ProofSchema), required=True, metadata={"description": "One per statement."})
    warnings = Names("Says where the proofs stop, if they would not all fit.")


class Independence(Analysis):
    """Decide whether a model's graph implies statements of independence, and prove each verdict.

    A dependent verdict comes with an open path, which allows dependence and does not prove it. An independent one
    comes with a certificate, and holds for every distribution that has the graph.
    """

    name = "independence"
    request_schema = IndependenceRequest
    result_schema = IndependenceResult
    examples: ClassVar[Sequence[Json]] = [
        {"model": SPRINKLER, "statements": ["rain _||_ sprinkler | cloudy", "rain _||_ sprinkler | cloudy, wet"]}
    ]

    @staticmethod
    def gate(result: Json) -> bool | None:
        return all(verdict["independent"] for verdict in result["results"]) if result["results"] else None

    def estimate(self) -> Estimate:
        model, count = self.request["model"], len(self.request["statements"])
        if self._sketching_seconds is not None:
            for name in {name for statement in self.request["statements"] for side in statement for name in side}:
                model.variables.index(name)
            sites = min(self._sketching_seconds / SECONDS_PER_SKETCHED_SITE, MAX_VARIABLES)
            seconds = (1 + self.request["explain"]) * self._sketching_seconds
            return Estimate(seconds, int(300 * sites), way_out=WAY_OUT)
        graph = graph_cost(model)
        if graph.needs_job:
            return graph
        seconds = graph.seconds + self._deciding_seconds
        if self.request["explain"]:
            proving = count * SECONDS_PER_PROOF + 3 * self._deciding_seconds
            variables = min(count * min(len(model.variables), 10_000) / 10, MAX_RESULT_BYTES / 20)
            seconds += proving + variables * SECONDS_PER_PROOF_VARIABLE
        return Estimate(seconds, graph.memory_bytes + 500 * count, way_out=WAY_OUT)

    def split(self, run: Run) -> Sequence[Stored]:
        seconds = self._deciding_seconds if self._sketching_seconds is None else self._sketching_seconds
        parts = min(int(seconds / SECONDS_PER_PART) + 1, MAX_PARTS)
        bounds = np.linspace(0, len(self.request["statements"]), parts + 1).round().astype(int).tolist()
        return list(pairwise(bounds))

    def compute(self, part: Stored, run: Run) -> Stored:
        from sepset_core.independence.separation import verdicts

        first, stop = part
        if self._sketching_seconds is not None:
            return np.array([proof["independent"] for proof in self._proofs(first, stop, run)], np.bool_)
        rows = Ragged(self._rows.starts[3 * first : 3 * stop + 1], self._rows.items)
        return verdicts(self.request["model"], rows, run.report)

    def merge(self, results: Sequence[Stored], run: Run) -> Json:
        verdicts = np.concatenate(list(results)).tolist()
        if not self.request["explain"]:
            return {"results": list(map(_VERDICTS.__getitem__, verdicts))}
        proved: list[object] = []
        room = MAX_RESULT_BYTES - _UNPROVED_BYTES * len(verdicts)
        for proof in self._proofs(0, len(verdicts), run):
            room -= len(to_json(proof)) + 1 - _UNPROVED_BYTES
            if room < 0:
                warning = f"Only the first {len(proved):,} proofs fit in a result; ask for the others separately."
                rest = map(_UNPROVED.__getitem__, verdicts[len(proved) :])
                return {"results": [*proved, *rest], "warnings": [warning]}
            proved.append(proof)
        return {"results": proved}

    def _proofs(self, first: int, stop: int, run: Run) -> Iterator["Proof"]:
        from sepset_core.independence.lattice_proofs import prove_on_lattice
        from sepset_core.independence.proofs import proofs

        model, statements = self.request["model"], self.request["statements"][first:stop]
        grid = model.graph.grid if self._sketching_seconds is not None else None
        found = map(partial(prove_on_lattice, model, grid), statements) if grid else proofs(model, statements)
        for done, proof in enumerate(found, 1):
            yield proof
            run.report(done / len(statements))

    @cached_property
    def _sketching_seconds(self) -> float | None:
        """The time to answer each statement on a sketch of a lattice; None if its whole graph is the better way."""
        model, statements = self.request["model"], self.request["statements"]
        if not (grid := model.graph.grid):
            return None
        sites = sum(min(sketch_size(grid, sum(map(len, statement))), MAX_VARIABLES) for statement in statements)
        seconds = SECONDS_PER_SKETCH * len(statements) + SECONDS_PER_SKETCHED_SITE * sites
        if len(model.variables) > MAX_VARIABLES or seconds < graph_cost(model).seconds:
            return seconds
        return None

    @cached_property
    def _rows(self) -> Ragged[np.int32]:
        from sepset_core.independence.separation import numbered

        return numbered(self.request["model"], self.request["statements"])

    @cached_property
    def _deciding_seconds(self) -> float:
        from sepset_core.independence.separation import expected_steps

        steps = expected_steps(self.request["model"], self._rows)
        return steps * SECONDS_PER_STEP + len(self.request["statements"]) * SECONDS_PER_STATEMENT
