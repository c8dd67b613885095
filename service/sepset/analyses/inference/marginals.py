"""The `marginals` analysis."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from itertools import chain, combinations, islice
from typing import TYPE_CHECKING, Any

import numpy as np
import orjson

from sepset.analyses.definition import Estimate, Json, Run, Stored
from sepset.analyses.inference.marginals_schemas import MarginalsRequest, MarginalsResult
from sepset.analyses.inference.shared import (
    FULL_SEARCH,
    MAX_PARTS,
    QUICK_SEARCH,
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
from sepset.encoding import to_json
from sepset.problems import problem_of
from sepset_core.arrays import Floats
from sepset_core.errors import InvalidRequest, SepsetError, UnknownVariable, listed, shown
from sepset_core.models import BayesianNetwork
from sepset_core.variables import Variables

if TYPE_CHECKING:
    from sepset_core.inference.evidence import Case
    from sepset_core.inference.junction_tree.machine import Resources
    from sepset_core.inference.junction_tree.network import Query
    from sepset_core.inference.junction_tree.planning import Plan
    from sepset_core.inference.marginals import Posteriors

Writer = Callable[[Floats, Collection[int]], Any]
"""Takes the targets' probabilities and the variables to leave out, and returns the `marginals` of an answer."""

_PER_CASE, _PER_VARIABLE, _PER_NUMBER = 8e-6, 100e-9, 90e-9
_BYTES_PER_NUMBER, _BYTES_PER_OBJECT = 70, 400
# Past this, a plan for the very states that were observed repays a search that no other request can share.
_WORTH_SETTLING_SECONDS = 0.02
_WORTH_PLANNING_EACH, _READING_SHARE = 4, 5
_MAX_UNKNOWN_NAMES = 100


_COLORINGS: Json = {
    "kind": "markov_network",
    "variables": [{"name": name, "states": ["red", "green", "blue"]} for name in "abcdefghijklmn"],
    "factors": [
        {"variables": list(pair), "values": [1, 2, 2, 2, 1, 2, 2, 2, 0]} for pair in combinations("abcdefghijklmn", 2)
    ],
}


