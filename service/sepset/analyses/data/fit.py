"""A Bayesian network's tables, estimated from a dataset."""

from functools import cached_property

from marshmallow import Schema, fields, validate

from sepset.analyses.data.example_data import EXAMPLE_MODEL
from sepset.analyses.data.fields import ColumnNames, matching_of, needing_columns, number
from sepset.analyses.definition import Analysis, Estimate, Run, Stored
from sepset.analyses.fields import DatasetReference, ModelRequest, ModelResult, SourceSchema, Whole
from sepset_core.costs import Cost
from sepset_core.learning.parameters import Fitting, require_countable

MAX_LISTED_ROWS = 100


class FitRequest(ModelRequest):
    dataset = DatasetReference()
    prior = number(
        "The pseudo-count added to every cell. 0 gives the maximum-likelihood estimate.",
        load_default=1.0,
        validate=validate.Range(0, 1e12),
    )
    columns = ColumnNames()


class FittedTableSchema(Schema):
    """How much data one table rests on."""

    variable = fields.String(required=True, metadata={"description": "The variable whose table it is."})
    rows = Whole("The rows of data used: those with a value for the variable and all its parents.", required=True)
    unseen_count = Whole("How many rows of the table had no data, and so are uniform.", required=True)
    unseen = fields.List(
        fields.Dict(fields.String(), fields.String(), metadata={"description": "The state of each parent."}),
        required=True,
        metadata={"description": f"The first {MAX_LISTED_ROWS} of those rows."},
    )


class FitResult(ModelResult):
    dataset = fields.Nested(SourceSchema, metadata={"description": "The version of the dataset that was counted."})
    document = fields.Raw(
        required=True,
        metadata={
            "description": "The model with its tables.",
            "allOf": [{"$ref": "#/components/schemas/ModelDocument"}],
        },
    )
    tables = fields.List(
        fields.Nested(FittedTableSchema), required=True, metadata={"description": "One for each variable."}
    )


class Fit(Analysis):
    """Estimate a Bayesian network's tables from a dataset, with a Dirichlet prior.

    Variables that list no states take the levels of their columns. The document can be pushed as it is.
    """

    name = "fit"
    needs = (require_countable,)
    request_schema = FitRequest
    result_schema = FitResult
    examples = ({"model": EXAMPLE_MODEL, "dataset": "example", "prior": 1},)

    def estimate(self) -> Estimate:
        return Estimate.of(
            self._fitting.cost + Cost(memory_bytes=self.request["dataset"].nbytes),
            way_out="Give the variables fewer parents or fewer states.",
            details={"entries": self._fitting.entries},
        )

    def compute(self, part: Stored, run: Run) -> Stored:
        tables = list(self._fitting.tables(run))
        summaries = []
        for table in tables:
            empty = table.empty_rows()
            summaries.append(
                {
                    "variable": table.variable,
                    "rows": int(table.counts.sum()),
                    "unseen_count": len(empty),
                    "unseen": [table.condition(row) for row in empty[:MAX_LISTED_ROWS].tolist()],
                }
            )
        return {"document": self._fitting.document(tables, self.request["prior"]), "tables": summaries}

    @cached_property
    def _fitting(self) -> Fitting:
        network, matching = self.request["model"], matching_of(self.request)
        with needing_columns():
            return Fitting(network, matching.columns(range(len(network.variables))))
