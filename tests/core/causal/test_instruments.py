import networkx as nx

from sepset_core.causal import find_instruments
from tests.oracles.causal import Study
from tests.oracles.graphs import subsets


def sets_that_make_an_instrument(study, z):
    (x,), forbidden = study.x, study.forbidden()
    cut = study.graph.copy()
    cut.remove_edges_from(path[:2] for path in study.paths() if study.is_causal(path))
    if forbidden & ({z} | study.selected):
        return []
    return [
        given
        for given in subsets(study.covariates - forbidden - {z})
        if nx.is_d_separator(cut, z, study.y, given | study.selected)
        and not nx.is_d_separator(study.graph, z, x, given | study.selected)
    ]


def test_instruments_agree_with_trying_every_set():
    conditional = 0
    for study in (Study(seed, confounders=seed % 2, most_ends=1) for seed in range(150)):
        found = find_instruments(study.dag, *study.x, list(study.y))
        working = {z: sets_that_make_an_instrument(study, z) for z in study.covariates}
        for z, sets in working.items():
            above = set().union(*(nx.ancestors(study.graph, name) for name in {z} | study.y | study.selected))
            assert (
                set(found[z]) in sets
                if z in found
                else not any(given <= above - nx.ancestors(study.graph, *study.x) for given in sets)
            )
        assert found.keys() <= working.keys() and bool(found) == any(working.values())
        conditional += any(found.values())
    assert conditional > 10
