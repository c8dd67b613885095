"""What the analyses of datasets share: their fields, and how a battery of tests is run and reported."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from marshmallow import Schema, ValidationError, fields, validate

from sepset.analyses.definition import Analysis, Json, Run, Stored
from sepset.analyses.fields import Choice, DatasetReference, Seed, SourceSchema, StatementSchema, Whole
from sepset_core.arrays import Indices
from sepset_core.collector import collector_paused
from sepset_core.datasets.dataset import Column
from sepset_core.errors import UnknownVariable, shown
from sepset_core.statistics.findings import CORRELATION, REASONS, RECORD, TESTS, Findings, Method, Progress
from sepset_core.statistics.questions import columns_named

if TYPE_CHECKING:
    from sepset_core.statistics.testing import Battery

RESULT_SECONDS = 2.5e-6
RESULT_BYTES = 1_500
METHODS = tuple(method.name.lower().replace("_", "-") for method in Method)


def number(description: str, **options: Any) -> fields.Float:
    return fields.Float(metadata={"description": description}, **options)


def fraction(description: str, default: float) -> fields.Float:
    return number(description, load_default=default, validate=validate.Range(1e-9, 1, max_inclusive=False))


class ColumnNames(fields.Field[dict[str, str]]):
    def __init__(self) -> None:
        description = "The column of each variable whose column has another name."
        shape = {"type": "object", "additionalProperties": {"type": "string"}}
        super().__init__(load_default=dict, metadata={"description": description, **shape})

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> dict[str, str]:
        if not isinstance(value, dict) or not set(map(type, value.values())) <= {str}:
            raise ValidationError("Must be an object from variables to the names of columns.")
        return value


class DataTestsRequest(Schema):
    dataset = DatasetReference()
    test = Choice(
        "`auto` is `g` if all of a statement's columns are discrete, `correlation` if all are continuous, and "
        "otherwise `nearest-neighbors`.",
        ("auto", *TESTS),
        load_default="auto",
    )
    seed = Seed()
    neighbors = Whole("For `nearest-neighbors`: how many. By default, half the square root of the rows.", 1, 10_000)
    max_rows = Whole("For `nearest-neighbors`: sample a larger dataset down to this.", 20, 50_000, load_default=5_000)


class DataTestsResult(Schema):
    dataset = fields.Nested(SourceSchema, metadata={"description": "The version of the dataset that was tested."})
    seed = Whole("The seed, if any test drew random numbers.", most=2**63 - 1)
    algorithm = fields.String(metadata={"description": "What drew them: `local-permutation`."})


class FindingSchema(StatementSchema):
    """One test of one statement."""

    test = Choice("The test that was made.", TESTS, required=True)
    testable = fields.Boolean(required=True, metadata={"description": "Whether there is a p-value."})
    reason = fields.String(metadata={"description": "Why there is none."})
    rows = Whole("The rows used: those with a value in all of the statement's columns.", required=True)
    statistic = number("G, X², t, F between sets of columns, or the raw estimate.", required=True, allow_none=True)
    df = number("The degrees of freedom; for F, those of its denominator.", required=True, allow_none=True)
    p_value = number("The chance of so large a statistic if the statement holds.", required=True, allow_none=True)
    p_method = Choice("How that was found. `hypergeometric` replaces `chi-square` in sparse tables.", METHODS)
    correlation = number("Pearson's or the partial correlation; between sets, √(1 − Wilks's Λ).", allow_none=True)
    confidence_interval = fields.List(
        fields.Float(), metadata={"description": "The ends of Fisher's interval for the correlation."}
    )
    mutual_information = number("The mutual or conditional mutual information, in nats.", allow_none=True)


class DataTests(Analysis):
    """An analysis that is a battery of tests, cut into parts."""

    @abstractmethod
    def battery(self, report: Progress) -> "Battery": ...

    @abstractmethod
    def answer(self, findings: Findings, report: Progress) -> Json: ...

    def split(self, run: Run) -> Sequence[Stored]:
        return self.battery(run.report).parts()

    def compute(self, part: Stored, run: Run) -> Stored:
        start, stop = part
        return self.battery(lambda _: run.report(0)).run(start, stop, run.report, run.threads).view(np.float64)

    def merge(self, results: Sequence[Stored], run: Run) -> Json:
        findings = np.concatenate(list(results)).view(RECORD)
        is_random = (findings["method"] == Method.PERMUTATION).any()
        seeded = {"seed": self.request["seed"], "algorithm": "local-permutation"} if is_random else {}
        with collector_paused():
            return self.answer(findings, run.report) | seeded


def columns_of_variables(request: Json, variables: Indices) -> list[int]:
    """Return the place in the request's dataset of each of these variables of its model."""
    model, renamed = request["model"], request["columns"]
    model.variables.indices(renamed)
    try:
        names = {name: renamed.get(name, name) for name in model.variables.named(variables)}
        return list(columns_named(request["dataset"], names).values())
    except UnknownVariable as error:
        way_out = "Every variable that is not latent needs a column; 'columns' can say which."
        raise UnknownVariable(f"{error.detail} {way_out}", **error.figures) from None


def reason_of(finding: Any, columns: Sequence[Column]) -> str:
    column = shown(columns[int(finding["culprit"])].name)
    return REASONS[finding["obstacle"]].format(column=column, rows=int(finding["rows"]))


def described(findings: Findings, statements: Iterable[Sequence[Any]], columns: Sequence[Column]) -> list[Json]:
    """Return each finding as `FindingSchema` has it. NaN will be written as null."""
    tests, methods, rows = (findings[name].astype(np.int64).tolist() for name in ("test", "method", "rows"))
    numbers = [findings[name].tolist() for name in ("statistic", "p_value", "measure")]
    df = [int(freedom) if freedom.is_integer() else freedom for freedom in findings["df"].tolist()]
    measures = ["correlation" if test == CORRELATION else "mutual_information" for test in range(len(TESTS))]
    results = [
        {
            "x": x,
            "y": y,
            "given": given,
            "test": TESTS[test],
            "testable": True,
            "rows": used,
            "statistic": statistic,
            "df": freedom,
            "p_value": p,
            "p_method": METHODS[method],
            measures[test]: measure,
        }
        for (x, y, given), test, method, used, freedom, statistic, p, measure in zip(
            statements, tests, methods, rows, df, *numbers, strict=True
        )
    ]
    bounded = np.flatnonzero(~np.isnan(findings["low"]))
    for place, *ends in zip(
        bounded.tolist(), findings["low"][bounded].tolist(), findings["high"][bounded].tolist(), strict=True
    ):
        results[place]["confidence_interval"] = ends
    for place in np.flatnonzero(findings["obstacle"]).tolist():
        results[place] |= {"testable": False, "reason": reason_of(findings[place], columns)}
        del results[place]["p_method"]
    return results
