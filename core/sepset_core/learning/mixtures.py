"""Expected statistics where a discrete parent of a continuous variable is missing, which makes the row a mixture."""

import numpy as np

from sepset_core.arrays import Floats, Ragged, starts_of
from sepset_core.costs import Cost
from sepset_core.errors import TooLarge
from sepset_core.inference.families import Codes
from sepset_core.inference.junction_tree.search import Effort
from sepset_core.learning.counts import Completion
from sepset_core.learning.moments import GaussianFactors
from sepset_core.learning.observations import Observations
from sepset_core.learning.rows import codes_of
from sepset_core.progress import Progress

MAX_COMPONENTS = 1e9

_SAMPLE_ROWS = 128


class Mixtures:
    """Repeats each row for every combination of the states of its missing switches, and weighs the repeats."""

    def __init__(self, scopes: Ragged[np.int32], factors: GaussianFactors, observed: Observations, effort: Effort):
        self._factors, self._observed = factors, observed
        self._switches = np.unique(factors.switches[observed.has_gaps[factors.switches]])
        repeats = np.ones(observed.rows)
        for switch in self._switches.tolist():
            repeats[observed.columns[switch].absent()] *= observed.sizes[switch]
        if (components := float(repeats.sum())) > MAX_COMPONENTS:
            raise TooLarge(
                f"The missing discrete parents of continuous variables make {components:.3g} combinations in all rows; "
                f"the limit is {MAX_COMPONENTS:.0e}. Cut the continuous variables into 'bins'."
            )
        sample = codes_of(observed.columns, observed.rows)[:, :: max(1, observed.rows // _SAMPLE_ROWS)].copy()
        sample[self._switches] = 0
        gaps = observed.has_gaps & (observed.sizes > 0)
        gaps[self._switches] = False
        self._completion = Completion(scopes, observed.sizes, sample, gaps, int(components), effort)
        once = self._completion.cost + factors.cost(components)
        self.pass_cost = Cost(2 * once.seconds, once.memory_bytes)

    def prepare(self, progress: Progress) -> None:
        """Call this before `expect`."""
        values, codes = self._factors.rows()
        owners = np.arange(len(values))
        for switch in self._switches.tolist():
            size = self._observed.sizes[switch]
            repeats = np.where(codes[switch] == size, size, 1)
            codes, owners = codes.repeat(repeats, axis=1), owners.repeat(repeats)
            codes[switch, codes[switch] == size] = np.tile(
                np.arange(size), np.count_nonzero(codes[switch] == size) // size
            )
        self._values, self._codes, self._owners = values[owners], codes, owners
        self._firsts = starts_of(np.bincount(owners))[:-1]
        self._completion.take(codes, progress)

    def expect(self, tables: Floats, forms: Floats, progress: Progress) -> tuple[float, Floats, Floats]:
        """Return the log likelihood, the expected counts and the expected moments."""
        weights, logs = self._observed.row_weights, self._log_weights(tables, forms, progress)
        totals = np.logaddexp.reduceat(logs, self._firsts)
        shares = weights[self._owners] * np.exp(logs - totals[self._owners])
        counts = self._completion.expect(tables, shares, progress).counts
        moments = self._factors.expect(forms, self._values, self._codes, shares, progress)[1]
        return float(weights @ totals), counts, moments

    def draw(
        self, tables: Floats, forms: Floats, random: np.random.Generator, progress: Progress
    ) -> tuple[Floats, Codes]:
        """Return the rows as `GaussianFactors.rows` does, with what each lacks drawn from its exact posterior."""
        chosen = self._firsts
        if len(self._switches):
            noisy = self._log_weights(tables, forms, progress) + random.gumbel(size=len(self._owners))
            chosen = np.lexsort((-noisy, self._owners))[self._firsts]
        values, codes = self._values[chosen], self._completion.draw(tables, random, progress)[:, chosen]
        self._factors.draw(forms, values, codes, random, progress)
        return values, codes

    def _log_weights(self, tables: Floats, forms: Floats, progress: Progress) -> Floats:
        nothing = np.zeros(len(self._owners))
        logs = self._completion.expect(tables, nothing, progress).log_weights
        return logs + self._factors.expect(forms, self._values, self._codes, nothing, progress)[0]
