"""Whether every independence that a graph G implies among some *compared* variables holds in a graph H too.

There are exponentially many statements, but a few for each variable imply all the rest. Below, sets hold compared
variables only, the others count as hidden, and each graph's selected variables are always given. Separation in either
graph obeys the rules of a compositional graphoid:

    weak union     X ⊥ Y, W | Z                     gives  X ⊥ Y | Z, W  (and X ⊥ Y | Z, by decomposition)
    contraction    X ⊥ Y | Z  and  X ⊥ W | Z, Y     give   X ⊥ Y, W | Z
    intersection   X ⊥ Y | Z, W  and  X ⊥ W | Z, Y  give   X ⊥ Y, W | Z
    composition    X ⊥ Y | Z  and  X ⊥ W | Z        give   X ⊥ Y, W | Z

**Words**, all about G. The ancestors of its selected variables make up the first *tier*, as all the variables of an
undirected graph do. Every other variable has a tier of its own, parents first. *Earlier* than v are the others of at
most its tier. A set is *ancestral* if it holds the first tier and its members' ancestors, and An(u, v) is the least
such set with u and v. The *blanket* of v within a set is the members that the rest of the set does not separate from v.
By intersection, it separates v from all the rest at once.

**The test.** Take v's blanket within all the earlier variables. Those of its members that lie above the first tier and
are no ancestors of v are *optional*, and so are their descendants. Then v is tested within these sets:

    (a) all the earlier variables;
    (b) for each optional u, the earlier variables that are u, an ancestor of u, or not optional;
    (c) the earlier variables that are not optional.

It *fails* if, within one of them, its blanket in H has a member that its blanket in G lacks. With nothing hidden, the
blanket of a variable above the first tier is its parents. Then nothing is optional, the sets are one, and this is the
ordered local Markov property.

**A failure is a loss.** G separates that member from v given the rest of the set, and H does not. That is so
within any set, so it does no harm that the code also tries a set (b) for some hidden descendants of the optional.

**If nothing fails, nothing is lost.** Within an ancestral set A, call two members *joined* if the rest of A does not
separate them in G. That is so when a path through hidden variables alone links them in the moral graph of the ancestors
of A and of the selected. The moral graph grows with A, so a pair that is joined within A is joined within any larger
ancestral set.

1. *H keeps every u ⊥ v | P of G, where P is the rest of An(u, v).* By symmetry, let u be earlier than v. Let T be the
   set (b) of u, or (c) if u is not optional. No optional variable is in the first tier, or an ancestor of v or of an
   earlier variable that is not optional. So T holds u and P, and T with v is ancestral, as (a) with v is. Hence B, the
   blanket of v within T, lies in its blanket within (a), and each member is an ancestor of v, in the first tier, or
   optional. The optional members of T are u and ancestors of u. So B lies in P and u, and by weak union
   v ⊥ the rest of T | P, u in G. Contraction with u ⊥ v | P, and weak union, show that u is not in B. Since v passed, B
   separates v from the rest of T in H too, and weak union and decomposition leave u ⊥ v | P.

2. *If H separates each unjoined pair of an ancestral A given the rest of A, it keeps every X ⊥ Y | Z of G for which A
   is the least ancestral set.* Z separates X from Y in that moral graph, and so in the graph of joined pairs. For an
   undirected graph, intersection turns the pairwise Markov property into the global one.

3. *H does separate each unjoined pair u, w given the rest of A.* A *sink* is a member above the first tier with no
   descendant in A, so that A is ancestral without it. Use induction on the size of A, and within one size take the
   pairs with more sinks first. If there is no sink but u or w, then A is An(u, w), which is step 1. Otherwise take
   another sink t, and let R be A less u, w and t. In the moral graph t's only neighbours are its parents, which are
   married, so a path through t could go round it. So t cannot be joined to both u and w: say not to u. Within A less t,
   u and w are still unjoined, so H has u ⊥ w | R.
   - If w is no sink, the pair u, t came first, so H has u ⊥ t | R, w. Use contraction.
   - If w is a sink, u and t are unjoined within A less w, so H has u ⊥ t | R. Use composition.
   Either way H has u ⊥ t, w | R, and by weak union u ⊥ w | R, t.

Every statement of G lies within the ancestral set of its own variables, so steps 3 and 2 cover them all. They amount to
the equivalence of the pairwise and global properties in Sadeghi and Lauritzen 2014, *Markov properties for mixed
graphs*.

**The cost.** A blanket is what a Bayes ball from v touches when the whole set is given. The ball in `_blankets` gives
each set a bit of a word, so a variable takes a roll in each graph for (a), and another for every 64 sets of (b) and
(c). With nothing hidden a ball usually stays near its variable. At worst the time is the square of the variables times
the edges.
"""

