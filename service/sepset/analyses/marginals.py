"""The `marginals` analysis."""

import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from itertools import combinations, islice
from typing import TYPE_CHECKING, Any

import numpy as np
import orjson
from marshmallow import Schema, ValidationError, fields, validates_schema

from sepset.analyses.definition import Estimate, Json, Run, Stored
from sepset.analyses.fields import MAX_ITEMS, Evidence, ModelRequest, ModelResult, Names, ProblemSchema
from sepset.analyses.inference import (
    FULL_SEARCH,
    MAX_PARTS,
    QUICK_SEARCH,
    SPRINKLER,
    ExactAnalysis,
    part_count,
    read_states,
)
from sepset.encoding import to_json
from sepset.problems import problem_of
from sepset_core.errors import InvalidRequest, SepsetError, TooLarge, listed, shown
from sepset_core.models import BayesianNetwork

if TYPE_CHECKING:
    from sepset_core.inference.cases import Case
    from sepset_core.inference.marginals import Posteriors
    from sepset_core.inference.network import Query
    from sepset_core.inference.planning import Plan

_PER_CASE, _PER_VARIABLE, _PER_NUMBER = 8e-6, 250e-9, 90e-9
_BYTES_PER_NUMBER, _BYTES_PER_OBJECT = 80, 400
# Past this, a plan for the very states that were observed repays a search that no other request can share.
_WORTH_SETTLING_SECONDS = 0.02


class Likelihoods(fields.Field[dict[str, dict[str, float]]]):
    def __init__(self) -> None:
        description = "Soft evidence: for each variable, a weight for every one of its states, which multiplies it."
        weights = {"type": "object", "additionalProperties": {"type": "number", "minimum": 0}}
        shape = {"type": "object", "additionalProperties": weights}
        super().__init__(load_default=dict, metadata={"description": description, **shape})

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> dict[str, dict[str, float]]:
        if not isinstance(value, dict) or not all(isinstance(weights, dict) for weights in value.values()):
            raise ValidationError("Must be an object from variables to objects from states to weights.")
        for name, weights in value.items():
            for weight in weights.values():
                if type(weight) not in (int, float) or not 0 <= weight <= sys.float_info.max:
                    raise ValidationError(f"A weight of {shown(name)} is {shown(weight)}; it must be a number ≥ 0.")
        return value


class MarginalsCase(Schema):
    """One set of evidence."""

    evidence = Evidence()
    likelihoods = Likelihoods()


class Cases(fields.List[Any]):
    """Checked without a schema's overhead for each case."""

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> list[Any]:
        if not isinstance(value, list):
            raise ValidationError("Must be a list of cases.")
        if len(value) > MAX_ITEMS:
            raise TooLarge(f"The request has {len(value):,} cases; the limit is {MAX_ITEMS:,}.", limit=MAX_ITEMS)
        checks = MarginalsCase().fields
        for number, case in enumerate(value):
            if not isinstance(case, dict) or not case.keys() <= checks.keys():
                raise ValidationError({number: [f"A case has only 'evidence' and 'likelihoods', not {shown(case)}."]})
            for name, given in case.items():
                try:
                    checks[name].deserialize(given)
                except ValidationError as error:
                    raise ValidationError({number: {name: error.messages}}) from None
        return value


class MarginalsRequest(ModelRequest, MarginalsCase):
    variables = Names("Whose marginals to give. By default, those of every variable that is not observed.")
    joint = Names("Variables whose joint table to give as well.")
    cases = Cases(
        fields.Nested(MarginalsCase),
        metadata={"description": "Many sets of evidence, in place of `evidence` and `likelihoods`, on one plan."},
    )

    @validates_schema
    def _one_form(self, request: Json, **_: Any) -> None:
        if "cases" in request and (request["evidence"] or request["likelihoods"]):
            raise ValidationError("With 'cases', put 'evidence' and 'likelihoods' inside each case.")


class JointTable(Schema):
    """The distribution of several variables together."""

    variables = Names("The table's axes.", required=True)
    states = fields.List(Names("One variable's states."), metadata={"description": "The states along each axis."})
    probabilities = fields.List(
        fields.Float(), required=True, metadata={"description": "Flat, with the last variable varying fastest."}
    )


