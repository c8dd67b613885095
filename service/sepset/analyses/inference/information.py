"""The `information` analysis."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from marshmallow import fields

from sepset.analyses.definition import Estimate, Json, Run, Stored
from sepset.analyses.fields import Evidence, ModelRequest, ModelResult, Statements, StatementSchema
from sepset.analyses.inference.shared import (
    FULL_SEARCH,
    SPRINKLER,
    DividedAnalysis,
    Report,
    planning_seconds,
    read_states,
    shares,
    task_count,
    unheard,
)
from sepset.analyses.running import admit
from sepset_core.errors import TooLarge, in_bytes, shown

if TYPE_CHECKING:
    from sepset_core.inference.evidence import Case
    from sepset_core.inference.information import Study
    from sepset_core.inference.junction_tree.machine import Resources
    from sepset_core.inference.junction_tree.planning import Plan

_SECONDS_PER_STATEMENT, _SECONDS_PER_ENTRY, _BYTES_PER_ENTRY = 30e-6, 20e-9, 64
_STUDIES_PRICED = 3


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


class Information(DividedAnalysis):
    """Exact mutual and conditional mutual information in the model's distribution.

    It puts a number on explaining away, finds an edge that the tables make idle, and ranks what to observe next.
    """

    name = "information"
    request_schema, result_schema = InformationRequest, InformationResult
    examples = ({"model": SPRINKLER, "statements": ["rain _||_ sprinkler", "rain _||_ sprinkler | wet"]},)

    def cost(self, budget: float, report: Report = unheard) -> Estimate:
        """Plans a few of the studies, and takes them for all. Each is admitted on its own plan before it runs."""
        studies = self._studies[0]
        if not studies:
            return Estimate(0.0)
        for study in studies:
            self._entries(study)
        chosen = studies[:: -(len(studies) // -_STUDIES_PRICED)]
        estimates = [self._planned(study, budget, report)[2] for study in chosen]
        planning = planning_seconds(self.model)
        seconds = len(studies) * (sum(each.seconds for each in estimates) / len(chosen) + planning)
        return replace(
            max(estimates, key=lambda each: each.memory_bytes),
            seconds=seconds + _SECONDS_PER_STATEMENT * len(self.request["statements"]),
            needs_job=any(each.needs_job for each in estimates),
        )

    def split(self, run: Run) -> Sequence[Stored]:
        count = len(self._studies[0])
        return self.parts(shares(count, task_count(self.estimate().seconds, count)))

    def solver(self, recipe: Stored) -> Callable[[Stored, "Resources"], Stored]:
        return self._measure

    def merge(self, results: Sequence[Stored], run: Run) -> Json:
        by_place = dict(pair for part in results for task in part for pair in task)
        pairs = zip(self.request["statements"], self._studies[1], strict=True)
        return {"results": [each._asdict() | {"mutual_information": by_place[place]} for each, place in pairs]}

    def _measure(self, task: Stored, resources: "Resources") -> list[tuple[int, float]]:
        from sepset_core.inference.information import informations

        studies = self._studies[0][slice(*task)]
        found: list[tuple[int, float]] = []
        for done, study in enumerate(studies):
            own = resources.within(done / len(studies), 1 / len(studies))
            plan, cases, estimate = self._planned(study, FULL_SEARCH, own.progress.report)
            admit(estimate, self.limits)
            found += zip(study.places, informations(self.model, study, plan, cases, own), strict=True)
        return found

    def _planned(self, study: "Study", budget: float, report: Report) -> tuple["Plan", list["Case"], Estimate]:
        entries, cases = self._entries(study), study.cases(self.model, self._evidence)
        plan = self.plan(study.query(cases), budget, report, len(cases))
        seconds = plan.seconds_for(len(cases))
        return plan, cases, self.priced(plan, seconds, _SECONDS_PER_ENTRY * entries, _BYTES_PER_ENTRY * entries)

    def _entries(self, study: "Study") -> int:
        from sepset_core.inference.information import state_count

        entries = state_count(self.model, study.given + study.x) * sum(state_count(self.model, y) for y in study.ys)
        if _BYTES_PER_ENTRY * entries > self.limits.memory_bytes:
            raise TooLarge(
                f"The variables of {shown(str(self.request['statements'][study.places[0]]))} have too many states "
                f"together for the memory limit of {in_bytes(self.limits.memory_bytes)}. Name fewer, or move some to "
                "'evidence'.",
                limit_bytes=self.limits.memory_bytes,
            )
        return entries

    @cached_property
    def _evidence(self) -> dict[int, int]:
        return read_states(self.model, self.request["evidence"])

    @cached_property
    def _studies(self) -> tuple[list["Study"], list[int]]:
        from sepset_core.inference.information import Triple, studies

        index = self.model.variables.index
        triples = [Triple(*(tuple(map(index, names)) for names in each)) for each in self.request["statements"]]
        return studies(self.model, triples, self._evidence)
