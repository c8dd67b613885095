import pytest

from sepset_core.independence import SeparatorProblem, all_minimal_separators, cheapest_separator, minimal_separator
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
        assert sorted(all_minimal_separators(case.model.graph, *asked)) == expected
        assert minimal_separator(case.model.graph, *asked) in (expected or [None])
        costs = {name: case.random.choice([0, 0.1, 0.2, 0.3, 1, 1, 7]) for name in case.names}
        cheapest = cheapest_separator(case.model.graph, *asked[:2], costs, *asked[2:])
        assert cheapest in (expected or [None])
        if expected:
            assert sum(map(costs.get, cheapest)) == pytest.approx(min(sum(map(costs.get, each)) for each in expected))
        else:
            assert not SeparatorProblem(case.model.graph, *asked).obstacle().independent
