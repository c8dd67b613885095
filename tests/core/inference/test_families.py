from itertools import product

import numpy as np
import pytest
from pytest import approx

from sepset_core.arrays import index_rows
from sepset_core.inference.families import FamilyPosteriors
from sepset_core.inference.junction_tree.search import Effort


def by_enumeration(scopes, sizes, tables, codes, weights):
    states = np.array(list(product(*map(range, sizes)))).T
    logs = sum(np.log(table[tuple(states[scope])]) for scope, table in zip(scopes, tables, strict=True))
    totals, counts = [], [np.zeros(table.shape) for table in tables]
    for case, weight in zip(codes.T, weights, strict=True):
        own = np.where(((case == states.T) | (case == sizes)).all(axis=1), logs, -np.inf)
        totals.append(np.logaddexp.reduce(own))
        if totals[-1] > -np.inf:
            for scope, count in zip(scopes, counts, strict=True):
                np.add.at(count, tuple(states[scope]), weight * np.exp(own - totals[-1]))
    return totals, np.concatenate([count.ravel() for count in counts])


@pytest.mark.filterwarnings("ignore:divide by zero")
@pytest.mark.parametrize("seed", range(40))
def test_posteriors_are_those_of_the_whole_joint_table(seed):
    random = np.random.default_rng(seed)
    sizes, cases = random.integers(1, 4, 6), [1, 7, 40, 131][seed % 4]
    scopes = [[*random.permutation(child)[: random.integers(4)].tolist(), child] for child in range(6)]
    # With the larger power, products leave the range of a double.
    tables = [random.random(sizes[scope]) ** (150 if seed % 5 == 0 else 1) + 1e-200 for scope in scopes]
    tables = [table * (random.random(table.shape) > 0.1) for table in tables]
    gaps = random.random((6, cases)) < random.choice([0, 0.4, 1], (6, 1))
    codes = np.where(gaps, sizes[:, None], random.integers(sizes[:, None], size=(6, cases))).astype(np.uint8)
    weights = random.random(cases) * 3
    families = FamilyPosteriors(index_rows(scopes), sizes, codes, Effort(1 << 30, 10, 1))
    logs, counts = by_enumeration(scopes, sizes, tables, codes, weights)
    families.expect(np.ones(len(counts)), weights)
    found = families.expect(np.concatenate([table.ravel() for table in tables]), weights)
    assert found.log_weights == approx(logs)
    assert found.counts == approx(counts, abs=1e-9)


def test_only_unobserved_variables_make_a_tree_wide():
    pairs, sizes = index_rows([[a, b] for a in range(80) for b in range(a)]), np.full(80, 2)
    hidden = np.full((80, 3), 2)
    assert not FamilyPosteriors(pairs, sizes, hidden, Effort(1 << 30, 10, 0.03)).fits
    hidden[3:] = 0
    assert FamilyPosteriors(pairs, sizes, hidden, Effort(1 << 30, 10, 0.03)).fits
