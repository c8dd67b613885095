"""Proofs on a lattice of any size, each found on a sketch of the sites that its statement names."""

import numpy as np

from sepset_core.graphs import Grid
from sepset_core.independence.explanations import Step, blocked_in_words, open_in_words
from sepset_core.independence.lattices import Sketch, site_numbers
from sepset_core.independence.proofs import MAX_PROOF_VARIABLES, Proof, prove
from sepset_core.models import Model
from sepset_core.statement import Statement


def prove_on_lattice(model: Model, grid: Grid, statement: Statement) -> Proof:
    sides = [site_numbers(model, side) for side in statement]
    sketch = Sketch(grid, np.concatenate(sides))
    cells, named = sketch.model.variables, model.variables.named
    drawn = prove(sketch.model, Statement(*(cells.named(sketch.cells(side)) for side in sides)))
    x, y, given = statement
    proof: Proof = {"x": x, "y": y, "given": given, "independent": drawn["independent"], "explanation": ""}
    if drawn["independent"]:
        side, length = sketch.sites(cells.indices(drawn["side"]), MAX_PROOF_VARIABLES)
        blockers = named(sketch.sites(cells.indices(drawn["blockers"]), MAX_PROOF_VARIABLES)[0])
        proof["side"], proof["blockers"], proof["closed_colliders"] = named(side), blockers, []
        proof["explanation"] = blocked_in_words(x, y, blockers, [], unlisted=False)
    else:
        route, length = sketch.route(cells.indices(step["variable"] for step in drawn["path"]), MAX_PROOF_VARIABLES)
        steps: list[Step] = [{"variable": name} for name in named(route)]
        proof["path"], proof["explanation"] = (
            steps,
            open_in_words(steps, None, None if "truncated" in drawn else length),
        )
    if length > MAX_PROOF_VARIABLES or "truncated" in drawn:
        proof["truncated"] = True
    return proof
