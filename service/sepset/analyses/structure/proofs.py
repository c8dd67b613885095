"""Proofs of d-separation as the API shows them."""

from marshmallow import Schema, fields

from sepset.analyses.definition import Json
from sepset.analyses.fields import Choice, Names
from sepset_core.comparison import Witness
from sepset_core.independence.proofs import JUNCTIONS, OpenPath, Proof


class StepSchema(Schema):
    """A variable on an open path."""

    variable = fields.String(required=True, metadata={"description": "Its name."})
    junction = Choice("How the path's two edges meet at an inner step of a directed model.", JUNCTIONS)
    opened_by = fields.String(
        metadata={"description": "The given variable that opens a head-to-head step: itself, or a descendant."}
    )


class ProofSchema(Schema):
    """A verdict on a statement and, unless none was asked for, its proof."""

    independent = fields.Boolean(
        required=True,
        metadata={"description": "Whether the graph implies the statement. If not, it only allows dependence."},
    )
    x = Names("The variables on one side.")
    y = Names("The variables on the other side.")
    given = Names("The observed variables, the model's selected ones among them.")
    explanation = fields.String(metadata={"description": "The proof in words."})
    path = fields.List(
        fields.Nested(StepSchema), metadata={"description": "If dependent, an open path that repeats no variable."}
    )
    side = Names(
        "If independent, variables that include `x`, exclude `y` and the given, and that no edge leaves except to the "
        "given. In a directed model, the edges are those of the moral graph of the ancestors of all three sets."
    )
    blockers = Names("If independent, the given variables at which paths from `x` are blocked.")
    closed_colliders = Names(
        "If independent, the head-to-head junctions at which paths from `x` are blocked, since nothing is given at or "
        "below them. Listed for models of up to 2,000 variables."
    )
    truncated = fields.Boolean(
        metadata={"description": "The proof was cut at 10,000 variables, or left out to keep the result under 50 MB."}
    )


def proof_json(proof: Proof) -> Json:
    """Return what `ProofSchema` describes."""
    x, y, given = proof.statement
    shown: Json = {"x": x, "y": y, "given": given, "independent": proof.independent, "explanation": proof.explanation}
    if proof.independent:
        shown["side"], shown["blockers"], shown["closed_colliders"] = proof.side, proof.blockers, proof.closed_colliders
    else:
        shown["path"] = steps_json(proof)
    if proof.truncated:
        shown["truncated"] = True
    return shown


def witness_json(witness: Witness) -> Json:
    statement, path, edge = witness
    shown = statement._asdict() | {"path": steps_json(path), "edge": edge, "explanation": path.explanation}
    if path.truncated:
        shown["truncated"] = True
    return shown


def steps_json(path: OpenPath) -> list[Json]:
    """Return what `StepSchema` describes, for each variable of the path."""
    steps = [{"variable": name} for name in path.variables]
    for step, junction in zip(steps[1:], path.junctions, strict=False):
        step["junction"] = junction
        if step["variable"] in path.openers:
            step["opened_by"] = path.openers[step["variable"]]
    return steps