import numpy as np

from sepset_core.arrays import Flags, Indices
from sepset_core.comparison._blankets import (
    ALL_EARLIER,
    FIRST_TIER,
    PASSED,
    SELECTED,
    OptionalVariables,
    Side,
    flag_omitted,
    run_tests,
)
from sepset_core.comparison.alignment import Alignment
from sepset_core.costs import evenly_spread
from sepset_core.graphs import Graph, ancestors
from sepset_core.independence.bayes_ball import reached
from sepset_core.progress import UNWATCHED, Progress

_SECONDS_PER_WORD_BALL_STEP = 1e-8
_STEPS_BETWEEN_REPORTS = 20_000_000
_PROBES, _PROBE_STEPS = 48, 1_000_000


class Inclusion:
    """The test above, with `alignment.graph` as G and `alignment.other` as H. Variables go by their numbers in G."""

    def __init__(self, alignment: Alignment) -> None:
        graph, compared = alignment.graph, alignment.compared
        twins, tiers = alignment.twin[compared], _tiers(graph, compared)
        self._compared = compared
        self._implying = Side.of(graph.adjacency, compared, twins, tiers)
        self._other = Side.of(alignment.other.adjacency, twins, compared, tiers)
        self._optional = OptionalVariables.for_graph(len(graph))
        self._outcomes = np.full(len(graph), PASSED, np.int32)

    def expected_seconds(self) -> float:
        """Return roughly how long `failing` takes, by testing a few variables."""
        sample = self._compared[evenly_spread(len(self._compared), _PROBES)]
        done, _, steps = self._test(sample, 0, 0, _PROBE_STEPS)
        return _SECONDS_PER_WORD_BALL_STEP * steps * len(self._compared) / done if done else 0.0

    def failing(self, progress: Progress = UNWATCHED) -> Indices:
        """Return the variables that fail. There are none exactly if H keeps all of G's independences."""
        done, next_set = 0.0, 0
        while done < len(self._compared):
            done, next_set, _ = self._test(self._compared, int(done), next_set, _STEPS_BETWEEN_REPORTS)
            progress.report(done / len(self._compared))
        return np.flatnonzero(self._outcomes != PASSED).astype(np.int32)

    def lost_at(self, variable: int) -> tuple[Indices, Indices]:
        """For a failing variable, return others and a blanket that separates it from each of them in G alone.

        There is at least one other: by composition, H would otherwise separate it from them all, and it would pass.
        """
        twin, source = self._implying.twin, np.array([variable], np.int32)
        within = self._failed_set(variable)
        blanket = within & reached(self._implying.adjacency, source, within)
        given = np.zeros(len(self._other.tier), np.bool_)
        given[twin[blanket]] = True
        connected = reached(self._other.adjacency, twin[source], given)
        others = np.flatnonzero(within & ~blanket).astype(np.int32)
        return others[connected[twin[others]]], np.flatnonzero(blanket).astype(np.int32)

    def _failed_set(self, variable: int) -> Flags:
        tier, outcome = self._implying.tier, self._outcomes[variable]
        within: Flags = (tier <= tier[variable]) & (tier != SELECTED)
        within[variable] = False
        if outcome != ALL_EARLIER:
            omitted = np.zeros_like(within)
            flag_omitted(self._implying, self._other, self._optional, variable, int(outcome), omitted)
            within &= ~omitted
        return within

    def _test(self, variables: Indices, start: int, first_set: int, allowance: int) -> tuple[float, int, int]:
        sides = self._implying, self._other
        return run_tests(*sides, self._optional, self._outcomes, variables, start, first_set, allowance)


def _tiers(graph: Graph, compared: Indices) -> Indices:
    tiers = np.full(len(compared), FIRST_TIER, np.int32)
    # Without an edge, a directed graph is an undirected one too.
    if graph.directed and graph.edges.size:
        ordered = ~ancestors(graph.adjacency, graph.selected)[compared]
        tiers[ordered] = FIRST_TIER + 1 + graph.adjacency.rank[compared[ordered]]
    return tiers
