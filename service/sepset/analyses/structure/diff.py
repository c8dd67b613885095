"""The `diff` analysis."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, ClassVar

from marshmallow import Schema, fields

from sepset.analyses.definition import Analysis, Estimate, Json, Run, Stored
from sepset.analyses.fields import Choice, ModelReference, ModelRequest, ModelResult, Names, SourceSchema
from sepset.analyses.running import admit
from sepset.analyses.structure.equivalence_class import edge_list
from sepset.analyses.structure.proofs import StepSchema, witness_json
from sepset.analyses.structure.refusals import graph_cost
from sepset.analyses.structure.sprinkler import SPRINKLER
from sepset_core.comparison import differences
from sepset_core.comparison.alignment import Alignment
from sepset_core.models import Model

if TYPE_CHECKING:
    from sepset_core.comparison.witnesses import Losses

MAX_LISTED = 10_000
VERDICTS = ("equivalent", "gained", "lost", "both", "incomparable")

SECONDS_PER_VARIABLE = 1.5e-6
SECONDS_PER_WITNESS = 3e-4
SECONDS_PER_TABLE = 1e-6
SECONDS_PER_TABLE_ENTRY = 1e-8
SECONDS_PER_STEP = 1e-8
BYTES_PER_VARIABLE = 600
BYTES_PER_TABLE = 500
_PLANNING_SECONDS = 0.1


class WitnessSchema(Schema):
    """A statement that holds in one model and fails in the other, where `path` and `edge` are."""

    x = Names("The variable on one side.", required=True)
    y = Names("The variable on the other side.", required=True)
    given = Names("The observed variables.", required=True)
    path = fields.List(fields.Nested(StepSchema), required=True, metadata={"description": "The open path."})
    edge = Names(
        "The edge to blame, which the other model lacks or has reversed. Null where what is selected is to blame, "
        "or the edge lies past the end of a truncated path.",
        required=True,
        allow_none=True,
    )
    explanation = fields.String(required=True, metadata={"description": "The path in words."})
    truncated = fields.Boolean(metadata={"description": "The path was cut at 10,000 variables."})


class VariableChangeSchema(Schema):
    """One way in which a variable differs."""

    variable = fields.String(required=True, metadata={"description": "Its name."})
    property = Choice("What differs.", ("states", "latent", "selected", "label"), required=True)
    before = fields.Raw(required=True, allow_none=True, metadata={"description": "The value in `against`."})
    after = fields.Raw(required=True, allow_none=True, metadata={"description": "The value in `model`."})


class VariableChangesSchema(Schema):
    """How the variables differ."""

    added = Names("Only in `model`.", required=True)
    removed = Names("Only in `against`.", required=True)
    changed = fields.List(fields.Nested(VariableChangeSchema), required=True, metadata={"description": "In both."})


class EdgeChangesSchema(Schema):
    """How the edges differ. An undirected edge matches a directed one that points either way."""

    added = edge_list("Only in `model`.")
    removed = edge_list("Only in `against`.")
    reversed = edge_list("In both but turned, as they point in `model`.")
    bidirected_added = edge_list("Hidden common causes only in `model`.")
    bidirected_removed = edge_list("Hidden common causes only in `against`.")


class TableChangeSchema(Schema):
    """A table that differs, or the product of the factors on one set of variables."""

    variables = Names("Its variables. In a Bayesian network the parents come first.", required=True)
    change = Choice("The first of these that applies.", ("added", "removed", "parents", "states", "values"))
    largest_difference = fields.Float(
        metadata={"description": "Between two probabilities, or two weights of factors scaled to a largest of 1."}
    )


class DiffRequest(ModelRequest):
    """Two models to compare."""

    against = ModelReference("The older model.")


class DiffResult(ModelResult):
    """How `model` differs from `against`."""

    against = fields.Nested(SourceSchema, metadata={"description": "The older model, if it is stored."})
    verdict = Choice(
        "What became of the independences among the compared variables; `incomparable` if the models observe "
        "different variables, and share no two.",
        VERDICTS,
        required=True,
    )
    markov_equivalent = fields.Boolean(
        required=True, metadata={"description": "Both observe the same variables, and imply the same of them."}
    )
    compared_on = Names(
        "The variables that both observe; null if they observe the same ones.", required=True, allow_none=True
    )
    gained = fields.List(
        fields.Nested(WitnessSchema),
        required=True,
        metadata={"description": "Up to 50 statements that only `model` implies, each with its own edge to blame."},
    )
    lost = fields.List(fields.Nested(WitnessSchema), required=True, metadata={"description": "The same for `against`."})
    variables = fields.Nested(VariableChangesSchema, required=True, metadata={"description": "Matched by name."})
    edges = fields.Nested(EdgeChangesSchema, required=True, metadata={"description": "Matched by their ends."})
    tables = fields.List(fields.Nested(TableChangeSchema), required=True, metadata={"description": "The numbers."})
    truncated = fields.Boolean(required=True, metadata={"description": "A list of changes was cut at 10,000."})


class Diff(Analysis):
    """Compare two models by meaning: their variables, edges and tables, and the independences gained and lost.

    The verdict is exact, for any two kinds of model and with hidden variables. The statements are witnesses to it,
    and not a complete list, which could be exponentially long.
    """

    name = "diff"
    request_schema = DiffRequest
    result_schema = DiffResult
    examples: ClassVar[Sequence[Json]] = [
        {"model": SPRINKLER | {"edges": SPRINKLER["edges"][1:], "bidirected": [["rain", "wet"]]}, "against": SPRINKLER},
        {
            "model": SPRINKLER | {"edges": [["cloudy", "wet"]]},
            "against": SPRINKLER | {"edges": [], "bidirected": [["rain", "wet"], ["sprinkler", "wet"]]},
        },
    ]

    def estimate(self) -> Estimate:
        listing = self._listing_cost()
        return replace(listing, needs_job=True) if listing.seconds > _PLANNING_SECONDS else self.dry_run()

    def dry_run(self) -> Estimate:
        listing = self._listing_cost()
        if listing.memory_bytes > self.limits.memory_bytes:
            return listing
        searches = [
            each.expected_steps() * SECONDS_PER_STEP + each.wanted * SECONDS_PER_WITNESS for each in self._losses
        ]
        way_out = "Compare models with fewer hidden or unshared variables."
        return replace(listing, seconds=listing.seconds + sum(searches), way_out=way_out)

    def split(self, run: Run) -> Sequence[Stored]:
        if self._listing_cost().seconds > _PLANNING_SECONDS:
            admit(self.dry_run(), self.limits)
        return [None]

    def compute(self, part: Stored, run: Run) -> Json:
        forwards, backwards = self._alignments
        gained = list(map(witness_json, self._losses[0].witnesses(lambda done: run.report(0.45 * done))))
        lost = list(map(witness_json, self._losses[1].witnesses(lambda done: run.report(0.45 + 0.45 * done))))
        alike = all(side.model.variables.observed.sum() == len(forwards.compared) for side in self._alignments)
        comparable = alike or len(forwards.compared) > 1
        return {
            "verdict": VERDICTS[bool(gained) + 2 * bool(lost)] if comparable else "incomparable",
            "markov_equivalent": alike and not gained and not lost,
            "compared_on": None if alike else forwards.model.variables.named(forwards.compared),
            "gained": gained,
            "lost": lost,
        } | _changes(forwards, backwards, run)

    def _listing_cost(self) -> Estimate:
        costs = [_cost_of(self.request[side]) for side in ("model", "against")]
        return Estimate(sum(cost.seconds for cost in costs), sum(cost.memory_bytes for cost in costs))

    @cached_property
    def _alignments(self) -> tuple[Alignment, Alignment]:
        forwards = Alignment(self.request["model"], self.request["against"])
        return forwards, forwards.reversed()

    @cached_property
    def _losses(self) -> list["Losses"]:
        from sepset_core.comparison.witnesses import Losses

        return [Losses(alignment) for alignment in self._alignments]


def _cost_of(model: Model) -> Estimate:
    graph, count = graph_cost(model), len(model.variables)
    if graph.needs_job:
        tables, entries = 3 * count, 12 * count
    else:
        tables, entries = (len(model.factors.values), len(model.factors.values.items)) if model.has_numbers else (0, 0)
    seconds = count * SECONDS_PER_VARIABLE + tables * SECONDS_PER_TABLE + entries * SECONDS_PER_TABLE_ENTRY
    memory = count * BYTES_PER_VARIABLE + tables * BYTES_PER_TABLE + 32 * entries
    return Estimate(graph.seconds + seconds, graph.memory_bytes + memory)


def _changes(forwards: Alignment, backwards: Alignment, run: Run) -> Json:
    new, old, most = forwards.model.variables, backwards.model.variables, MAX_LISTED + 1
    added, turned, causes_added = differences.unmatched_edges(forwards)
    removed, _, causes_removed = differences.unmatched_edges(backwards)

    def tables() -> Iterator[Json]:
        for table in differences.changed_tables(forwards):
            run.report(0.95)
            yield table

    variables: Json = {
        "added": new.named(differences.unmatched_variables(forwards)[:most]),
        "removed": old.named(differences.unmatched_variables(backwards)[:most]),
        "changed": list(islice(differences.changed_variables(forwards), most)),
    }
    edges = {
        "added": new.named_pairs(added[:most]),
        "removed": old.named_pairs(removed[:most]),
        "reversed": new.named_pairs(turned[:most]),
        "bidirected_added": new.named_pairs(causes_added[:most]),
        "bidirected_removed": old.named_pairs(causes_removed[:most]),
    }
    changes: Json = {"variables": variables, "edges": edges, "tables": list(islice(tables(), most)), "truncated": False}
    for listing in (*variables.values(), *edges.values(), changes["tables"]):
        changes["truncated"] |= len(listing) > MAX_LISTED
        del listing[MAX_LISTED:]
    return changes