class Marginals(DividedAnalysis):
    """Exact posterior probabilities, given hard or soft evidence.

    Gives each variable's marginal, a joint table, and ln P(evidence) or ln Z. With `cases`, many sets of evidence share
    one plan, and a case that is impossible fails alone.
    """

    name = "marginals"
    request_schema, result_schema = MarginalsRequest, MarginalsResult
    examples = ({"model": SPRINKLER, "evidence": {"wet": "yes"}}, {"model": _COLORINGS})

    def cost(self, budget: float, report: Report = unheard) -> Estimate:
        plan, count, sizes = self._plan(budget, report), len(self._cases), self.model.variables.sizes
        table = min(math.prod(sizes[plan.query.joint].tolist()), 2**56) if len(plan.query.joint) else 0
        numbers, objects = int(sizes[plan.query.targets].sum()) + table, len(plan.query.targets) + 1
        answer_seconds = count * (_PER_CASE + _PER_VARIABLE * objects + _PER_NUMBER * numbers)
        answer_bytes = count * (_BYTES_PER_NUMBER * numbers + 20 * objects) + _BYTES_PER_OBJECT * objects
        if count > 1:
            names, states = self.model.variables.names, self.model.variables.states
            letters = sum(len(names[each]) + sum(map(len, states[each])) for each in plan.query.targets.tolist())
            answer_bytes += 2 * count * letters
        return self.priced(plan, self._seconds(plan, self._one_by_one), answer_seconds, answer_bytes)

    def split(self, run: Run) -> Sequence[Stored]:
        self.admit_final_plan(run.report)
        plan, count = self._plan(FULL_SEARCH, run.report), len(self._valid)
        seconds = self._seconds(plan, self._one_by_one)
        blocks = task_count(seconds, count)
        slicings = 1 if self._one_by_one else task_count(seconds, plan.slices * blocks) // blocks
        tasks = [[*cases, share, slicings] for cases in shares(count, blocks) for share in range(slicings)]
        # Every part reads the whole request again, which must stay a small share of its work.
        most = int(min(max(1, seconds / (_READING_SHARE * _PER_CASE * max(1, count))), MAX_PARTS))
        return self.parts(tasks, None if self._one_by_one else plan, most)

    def solver(self, recipe: Stored) -> Callable[[Stored, "Resources"], Stored]:
        from sepset_core.inference.junction_tree.planning import restore_plan
        from sepset_core.inference.marginals import posteriors

        if self._one_by_one:
            return self._solve_one_by_one
        plan = restore_plan(self.model, self._settled_query, recipe) if recipe else self._quick_plan

        def solve(task: Stored, resources: "Resources") -> Stored:
            first, end, share, slicings = task
            return [slicings, *posteriors(self.model, plan, self._valid[first:end], resources, (share, slicings))]

        return solve

    def merge(self, results: Sequence[Stored], run: Run) -> Json:
        answers = self._answers(_whole(chain.from_iterable(results)))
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
            run.report(done / len(self._cases))
        return {"cases": cases}

    def _answers(self, blocks: Iterator["Posteriors"]) -> Iterator[Json | SepsetError]:
        from sepset_core.inference.evidence import impossible

        query, variables = self._query, self.model.variables
        joint, joint_at = query.joint.tolist(), int(variables.sizes[query.targets].sum())
        axes = {"variables": variables.named(query.joint), "states": [variables.states[each] for each in joint]}
        directed, hide_observed = isinstance(self.model, BayesianNetwork), "variables" not in self.request
        write = (_text_writer if "cases" in self.request else _object_writer)(variables, query.targets.tolist())
        rows = (
            row for block in blocks for row in zip(block.log_weights[:, 0].tolist(), block.probabilities, strict=True)
        )
        for case in self._cases:
            if isinstance(case, SepsetError):
                yield case
                continue
            log_weight, row = next(rows)
            if log_weight == -math.inf:
                yield impossible(query)
                continue
            answer: Json = {
                "marginals": write(np.ascontiguousarray(row[:joint_at]), case.states if hide_observed else {})
            }
            if joint:
                answer["joint"] = axes | {"probabilities": np.ascontiguousarray(row[joint_at:])}
            if directed and not case.weights:
                log_weight = min(log_weight, 0.0) if case.states else 0.0
            yield answer | {"log_evidence" if directed else "log_partition": log_weight}

    def _solve_one_by_one(self, task: Stored, resources: "Resources") -> Stored:
        from sepset_core.inference.marginals import posteriors

        cases, results = self._valid[task[0] : task[1]], []
        for done, case in enumerate(cases):
            own = resources.within(done / len(cases), 1 / len(cases))
            plan = self.plan(self._own_query(case), FULL_SEARCH, own.progress.report)
            admit(self.priced(plan, plan.seconds_for(1), 0, 0), self.limits)
            results.append(posteriors(self.model, plan, [case], own))
        log_weights = np.vstack([result.log_weights[:, :1] for result in results])
        probabilities = np.vstack([result.probabilities for result in results])
        return [1, log_weights, probabilities, np.zeros_like(results[0].trees)]

    def _plan(self, budget: float, report: Report) -> "Plan":
        """Return the plan that the cases share, or else that of the case which observes least."""
        if self._one_by_one:
            return self.plan(self._loosest_query, budget, report)
        if self._quick_plan.final:
            return self._quick_plan
        return self.plan(self._settled_query, budget, report, max(1, len(self._valid)))

    def _seconds(self, plan: "Plan", one_by_one: bool) -> float:
        count = max(1, len(self._valid))
        if one_by_one:
            return count * (2 * plan.seconds_for(1) + planning_seconds(self.model))
        return plan.seconds_for(count)

    @cached_property
    def _quick_plan(self) -> "Plan":
        count = max(1, len(self._valid))
        plan = self.plan(self._query, QUICK_SEARCH, cases=count)
        if plan.final and plan.seconds * count < _WORTH_SETTLING_SECONDS:
            return plan
        return self.plan(self._settled_query, QUICK_SEARCH, cases=count)

    @cached_property
    def _one_by_one(self) -> bool:
        """Whether the cases observe such different variables that a plan for each is far cheaper than one for all."""
        shared = self._seconds(self._quick_plan, False)
        if len(self._valid) < 2 or not len(self._query.weighted) or shared < _WORTH_SETTLING_SECONDS:
            return False
        return _WORTH_PLANNING_EACH * self._seconds(self.plan(self._loosest_query, QUICK_SEARCH), True) < shared

    @cached_property
    def _loosest_query(self) -> "Query":
        return self._own_query(min(self._valid, key=lambda case: len(case.states)))

    def _own_query(self, case: "Case") -> "Query":
        from sepset_core.inference.evidence import query_for, settled

        return replace(settled(query_for([case], self._query.joint), [case]), targets=self._query.targets)

    @cached_property
    def _settled_query(self) -> "Query":
        from sepset_core.inference.evidence import settled

        return settled(self._query, self._valid) if self._valid else self._query

    @cached_property
    def _query(self) -> "Query":
        from sepset_core.inference.evidence import Case, query_for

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
    def _valid(self) -> list["Case"]:
        return [case for case in self._cases if not isinstance(case, SepsetError)]

    @cached_property
    def _cases(self) -> list["Case | SepsetError"]:
        """A fault in one of `cases` is that case's answer."""
        if "cases" not in self.request:
            return [self._read_case(self.request)]
        cases: list[Case | SepsetError] = []
        # Looking for the nearest name is slow, so it is done once for each name that is unknown.
        unknown: dict[str, UnknownVariable] = {}
        for request in self.request["cases"]:
            names = chain.from_iterable(request.values()) if unknown else ()
            try:
                cases.append(
                    next((unknown[name] for name in names if name in unknown), None) or self._read_case(request)
                )
            except UnknownVariable as error:
                if len(unknown) == _MAX_UNKNOWN_NAMES:
                    raise
                unknown[error.figures["variable"]] = error.with_traceback(None)
                cases.append(error)
            except SepsetError as error:
                cases.append(error.with_traceback(None))
        return cases

    def _read_case(self, request: Json) -> "Case":
        from sepset_core.inference.evidence import Case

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


