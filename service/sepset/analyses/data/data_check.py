"""Whether a dataset agrees with the independences that a model implies."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from marshmallow import fields, validate

from sepset.analyses.data.example_data import EXAMPLE_MODEL
from sepset.analyses.data.shared import (
    RESULT_BYTES,
    RESULT_SECONDS,
    ColumnNames,
    DataTests,
    DataTestsRequest,
    DataTestsResult,
    FindingSchema,
    columns_of_variables,
    described,
    fraction,
    number,
)
from sepset.analyses.definition import Estimate, Json
from sepset.analyses.fields import ModelRequest, ModelResult, Names, Whole
from sepset.cache import remember
from sepset_core.arrays import Pairs, Ragged
from sepset_core.numbered import NumberedStatements
from sepset_core.statistics.findings import Findings, Progress

if TYPE_CHECKING:
    from sepset_core.statistics.testing import Battery

SEARCH_STEPS = 3_000_000
"""An estimate looks for the separators of only as many pairs as take about this many steps."""


class DataCheckRequest(DataTestsRequest, ModelRequest):
    alpha = fraction("The highest chance of calling the model inconsistent if the data come from it.", 0.05)
    min_effect = number(
        "The least `effect` that counts as a violation. With many rows, even slight dependence is significant.",
        load_default=0.0,
        validate=validate.Range(0, 1),
    )
    columns = ColumnNames()


class CheckedStatementSchema(FindingSchema):
    """An independence that the model implies, and what the data say of it."""

    adjusted_p_value = number("The p-value after Holm's correction.", required=True, allow_none=True)
    effect = number(
        "The strength of the dependence, from 0 to 1: |r|, or √(1 − exp(−2I)) for the information I beyond chance.",
        required=True,
        allow_none=True,
    )
    violated = fields.Boolean(required=True, metadata={"description": "Whether the data reject the statement."})
    missing_edge = Names("For a violation, the edge that would remove the statement. It closes no cycle.")


class DataCheckResult(DataTestsResult, ModelResult):
    consistent = fields.Boolean(
        required=True,
        allow_none=True,
        metadata={"description": "Whether no statement is violated; null if none could be tested."},
    )
    implied = Whole("How many statements the model implies: one for each pair that can be separated.", required=True)
    tested = Whole("How many of them were tested.", required=True)
    untestable = Whole("How many could not be; each gives its `reason`.", required=True)
    violations = Whole("How many the data reject.", required=True)
    results = fields.List(
        fields.Nested(CheckedStatementSchema),
        required=True,
        metadata={"description": "The violations by effect, then the other tests by p-value, then the untestable."},
    )


class DataCheck(DataTests):
    """Test on a dataset the independences that a model implies.

    Every pair of observed variables that the graph can separate is tested, given a minimal separator, with a
    correction for the number of tests. Each violation names the edge that the model lacks.
    """

    name = "data-check"
    request_schema = DataCheckRequest
    result_schema = DataCheckResult
    examples = ({"model": EXAMPLE_MODEL, "dataset": "example", "alpha": 0.05},)

    @staticmethod
    def gate(result: Json) -> bool | None:
        consistent: bool | None = result["consistent"]
        return consistent

    def estimate(self) -> Estimate:
        from sepset_core.statistics.checking import implied_independences

        model, pairs = self.request["model"], self._pairs
        steps = 2_000 + len(model.graph) + 2 * len(model.graph.edges)
        if (affordable := max(SEARCH_STEPS // steps, 3)) < len(pairs):
            sample = pairs[np.linspace(0, len(pairs) - 1, affordable).astype(np.int64)]
            battery, scale = (
                self._battery_of(implied_independences(model, sample, lambda _: None)),
                len(pairs) / affordable,
            )
        else:
            battery, scale = self.battery(lambda _: None), 1
        results = scale * len(battery.questions)
        return Estimate(
            1e-3 + len(pairs) * steps * 3e-9 + battery.seconds(scale) + 2 * RESULT_SECONDS * results,
            self.request["dataset"].nbytes + battery.memory_bytes + int(RESULT_BYTES * results),
            way_out="Check a smaller model, or use a larger 'alpha', a smaller 'max_rows' or another 'test'.",
            details={"tests": round(results)},
        )

    def battery(self, report: Progress) -> "Battery":
        return self._battery_of(self._implied(report))

    def answer(self, findings: Findings, report: Progress) -> Json:
        from sepset_core.statistics.checking import judge

        verdict = judge(findings, self.request["alpha"], self.request["min_effect"])
        order, names = verdict.order, self.request["model"].variables.names
        findings = verdict.findings[order]
        results = described(findings, self._implied(report).take(order).named(names), self.request["dataset"].columns)
        effects = np.where(findings["obstacle"], np.nan, findings["effect"])
        judged = verdict.adjusted_p[order].tolist(), effects.tolist(), verdict.violated[order].tolist()
        for result, adjusted, effect, violated in zip(results, *judged, strict=True):
            result["adjusted_p_value"], result["effect"], result["violated"] = adjusted, effect, violated
            if violated:
                result["missing_edge"] = result["x"] + result["y"]
        return {
            "consistent": verdict.consistent,
            "implied": len(results),
            "tested": verdict.tested,
            "untestable": len(results) - verdict.tested,
            "violations": int(verdict.violated.sum()),
            "results": results,
        }

    @cached_property
    def _pairs(self) -> Pairs:
        from sepset_core.statistics.checking import missing_edges

        return missing_edges(self.request["model"])

    def _implied(self, report: Progress) -> NumberedStatements:
        from sepset_core.statistics.checking import implied_independences

        model = self.request["model"]
        return remember(("implied", model.digest), lambda: implied_independences(model, self._pairs, report))

    def _battery_of(self, implied: NumberedStatements) -> "Battery":
        from sepset_core.statistics.checking import observed_variables, permutations_to_reach
        from sepset_core.statistics.neighbors import NeighborSettings
        from sepset_core.statistics.testing import Battery, chosen_tests, with_counted

        request, variables = self.request, self.request["model"].variables
        observed, places = observed_variables(request["model"]), np.zeros(len(variables), np.int32)
        places[observed] = columns_of_variables(request, observed)
        counted = observed if request["test"] in ("g", "chi-square") else observed[variables.sizes[observed] > 0]
        columns = with_counted(request["dataset"].columns, places[counted].tolist())
        questions = NumberedStatements(Ragged(implied.sets.starts, places[implied.sets.items]))
        permutations = permutations_to_reach(request["alpha"], len(self._pairs))
        neighbors = NeighborSettings(request["seed"], permutations, request.get("neighbors"), request["max_rows"])
        battery = Battery(
            columns, questions, chosen_tests(columns, questions, request["test"]), neighbors, far_tail=True
        )
        battery.refuse_misfits(len(questions))
        return battery
