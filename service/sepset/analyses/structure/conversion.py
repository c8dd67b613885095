"""The `conversion` analysis."""

from collections.abc import Sequence
from typing import ClassVar

from marshmallow import fields

from sepset.analyses.definition import Analysis, Estimate, Json, Run, Stored
from sepset.analyses.fields import Choice, ModelRequest, ModelResult, Names, StatementSchema
from sepset.analyses.structure.refusals import MAX_RESULT_BYTES, graph_cost, kept_small, too_large_a_result
from sepset.analyses.structure.sprinkler import SPRINKLER
from sepset_core.independence.explanations import in_words
from sepset_core.models import KINDS, BayesianNetwork, IsingModel, Model
from sepset_core.statement import Statement

SECONDS_PER_MEMBER = 5e-6
SECONDS_PER_TABLE = 4e-5
SECONDS_PER_ENTRY = 1e-7
WAY_OUT = "Convert a smaller model."


class ConversionRequest(ModelRequest):
    """A model, and the kind to turn it into."""

    to = Choice("The new kind.", tuple(KINDS), required=True)


class LostStatementSchema(StatementSchema):
    """A statement that the old graph implies and the new one does not."""

    explanation = fields.String(required=True, metadata={"description": "The path that is open in the new graph."})


class ConversionResult(ModelResult):
    """The new model, and what its graph no longer shows."""

    document = fields.Dict(required=True, metadata={"description": "The new model, with the same distribution."})
    lossless = fields.Boolean(
        required=True, metadata={"description": "Whether the new graph keeps every independence among the observed."}
    )
    lost = fields.List(
        fields.Nested(LostStatementSchema), required=True, metadata={"description": "Witnesses, and not a full list."}
    )
    chordless_cycle = Names("A cycle of the old graph that a Bayesian network cannot keep, cut at 10,000 variables.")
    factorization_kept = fields.Boolean(
        required=True, metadata={"description": "Whether each factor that the new graph shows lies within an old one."}
    )
    merged_factor = Names("If not, variables that now show as one factor.")
    explanation = fields.String(required=True, metadata={"description": "What is lost and why, in words."})


class Conversion(Analysis):
    """Turn a model into one of another kind with the same distribution, and say what the new graph cannot express."""

    name = "conversion"
    request_schema = ConversionRequest
    result_schema = ConversionResult
    examples: ClassVar[Sequence[Json]] = [{"model": SPRINKLER, "to": "markov_network"}]

    def estimate(self) -> Estimate:
        model = self.request["model"]
        if model.kind == self.request["to"]:
            return Estimate(
                1e-4 + (0 if isinstance(model, IsingModel) and model.distribution.lattice else model.nbytes * 5e-9)
            )
        tables = len(model.variables) if model.has_numbers else 0
        if (least := 4 * len(model.variables) + 50 * tables) > MAX_RESULT_BYTES:
            raise too_large_a_result(least, WAY_OUT)
        if (graph := graph_cost(model)).needs_job:
            return Estimate(SECONDS_PER_TABLE * tables, 30 * graph.memory_bytes, needs_job=True)
        members = len(model.variables) + len(model.graph.edges)
        entries = len(model.factors.values.items) if model.has_numbers else 0
        seconds = 1e-3 + SECONDS_PER_MEMBER * members + SECONDS_PER_TABLE * tables + SECONDS_PER_ENTRY * entries
        return Estimate(seconds, 1000 * members + 50 * entries, way_out=WAY_OUT)

    def compute(self, part: Stored, run: Run) -> Json:
        from sepset_core.factorization.conversion import converted, lost_independences, merged_factor

        model = self.request["model"]
        target, cycle = converted(model, self.request["to"], lambda: run.report(0))
        result = kept_small({"document": target.document()}, WAY_OUT)
        lost = [
            proof.statement._asdict() | {"explanation": proof.explanation}
            for proof in lost_independences(model, target, run.report)
        ]
        merged = merged_factor(model, target, lambda: run.report(1))
        result |= {"lossless": not lost, "lost": lost, "factorization_kept": merged is None}
        result |= {"chordless_cycle": cycle[:10_000]} if lost and cycle else {}
        result |= {"merged_factor": merged} if merged else {}
        return kept_small(result | {"explanation": _in_words(model, target, result)}, WAY_OUT)


def _in_words(model: Model, target: Model, result: Json) -> str:
    sentences = ["The distribution is the same."] if model.has_numbers else []
    if isinstance(target, IsingModel) and target is not model:
        sentences.append("Each variable's first state is the spin -1, unless its states were named so already.")
    if result["lossless"]:
        sentences.append("The new graph keeps every independence.")
    else:
        first = result["lost"][0]
        statement = Statement(first["x"], first["y"], first["given"])
        example = f", such as {statement}" if len(first["given"]) <= 20 else ""
        if isinstance(model, BayesianNetwork):
            cause = "An undirected graph cannot express a collider, whose parents it must join"
        else:
            cause = f"A Bayesian network cannot express the cycle through {in_words(result['chordless_cycle'])}"
            cause += ", to which it must add a chord"
        sentences.append(f"{cause}. That loses independences{example}.")
    if "merged_factor" in result:
        together = in_words(result["merged_factor"])
        sentences.append(f"The finer factorization no longer shows: {together} now appear as one factor.")
    return " ".join(sentences)