def _object_writer(variables: Variables, targets: list[int]) -> Writer:
    def write(row: Floats, hidden: Collection[int]) -> Json:
        numbers, names, states = iter(row.tolist()), variables.names, variables.states
        marginals = {names[target]: dict(zip(states[target], numbers, strict=False)) for target in targets}
        for variable in hidden:
            marginals.pop(names[variable], None)
        return marginals

    return write


def _text_writer(variables: Variables, targets: list[int]) -> Writer:
    """Fill in a JSON template, which is twice as fast as building objects, leaving out what each case observes."""

    def quoted(name: str) -> bytes:
        return to_json(name).replace(b"%", b"%%")

    def piece(target: int) -> bytes:
        states = b",".join([quoted(state) + b":%b" for state in variables.states[target]])
        return b",%b:{%b}" % (quoted(variables.names[target]), states)

    pieces = {target: piece(target) for target in targets}
    whole = b"".join(pieces.values())

    def write(row: Floats, hidden: Collection[int]) -> orjson.Fragment:
        skipped = {each: b"%.0b" * len(variables.states[each]) for each in hidden if each in pieces}
        template = b"".join((pieces | skipped).values()) if skipped else whole
        numbers = tuple(to_json(row)[1:-1].split(b",")) if targets else ()
        return orjson.Fragment(b"{%b}" % (template % numbers)[1:])

    return write


def _whole(results: Iterator[Stored]) -> Iterator["Posteriors"]:
    """Yield each block of cases with the shares of its slices added up."""
    from sepset_core.inference.marginals import Posteriors, mixed

    for slicings, *first in results:
        rest = (Posteriors(*result[1:]) for result in islice(results, slicings - 1))
        yield reduce(mixed, rest, Posteriors(*first))
