import contextlib
import math

import numpy as np
import pytest
from pytest import approx

from sepset_core.progress import Progress
from sepset_core.statement import parse_statement
from sepset_core.statistics import independence_tests
from sepset_core.statistics.findings import Reason
from sepset_core.statistics.independence_test import Settings
from sepset_core.statistics.neighbor_search import APART, NeighborSearch
from tests.asking import through_storage
from tests.core.statistics.samples import dataset, finding, findings
from tests.oracles.statistics import neighbor_information


@pytest.mark.parametrize("seed", range(12))
def test_the_search_agrees_with_brute_force(seed):
    random = np.random.default_rng(seed)
    rows = random.choice([20, 64, 200])
    ranks, ties, levels = random.integers(2 * rows, size=(2, 5, rows)) / 2, rows // 3, APART
    kinds = [ranks[0], ranks[1] // ties * ties, ranks[1] % 7 // 1 * levels]
    points = np.array([kinds[random.integers(3)][place] for place in range(5)], np.float32)
    x, y, given = points[: 1 + seed % 2], points[2:3], points[3 : 3 + seed % 3]
    shuffles = np.array([random.permutation(rows) for _ in range(3)])
    expected = [neighbor_information(x[:, shuffle], y, given, 4) for shuffle in shuffles]
    assert NeighborSearch(x, y, given, 4).shuffled(shuffles, 1 + seed % 2) == approx(expected)


def test_estimates_are_near_the_true_information():
    z, e, f = np.random.default_rng(0).normal(size=(3, 2000))
    data = dataset(z=z, e=e, x=z + e, y=z + 0.8 * e + 0.6 * f, sign=(z > 0) * 1)
    found = findings(data, ["x _||_ y | z", "z _||_ e", "sign _||_ z"], "nearest-neighbors", permutations=19)
    assert found["measure"] == approx([-math.log(0.6), 0, math.log(2)], abs=0.05)


def test_a_parabola_is_seen_with_the_smallest_p_value_there_is():
    x, noise = np.random.default_rng(0).normal(size=(2, 300))
    found = finding(dataset(x=x, y=x**2 + noise / 4), "x _||_ y", "nearest-neighbors", permutations=199)
    assert found["p_value"] == found["least_p"] == 1 / 200


INDEPENDENT_GIVEN = {
    "strong and linear": lambda z, u, e, f: (z + u + e / 4, z + u + f / 4, z, u),
    "a product": lambda z, u, e, f: (z * u + e / 2, z * u + f / 2, z, u),
    "heavy tails": lambda z, u, e, f: np.exp([z + u + e / 2, z + u + f / 2, z, u]),
    "mixed": lambda z, u, e, f: (np.sign(z) * u + e, (u + f > 0) * 1, (z > 0) * 1, u),
}


@pytest.mark.parametrize("shape", INDEPENDENT_GIVEN)
def test_the_level_holds_when_both_sides_depend_on_the_given(shape):
    random, p = np.random.default_rng(0), []
    for seed in range(60):
        data = dataset(**dict(zip("xyzu", INDEPENDENT_GIVEN[shape](*random.normal(size=(4, 200))), strict=True)))
        p.append(finding(data, "x _||_ y | z, u", "nearest-neighbors", seed=seed, permutations=19)["p_value"])
    assert np.mean(np.array(p) <= 0.05) <= 0.12
    assert np.mean(p) > 0.4


def test_the_seed_alone_fixes_the_answer_and_the_sample():
    data = dataset(**dict(zip("xyz", np.random.default_rng(0).normal(size=(3, 500)), strict=True)))
    first, swapped, other = (
        finding(data, statement, "nearest-neighbors", seed=seed, threads=threads, max_rows=100)
        for statement, seed, threads in [("x _||_ y | z", 1, 1), ("y _||_ x | z", 1, 3), ("x _||_ y | z", 2, 1)]
    )
    assert first.tobytes() == swapped.tobytes() != other.tobytes()
    assert first["rows"] == 100


def test_what_cannot_be_tested():
    x, y = np.random.default_rng(0).normal(size=(2, 100))
    data = dataset(x=x, y=y, flat=0 * x, twice=2 * x, rare=np.where(x > 2, x, np.nan), name=range(100))
    statements = ["x _||_ flat", "twice _||_ y | x", "x _||_ rare", "x _||_ name"]
    expected = [Reason.CONSTANT, Reason.COLLINEAR, Reason.FEW_ROWS, Reason.NO_FREEDOM]
    assert findings(data, statements, "nearest-neighbors")["reason"].tolist() == expected


def test_shuffling_goes_on_from_any_checkpoint_to_the_same_findings():
    class Interrupting(Progress):
        """Stops the work at every second checkpoint that it is offered."""

        saved, offers = None, 0

        def report(self, done, state=None):
            self.offers += state is not None
            if state and self.offers % 2 == 0:
                self.saved = through_storage(state())
                raise InterruptedError

        def checkpoint(self):
            return self.saved

    x, noise = np.random.default_rng(0).normal(size=(2, 100))
    data, statements = dataset(x=x, y=x + noise, z=noise), ["x _||_ y", "x _||_ z", "y _||_ z | x"]
    progress, resumed = Interrupting(), None
    while resumed is None:
        with contextlib.suppress(InterruptedError):
            asked = list(map(parse_statement, statements)), "nearest-neighbors", Settings(permutations=99)
            resumed = independence_tests(data, *asked, progress=progress)
    assert progress.offers > 10
    assert resumed.tobytes() == findings(data, statements, "nearest-neighbors", permutations=99).tobytes()
