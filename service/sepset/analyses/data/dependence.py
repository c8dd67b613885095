"""Measures and tests of dependence between the columns of a dataset."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from marshmallow import Schema, ValidationError, fields, validates_schema

from sepset.analyses.data.shared import (
    RESULT_BYTES,
    RESULT_SECONDS,
    DataTests,
    DataTestsRequest,
    DataTestsResult,
    FindingSchema,
    described,
    fraction,
    reason_of,
)
from sepset.analyses.definition import Estimate, Json, Run, Stored
from sepset.analyses.fields import Choice, Names, Statements, Whole
from sepset_core.arrays import Indices
from sepset_core.datasets.dataset import Column
from sepset_core.errors import InvalidRequest, TooLarge, shown
from sepset_core.numbered import NumberedStatements
from sepset_core.statement import Statement
from sepset_core.statistics.findings import REASONS, Findings, Obstacle, Progress
from sepset_core.statistics.questions import columns_named, numbered_by_column

if TYPE_CHECKING:
    from sepset_core.statistics.testing import Battery

MATRICES = {
    "correlation": ["correlation"],
    "partial-correlation": ["correlation"],
    "mutual-information": ["g", "chi-square", "nearest-neighbors"],
}
"""The tests that give each measure."""
MEASURES = ("correlation", "partial_correlation", "mutual_information", "conditional_mutual_information")
MAX_MATRIX_COLUMNS = 2_000
MAX_REASONS = 100


class DependenceRequest(DataTestsRequest):
    statements = Statements("The statements to test, about columns.")
    side_by_side = fields.Boolean(
        load_default=False, metadata={"description": "Also give all four measures of each statement."}
    )
    matrix = Choice(
        "In place of statements: a measure for every pair. The partial one is given all the rest.", tuple(MATRICES)
    )
    columns = Names("The columns of the matrix. By default, all that the measure can take.")
    confidence = fraction("The level of the confidence intervals.", 0.95)
    permutations = Whole("For `nearest-neighbors`: the most shuffles.", 19, 10_000_000, load_default=999)

    @validates_schema
    def _one_kind_of_question(self, request: Json, **_: Any) -> None:
        if ("statements" in request) == ("matrix" in request):
            raise ValidationError("Give either 'statements' or 'matrix'.")
        if "statements" in request and "columns" in request:
            raise ValidationError("'columns' chooses those of a 'matrix'; statements name their own.")
        if "matrix" in request and request["side_by_side"]:
            raise ValidationError("'side_by_side' is for 'statements'; a matrix holds one measure.")
        if "matrix" in request and request["test"] not in ("auto", *MATRICES[request["matrix"]]):
            raise ValidationError(f"The test {request['test']!r} gives no {request['matrix']}; leave 'test' out.")


class FourMeasuresSchema(Schema):
    """Linear or not, and without or with the given."""

    correlation = fields.Nested(FindingSchema, required=True, metadata={"description": "Linear, marginal."})
    partial_correlation = fields.Nested(FindingSchema, required=True, metadata={"description": "Linear, conditional."})
    mutual_information = fields.Nested(FindingSchema, required=True, metadata={"description": "Any shape, marginal."})
    conditional_mutual_information = fields.Nested(
        FindingSchema, required=True, metadata={"description": "Any shape, conditional."}
    )


class DependenceFindingSchema(FindingSchema):
    """One test of one statement, perhaps with the other measures."""

    measures = fields.Nested(FourMeasuresSchema, metadata={"description": "With `side_by_side`."})


def _square(description: str) -> fields.List[Any]:
    return fields.List(fields.List(fields.Float(allow_none=True)), required=True, metadata={"description": description})


class DependenceMatrixSchema(Schema):
    """A measure for every pair of columns."""

    measure = Choice("The measure.", tuple(MATRICES), required=True)
    columns = Names("The columns, in the order of the matrices' rows.", required=True)
    values = _square("The measure; null where there is none.")
    p_values = _square("The p-values, not corrected for their number; null where there is none.")
    rows = _square("How many rows each pair used.")
    reasons = Names(f"The first {MAX_REASONS} different reasons why a pair has no p-value.", required=True)


class DependenceResult(DataTestsResult):
    results = fields.List(fields.Nested(DependenceFindingSchema), metadata={"description": "One for each statement."})
    matrix = fields.Nested(DependenceMatrixSchema, metadata={"description": "If a matrix was asked for."})


class Dependence(DataTests):
    """Measure and test dependence between the columns of a dataset.

    Gives correlation or mutual information, marginal or conditional, for each statement or for every pair of columns.
    Each test uses the rows that have a value in all of its columns.
    """

    name = "dependence"
    request_schema = DependenceRequest
    result_schema = DependenceResult
    examples = (
        {"dataset": "example", "statements": ["cloudy _||_ wet | rain", "pressure _||_ temperature | humidity"]},
        {"dataset": "example", "statements": ["cloudy, rain _||_ wet", "rain _||_ humidity"], "permutations": 19},
        {"dataset": "example", "matrix": "partial-correlation"},
    )

    def estimate(self) -> Estimate:
        dataset, way_out = self.request["dataset"], "Ask for fewer statements, columns or permutations."
        if self._is_given_rest:
            size = len(self._matrix_columns)
            seconds = 1e-3 + dataset.rows * size * (4e-9 + 2e-11 * size) + size**2 * (3e-7 + 2e-10 * size)
            return Estimate(seconds, dataset.nbytes + 12 * dataset.rows + 300 * size**2, way_out=way_out)
        battery = self._battery
        results = len(battery.questions) / (10 if "matrix" in self.request else 1)
        return Estimate(
            1e-3 + battery.seconds() + RESULT_SECONDS * results,
            dataset.nbytes + battery.memory_bytes + int(RESULT_BYTES * results),
            way_out=way_out,
            details={"tests": len(battery.questions)},
        )

    def battery(self, report: Progress) -> "Battery":
        return self._battery

    def split(self, run: Run) -> Sequence[Stored]:
        return [None] if self._is_given_rest else super().split(run)

    def compute(self, part: Stored, run: Run) -> Stored:
        from sepset_core.statistics.correlation import correlate_given_rest

        if not self._is_given_rest:
            return super().compute(part, run)
        x, y = self._pairs
        return correlate_given_rest(self._matrix_columns, x, y, self.request["confidence"], run.report).view(np.float64)

    def answer(self, findings: Findings, report: Progress) -> Json:
        if "matrix" in self.request:
            return {"matrix": self._matrix(findings)}
        results = described(findings, self._statements, self.request["dataset"].columns)
        count = len(self.request["statements"])
        for place, result in enumerate(results[:count]) if self.request["side_by_side"] else ():
            result["measures"] = dict(zip(MEASURES, results[count + place :: count], strict=True))
        return {"results": results[:count]}

    @property
    def _is_given_rest(self) -> bool:
        return self.request.get("matrix") == "partial-correlation"

    @cached_property
    def _statements(self) -> list[Statement]:
        """The statements as asked, and then once more for each of the four measures if they are wanted."""
        asked: list[Statement] = self.request["statements"]
        if not self.request["side_by_side"]:
            return asked
        return asked + 2 * ([Statement(x, y, []) for x, y, _ in asked] + asked)

    @cached_property
    def _battery(self) -> "Battery":
        from sepset_core.statistics.neighbors import NeighborSettings
        from sepset_core.statistics.testing import INFORMATION, Battery, chosen_tests, with_counted

        request, wanted = self.request, self.request["test"]
        if "matrix" in request:
            columns, questions = self._matrix_columns, NumberedStatements.of_pairs(*self._pairs)
            wanted = request["matrix"] if wanted == "auto" else wanted
        else:
            columns, questions = request["dataset"].columns, numbered_by_column(request["dataset"], self._statements)
        if wanted in ("g", "chi-square"):
            columns = with_counted(columns, questions.renumbered()[0])
        tests = chosen_tests(columns, questions, wanted)
        asked = len(request["statements"]) if request["side_by_side"] else len(questions)
        if asked < len(questions):
            tests[asked : 3 * asked] = chosen_tests(columns, questions, "correlation")[asked : 3 * asked]
            tests[3 * asked :] = chosen_tests(columns, questions, INFORMATION)[3 * asked :]
        neighbors = NeighborSettings(
            request["seed"], request["permutations"], request.get("neighbors"), request["max_rows"]
        )
        battery = Battery(columns, questions, tests, neighbors, request["confidence"])
        battery.refuse_misfits(asked)
        return battery

    @cached_property
    def _matrix_columns(self) -> list[Column]:
        request, dataset = self.request, self.request["dataset"]
        is_linear = request["matrix"] != "mutual-information"
        if "columns" in request:
            places = columns_named(dataset, {name: name for name in request["columns"]})
            columns = [dataset.columns[place] for place in places.values()]
        else:
            columns = [column for column in dataset.columns if not is_linear or column.level_numbers is not None]
        if len(columns) > MAX_MATRIX_COLUMNS:
            raise TooLarge(
                f"The matrix has {len(columns):,} columns; the limit is {MAX_MATRIX_COLUMNS:,}. Choose some 'columns'.",
                limit=MAX_MATRIX_COLUMNS,
            )
        if len(columns) < 2:
            raise InvalidRequest(f"A matrix of {request['matrix']} needs at least two columns that it can measure.")
        for column in columns:
            if is_linear and column.level_numbers is None:
                raise InvalidRequest(f"{REASONS[Obstacle.NOT_NUMBERS].format(column=shown(column.name))} Leave it out.")
        return columns

    @cached_property
    def _pairs(self) -> tuple[Indices, Indices]:
        x, y = np.triu_indices(len(self._matrix_columns), 1)
        return x.astype(np.int32), y.astype(np.int32)

    def _matrix(self, findings: Findings) -> Json:
        columns, (x, y) = self._matrix_columns, self._pairs

        def square(name: str, diagonal: Any) -> Any:
            values = np.empty((len(columns), len(columns)))
            values[x, y] = values[y, x] = findings[name]
            np.fill_diagonal(values, diagonal)
            return values

        untested = findings[findings["obstacle"] > 0]
        kinds = np.unique(untested["obstacle"] + 16 * untested["culprit"], return_index=True)[1][:MAX_REASONS]
        return {
            "measure": self.request["matrix"],
            "columns": [column.name for column in columns],
            "values": square("measure", np.nan if self.request["matrix"] == "mutual-information" else 1),
            "p_values": square("p_value", np.nan),
            "rows": square("rows", [len(column.values) - column.missing for column in columns]).astype(np.int64),
            "reasons": list(dict.fromkeys(reason_of(finding, columns) for finding in untested[kinds])),
        }
