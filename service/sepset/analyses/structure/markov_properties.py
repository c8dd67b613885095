"""The `markov-properties` analysis."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from marshmallow import Schema, fields, validate

from sepset.analyses.definition import Analysis, Estimate, Json, Run, Stored
from sepset.analyses.fields import ModelRequest, ModelResult, Names, StatementSchema
from sepset.analyses.running import admit
from sepset.analyses.structure.refusals import graph_cost, kept_small
from sepset_core.arrays import Floats
from sepset_core.errors import InvalidModel, InvalidRequest, TooLarge, listed, shown
from sepset_core.models import BayesianNetwork
from sepset_core.models.checks import finite_numbers
from sepset_core.variables import distinct

if TYPE_CHECKING:
    from sepset_core.factorization.markov_properties import CounterExample, Properties

MAX_VARIABLES = 32
MAX_CELLS = 2**22
SECONDS_PER_TEST = 1e-4
SECONDS_PER_CELL = 1e-8
SECONDS_PER_TERM = 4e-7
WAY_OUT = "Use a table of fewer variables."


class CheckedTableSchema(Schema):
    """A distribution as one table."""

    variables = Names(
        "Its axes. The model's other variables count as hidden.",
        required=True,
        validate=validate.Length(1, MAX_VARIABLES),
    )
    probabilities = fields.Raw(
        required=True,
        metadata={
            "type": "array",
            "items": {},
            "description": "Nested, or flat with the last axis fastest if the model lists the states. They are "
            "rescaled to sum to 1, so counts do as well.",
        },
    )


class MarkovPropertiesRequest(ModelRequest):
    """A graph, whose own numbers are not used, and a table."""

    joint = fields.Nested(CheckedTableSchema, required=True, metadata={"description": "The table to check."})
    tolerance = fields.Float(
        load_default=1e-9,
        validate=validate.Range(1e-12, 1),
        metadata={"description": "The relative difference at which positive probabilities count as unequal."},
    )


def _assignment(description: str) -> fields.Dict:
    return fields.Dict(fields.String(), fields.String(), metadata={"description": description})


class CounterExampleSchema(StatementSchema):
    """A statement that the graph implies and the table breaks."""

    assignment = _assignment("The states at which it fails most.")
    joint = fields.Float(required=True, metadata={"description": "p(x, y | given) there."})
    product = fields.Float(required=True, metadata={"description": "p(x | given) p(y | given) there."})


class PotentialSchema(Schema):
    """A factor, as a model document has it."""

    variables = Names("Its variables. In a Bayesian network, the parents and then the child.", required=True)
    values = fields.Raw(required=True, metadata={"type": "array", "items": {}, "description": "Its nested table."})


def _flag(description: str, key: str | None = None, open_: bool = False) -> fields.Boolean:
    return fields.Boolean(required=True, allow_none=open_, data_key=key, metadata={"description": description})


class MarkovPropertiesResult(ModelResult):
    """Which properties hold."""

    positive = _flag("Whether the table has no zero.")
    pairwise = _flag(
        "Whether each variable is independent of each non-neighbour given the rest; if directed, among non-descendants."
    )
    local = _flag("Whether every statement of the `local` enumeration holds.")
    global_ = _flag("Whether every separation in the graph is an independence.", key="global")
    factorizes = _flag(
        "Whether the table is a product of the model's factors. Null if hidden variables leave that open.", open_=True
    )
    counter_examples = fields.Dict(
        fields.String(),
        fields.Nested(CounterExampleSchema),
        required=True,
        metadata={"description": "One for each of `pairwise`, `local` and `global` that fails."},
    )
    potentials = fields.List(
        fields.Nested(PotentialSchema), metadata={"description": "If it factorizes, tables whose product it is."}
    )
    obstacle = _assignment("If it is Markov and still does not factorize, states at which no product fits.")
    explanation = fields.String(required=True, metadata={"description": "The outcome in words."})


class MarkovProperties(Analysis):
    """Check a joint table against a graph's pairwise, local and global Markov properties, and try to factorize it."""

    name = "markov-properties"
    request_schema = MarkovPropertiesRequest
    result_schema = MarkovPropertiesResult
    examples: ClassVar[Sequence[Json]] = [
        {
            "model": {"kind": "markov_network", "variables": ["a", "b", "c"], "edges": [["a", "b"], ["b", "c"]]},
            "joint": {
                "variables": ["a", "b", "c"],
                "probabilities": [[[0.3, 0.1], [0, 0.2]], [[0.15, 0.05], [0, 0.2]]],
            },
        }
    ]

    def estimate(self) -> Estimate:
        graph, table = graph_cost(self.request["model"]), self._table
        model, seconds = self.request["model"], graph.seconds + 1e-3 + table.ndim**2 / 2 * self._test_seconds
        if isinstance(model, BayesianNetwork) and table.ndim < len(model.variables):
            seconds += self._every_separation_seconds
        terms = self._least_squares_terms
        memory = graph.memory_bytes + 80 * table.size + 40 * terms
        return Estimate(seconds + SECONDS_PER_TERM * terms, memory, graph.needs_job, WAY_OUT)

    def compute(self, part: Stored, run: Run) -> Json:
        from sepset_core.factorization.joint import Joint
        from sepset_core.factorization.markov_properties import Properties

        joint = Joint(self._table, self.request["tolerance"])
        found = Properties(self.request["model"], self._names, joint, lambda: run.report(0))
        if not found.settled:
            admit(Estimate(self._every_separation_seconds, way_out=WAY_OUT), self.limits)
        broken = {"pairwise": found.pairwise, "local": found.local, "global": found.global_}
        result: Json = {"positive": joint.positive} | {name: example is None for name, example in broken.items()}
        result |= self._factorization(found)
        result["counter_examples"] = {name: self._shown(example) for name, example in broken.items() if example}
        return kept_small(result | {"explanation": self._in_words(found)}, WAY_OUT)

    @property
    def _test_seconds(self) -> float:
        return SECONDS_PER_TEST + SECONDS_PER_CELL * (self._table.size + len(self.request["model"].variables))

    @property
    def _every_separation_seconds(self) -> float:
        return 2.0**self._table.ndim * 3 * self._test_seconds

    @property
    def _least_squares_terms(self) -> int:
        """To factorize a table with zeros, each positive cell is an equation with a term for each factor."""
        from sepset_core.graphs.cliques import scopes_of

        model, table = self.request["model"], self._table
        if isinstance(model, BayesianNetwork) or table.ndim < len(model.variables) or table.all():
            return 0
        return len(scopes_of(model)) * int(np.count_nonzero(table))

    @property
    def _names(self) -> list[str]:
        return list(self.request["joint"]["variables"])

    @cached_property
    def _table(self) -> Floats:
        variables, names = self.request["model"].variables, self._names
        numbers = variables.indices(names)
        if selected := variables.named(numbers[variables.selected[numbers]]):
            raise InvalidRequest(
                f"'joint' holds the selected {listed(selected)}; give the table of the others given it."
            )
        level = values = self.request["joint"]["probabilities"]
        nesting: list[int] = []
        while isinstance(level, list) and level:
            nesting, level = [*nesting, len(level)], level[0]
        shape = variables.sizes[numbers].tolist()
        if 0 in shape and len(nesting) != len(shape):
            raise InvalidRequest(
                f"{shown(names[shape.index(0)])} has no 'states', so 'probabilities' must have one level of nesting "
                f"for each of the {len(names)} variables."
            )
        shape = [size or nesting[axis] for axis, size in enumerate(shape)]
        if (cells := math.prod(shape)) > MAX_CELLS:
            raise TooLarge(f"The table has {cells:,} cells; the limit is {MAX_CELLS:,}.", limit=MAX_CELLS)
        try:
            distinct(names, "the variables of 'joint'")
            table = finite_numbers(values, shape, "'probabilities'")
        except InvalidModel as error:
            raise InvalidRequest(error.detail) from None
        if table.min() < 0 or not table.any():
            raise InvalidRequest(
                f"'probabilities' holds {table.min():g}; none may be negative, and one must be above 0."
            )
        return np.asarray(table / table.max()).reshape(shape)

    def _factorization(self, found: "Properties") -> Json:
        if found.fit is None:
            return {"factorizes": None}
        if found.fit.potentials is None:
            return {"factorizes": False} | ({"obstacle": self._at(found.fit.states)} if found.fit.states else {})
        potentials = [
            {"variables": [self._names[axis] for axis in scope], "values": values.tolist()}
            for scope, values in zip(found.scopes, found.fit.potentials, strict=False)
        ]
        return {"factorizes": True, "potentials": potentials}

    def _at(self, states: Sequence[int]) -> dict[str, str]:
        """Variables that have no states get 0, 1 and so on."""
        variables = self.request["model"].variables
        declared = (variables.states[variables.index(name)] for name in self._names)
        return {name: own[at] if own else str(at) for name, own, at in zip(self._names, declared, states, strict=True)}

    def _shown(self, example: "CounterExample") -> Json:
        (states, joint, product), named = example.discrepancy, {name for side in example.statement for name in side}
        assignment = {name: state for name, state in self._at(states).items() if name in named}
        return example.statement._asdict() | {"assignment": assignment, "joint": joint, "product": product}

    def _in_words(self, found: "Properties") -> str:
        if found.global_:
            _, joint, product = found.global_.discrepancy
            return (
                f"The graph implies {found.global_.statement}, but where the table has a conditional probability of "
                f"{joint:.10g}, that would need {product:.10g}. So the table is not Markov, and does not factorize."
            )
        markov = "The table has every independence that the graph implies"
        if found.fit is None:
            return f"{markov}. With hidden variables, that does not settle whether it factorizes."
        if found.fit.potentials is not None:
            return f"{markov}, and is the product of the potentials."
        if self._table[found.fit.states]:
            return f"{markov}, but no product of the model's factors gives its positive values."
        return f"{markov}, but does not factorize: it has a zero at which no factor can be zero."
