import itertools

import pytest

from sepset_core.graphs import Dag
from sepset_core.independence.enumeration import Universe, count_independences, independences
from sepset_core.independence.enumeration.minimal import MinimalListing
from sepset_core.independence.enumeration.subsets import SubsetListing
from tests.oracles.enumeration import every_statement
from tests.oracles.graphs import Case


@pytest.mark.parametrize("seed", range(6))
def test_the_list_and_its_count_against_brute_force(seed):
    case = Case(seed)
    found = [(x, y, sorted(set(given) - case.selected)) for x, y, given in independences(case.model.graph)]
    assert sorted(found) == every_statement(case, case.observed)
    assert count_independences(case.model.graph) == len(found)


@pytest.mark.parametrize("seed", range(6))
def test_both_ways_to_bounded_minimal_statements_agree(seed):
    universe = Universe(Case(seed, size=30).model.graph, max_given=3)
    searched, scanned = (
        sorted(listing.statements(listing.tally(0, listing.units), 0))
        for listing in (MinimalListing(universe), SubsetListing(universe, minimal=True))
    )
    assert searched == scanned


def test_two_readers_of_one_listing_may_take_turns():
    listing = SubsetListing(Universe(Dag.from_edges(itertools.pairwise("abcdefg"))))
    tally = listing.tally(0, listing.units)
    whole = list(listing.statements(tally, 0))
    turns = zip(listing.statements(tally, 0), listing.statements(tally, 50), strict=False)
    assert list(turns) == list(zip(whole, whole[50:], strict=False))
