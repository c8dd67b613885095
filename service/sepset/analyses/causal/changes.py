"""What `diff` says of the marked effect."""

from marshmallow import Schema, fields

from sepset.analyses.causal.question import ends_json
from sepset.analyses.definition import Json
from sepset.analyses.fields import Names, described
from sepset_core.causal.changes import AdjustmentComparison
from sepset_core.progress import Progress


def _sets(description: str) -> fields.List[list[str]]:
    return fields.List(Names("A minimal adjustment set."), **described(description))


class AdjustmentChangesSchema(Schema):
    """How the minimal adjustment sets for the marked total effect differ."""

    exposures = Names("Those that `model` marks, or else `against`.", required=True)
    outcomes = Names("Likewise.", required=True)
    changed = fields.Boolean(**described("Whether they differ. Null if none of those compared do.", allow_none=True))
    gained = _sets("Minimal sets only in `model`.")
    lost = _sets("Minimal sets only in `against`.")
    truncated = fields.Boolean(**described("A model has more than the 1,000 sets that were compared."))


def adjustment_changes_json(comparison: AdjustmentComparison, progress: Progress) -> Json:
    changes = comparison.changes(progress)
    changed = bool(changes.gained or changes.lost)
    verdict = {"changed": None if changes.truncated and not changed else changed}
    return ends_json(comparison.new) | verdict | changes._asdict()
