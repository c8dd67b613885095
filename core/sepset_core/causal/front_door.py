"""Pearl's front-door criterion."""

from sepset_core.arrays import Flags, Indices, flagged
from sepset_core.graphs import Dag, descendants
from sepset_core.independence.bayes_ball import reached


def front_door_set(dag: Dag, exposures: Indices, outcomes: Indices) -> Indices | None:
    """Return a minimal observed set that meets the criterion, or None if no set does.

    Such a set lies across every causal path, has no open back-door path from the exposures, and has none to the
    outcomes once the exposures are given. The largest set with the last two properties is found by striking out
    variables until none fails, and has the first if any has.
    """
    everything, given = ~dag.flags(exposures[:0]), dag.flags(exposures)

    def largest_within(candidates: Flags) -> Flags | None:
        while True:
            cut = dag.without_edges(candidates, everything).adjacency
            confounded = candidates & reached(cut, outcomes, given)
            if not confounded.any():
                return None if descendants(cut, exposures)[outcomes].any() else candidates
            candidates = candidates & ~confounded

    behind = reached(dag.without_edges(given, everything).adjacency, exposures, ~everything)
    found = largest_within(dag.variables.observed & ~behind & ~dag.flags(outcomes))
    if found is None:
        return None
    for variable in flagged(found)[::-1, None]:
        if (smaller := largest_within(found & ~dag.flags(variable))) is not None:
            found = smaller
    return flagged(found)
