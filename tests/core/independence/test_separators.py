import numpy as np
import pytest

from sepset_core.independence.min_cut import cheapest_separator
from sepset_core.independence.separators import Question, minimal_separator
from tests.oracles.graphs import Case


def question_of(case):
    names = case.random.sample(case.observed, len(case.observed))
    split = case.random.randint(1, 2)
    required = names[split + 1 :][: case.random.randint(0, 1)]
    return names[:split], names[split : split + 1], required, case.random.choice([None, None, names[:-2]])


@pytest.mark.parametrize("seed", range(60))
def test_minimal_separators_against_all_subsets(seed):
    case = Case(seed, size=9)
    for _ in range(4):
        asked = question_of(case)
        expected = case.minimal_separators(*asked)
        assert sorted(Question(case.model, *asked).all_minimal()) == expected
        assert minimal_separator(case.model, *asked) in (expected or [None])
        costs = {name: case.random.choice([0, 0.1, 0.2, 0.3, 1, 1, 7]) for name in case.names}
        cheapest = cheapest_separator(Question(case.model, *asked), np.array(list(costs.values())))
        assert cheapest in (expected or [None])
        if expected:
            assert sum(map(costs.get, cheapest)) == pytest.approx(min(sum(map(costs.get, each)) for each in expected))
        else:
            assert not Question(case.model, *asked).obstacle()["independent"]
