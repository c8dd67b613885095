"""The `information` analysis."""

from collections.abc import Sequence

from marshmallow import fields

from sepset.analyses.definition import Json, Run, Stored
from sepset.analyses.fields import Evidence, ModelRequest, ModelResult, Statements, StatementSchema
from sepset.analyses.inference.exact import WET_GRASS, DividedAnalysis
from sepset_core.costs import Cost
from sepset_core.errors import TooLarge, in_bytes, shown
from sepset_core.inference.evidence import numbered_states
from sepset_core.inference.information import InformationQuestion
from sepset_core.inference.planner import Planner
from sepset_core.inference.question import Admit
from sepset_core.numbered import NumberedStatements

_SECONDS_PER_WRITTEN_STATEMENT = 30e-6


class InformationRequest(ModelRequest):
    statements = Statements("The statements to measure.", required=True)
    evidence = Evidence("States that are observed throughout. `given` differs in that it is averaged over.")


class InformationMeasure(StatementSchema):
    """A statement, and how far it is from holding."""

    mutual_information = fields.Float(
        required=True, metadata={"description": "I(x; y | given) in nats. Zero, up to rounding, if it holds."}
    )


class InformationResult(ModelResult):
    results = fields.List(
        fields.Nested(InformationMeasure), required=True, metadata={"description": "One for each statement, in order."}
    )


class Information(DividedAnalysis[InformationQuestion]):
    """Exact mutual and conditional mutual information in the model's distribution.

    It puts a number on explaining away, finds an edge that the tables make idle, and ranks what to observe next.
    """

    name = "information"
    request_schema, result_schema = InformationRequest, InformationResult
    examples = ({"model": WET_GRASS, "statements": ["rain _||_ sprinkler", "rain _||_ sprinkler | wet"]},)

    def ask(self, planner: Planner, admit: Admit) -> InformationQuestion:
        variables, statements, limit = self.model.variables, self.request["statements"], self.limits.memory_bytes
        numbered = NumberedStatements.of(statements, variables.indices)
        question = InformationQuestion(planner, admit, numbered, numbered_states(variables, self.request["evidence"]))
        for group in question.groups:
            if group.cost(variables.sizes).memory_bytes > limit:
                raise TooLarge(
                    f"The variables of {shown(str(statements[group.places[0]]))} have too many states together for "
                    f"the memory limit of {in_bytes(limit)}. Name fewer, or move some to 'evidence'.",
                    limit_bytes=limit,
                )
        return question

    def writing_cost(self) -> Cost:
        return Cost(_SECONDS_PER_WRITTEN_STATEMENT * len(self.request["statements"]))

    def merge(self, results: Sequence[Stored], run: Run) -> Json:
        measured = zip(self.request["statements"], self.question.merge(results), strict=True)
        return {"results": [statement._asdict() | {"mutual_information": nats} for statement, nats in measured]}