class Posterior(Schema):
    """What follows from one set of evidence."""

    marginals = fields.Dict(
        fields.String(),
        fields.Dict(fields.String(), fields.Float()),
        metadata={"description": "For each variable, the probability of each state, in declared order."},
    )
    joint = fields.Nested(JointTable)
    log_evidence = fields.Float(metadata={"description": "For a Bayesian network, ln P(evidence)."})
    log_partition = fields.Float(
        metadata={"description": "For other models, ln of the total weight that agrees with the evidence."}
    )


class CaseResult(Posterior):
    """One case's posterior, or its `error` if it is impossible or names what the model lacks."""

    error = fields.Nested(ProblemSchema)


class MarginalsResult(ModelResult, Posterior):
    cases = fields.List(fields.Nested(CaseResult), metadata={"description": "A result for each case, in order."})


_COLORINGS: Json = {
    "kind": "markov_network",
    "variables": [{"name": name, "states": ["red", "green", "blue"]} for name in "abcdefghijklmn"],
    "factors": [
        {"variables": list(pair), "values": [1, 2, 2, 2, 1, 2, 2, 2, 0]} for pair in combinations("abcdefghijklmn", 2)
    ],
}


class Marginals(ExactAnalysis):
    """Exact posterior probabilities, given hard or soft evidence.

    Gives each variable's marginal, a joint table, and ln P(evidence) or ln Z. With `cases`, many sets of evidence share
    one plan, and a case that is impossible fails alone.
    """

    name = "marginals"
    request_schema, result_schema = MarginalsRequest, MarginalsResult
    examples = ({"model": SPRINKLER, "evidence": {"wet": "yes"}}, {"model": _COLORINGS})

    def cost(self, budget: float, run: Run | None = None) -> Estimate:
        count, variables = len(self._requested), self.model.variables
        plan = self._plan(budget, run)
        sizes, query = variables.sizes, plan.query
        table = min(math.prod(sizes[query.joint].tolist()), 2**56) if len(query.joint) else 0
        numbers, objects = int(sizes[query.targets].sum()) + table, len(query.targets) + 1
        answer_seconds = count * (_PER_CASE + _PER_VARIABLE * objects + _PER_NUMBER * numbers)
        answer_bytes = count * (_BYTES_PER_NUMBER * numbers + 60 * objects) + _BYTES_PER_OBJECT * objects
        return self.priced(plan, plan.seconds * count, answer_seconds, answer_bytes)

    def split(self, run: Run) -> Sequence[Stored]:
        self.admitted(self.cost(FULL_SEARCH, run))
        plan, count = self._plan(FULL_SEARCH, run), len(self._requested)
        blocks = part_count(plan.seconds * count, count)
        shares = part_count(plan.seconds * count / blocks, min(plan.slices, MAX_PARTS // blocks))
        shared = {"query": vars(plan.query), "recipe": self.recipe(plan, self._runs), "runs": self._runs}
        return [
            shared | {"cases": [count * block // blocks, count * (block + 1) // blocks], "share": [share, shares]}
            for block in range(blocks)
            for share in range(shares)
        ]

    def compute(self, part: Stored, run: Run) -> Stored:
        from sepset_core.inference.marginals import posteriors
        from sepset_core.inference.network import Query

        plan = self.restored(Query(**part["query"]), part["recipe"], part["runs"])
        cases = [case for case in map(self._case, range(*part["cases"])) if not isinstance(case, SepsetError)]
        result = posteriors(self.model, plan, cases, self.resources(run), tuple(part["share"]))
        return {"posteriors": list(result), "shares": part["share"][1], "query": part["query"]}

    def merge(self, results: Sequence[Stored], run: Run) -> Json:
        from sepset_core.inference.network import Query

        answers = self._answers(Query(**results[0]["query"]), _whole(results))
        if "cases" not in self.request:
            (answer,) = answers
            if isinstance(answer, SepsetError):
                raise answer
            return answer
        cases = []
        for done, answer in enumerate(answers):
            written = to_json({"error": problem_of(answer)} if isinstance(answer, SepsetError) else answer)
            # orjson leaves spare room behind what it writes, which a copy gives back.
            cases.append(orjson.Fragment(bytes(memoryview(written))))
            run.report(done / len(self._requested))
        return {"cases": cases}

    def _answers(self, query: "Query", blocks: Iterator["Posteriors"]) -> Iterator[Json | SepsetError]:
        from sepset_core.inference.cases import impossible

        variables, targets, joint = self.model.variables, query.targets.tolist(), query.joint.tolist()
        names, states = variables.names, variables.states
        layout = [(names[target], states[target]) for target in targets]
        axes = {"variables": [names[each] for each in joint], "states": [states[each] for each in joint]}
        joint_at = int(variables.sizes[query.targets].sum()) if joint else None
        directed, hidden = isinstance(self.model, BayesianNetwork), "variables" not in self.request
        rows = (row for block in blocks for row in zip(block.log_weights[:, 0].tolist(), block.probabilities))  # noqa: B905
        for number, request in enumerate(self._requested):
            if isinstance(case := self._case(number), SepsetError):
                yield case
                continue
            log_weight, row = next(rows)
            if log_weight == -math.inf:
                yield impossible(query)
                continue
            numbers = iter(row[:joint_at].tolist())
            marginals = {name: dict(zip(own, numbers)) for name, own in layout}  # noqa: B905
            for name in request.get("evidence", ()) if hidden else ():
                marginals.pop(name, None)
            answer: Json = {"marginals": marginals}
            if joint:
                answer["joint"] = axes | {"probabilities": np.ascontiguousarray(row[joint_at:])}
            if directed and not case.weights:
                log_weight = min(log_weight, 0.0) if case.states else 0.0
            yield answer | {"log_evidence" if directed else "log_partition": log_weight}

    def _plan(self, budget: float, run: Run | None) -> "Plan":
        from sepset_core.inference.cases import settled

        plan = self.plan(self._query, QUICK_SEARCH, self._runs)
        if plan.final and plan.seconds * self._runs < _WORTH_SETTLING_SECONDS:
            return plan
        query = settled(self._query, self._valid) if self._valid else self._query
        return self.plan(query, budget, self._runs, run)

    @cached_property
    def _query(self) -> "Query":
        from sepset_core.inference.cases import Case, query_for

        variables, joint = self.model.variables, self.request.get("joint", [])
        if len(set(joint)) < len(joint):
            raise InvalidRequest(f"'joint' names a variable twice, among {listed(joint)}; name each once.")
        query = query_for(self._valid or [Case({})], variables.indices(joint))
        if "variables" in self.request:
            return replace(query, targets=variables.indices(dict.fromkeys(self.request["variables"])))
        unobserved = np.ones(len(variables.states), np.bool_)
        unobserved[query.observed] = False
        return replace(query, targets=unobserved.nonzero()[0].astype(np.int32))

    @cached_property
    def _requested(self) -> Sequence[Json]:
        requested: Sequence[Json] = self.request.get("cases", [self.request])
        return requested

    @cached_property
    def _valid(self) -> list["Case"]:
        return [case for case in map(self._case, range(len(self._requested))) if not isinstance(case, SepsetError)]

    @property
    def _runs(self) -> int:
        return max(1, len(self._requested))

    @cached_property
    def _read(self) -> dict[int, "Case | SepsetError"]:
        return {}

    def _case(self, number: int) -> "Case | SepsetError":
        """A fault in one of `cases` is that case's answer."""
        if number not in self._read:
            try:
                self._read[number] = self._read_case(self._requested[number])
            except SepsetError as error:
                if "cases" not in self.request:
                    raise
                self._read[number] = error.with_traceback(None)
        return self._read[number]

    def _read_case(self, request: Json) -> "Case":
        from sepset_core.inference.cases import Case

        variables, weights = self.model.variables, {}
        for name, given in request.get("likelihoods", {}).items():
            variable = variables.index(name)
            states = variables.states[variable]
            for state in given.keys() - states:
                variables.state_index(variable, state)
            if missing := [state for state in states if state not in given]:
                raise InvalidRequest(f"The likelihoods of {shown(name)} lack {listed(missing)}; weigh every state.")
            weights[variable] = [given[state] for state in states]
        return Case(read_states(self.model, request.get("evidence", {})), weights)


def _whole(results: Sequence[Stored]) -> Iterator["Posteriors"]:
    """Yield each block of cases with the shares of its slices added up."""
    from sepset_core.inference.marginals import Posteriors, mixed

    remaining = iter(results)
    for first in remaining:
        rest = (Posteriors(*result["posteriors"]) for result in islice(remaining, first["shares"] - 1))
        yield reduce(mixed, rest, Posteriors(*first["posteriors"]))
