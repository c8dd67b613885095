import numpy as np
import pytest

from sepset_core.datasets import Column, Dataset, TextColumn
from sepset_core.datasets.matching import MISSING, UNKNOWN, match_columns
from sepset_core.errors import InvalidRequest, UnknownState, UnknownVariable
from sepset_core.variables import Variables


def variables(**states):
    return Variables(list(states), [tuple(own.split()) for own in states.values()], {})


def words(name, levels="no yes"):
    return Column(name, np.arange(3, dtype=np.uint8), tuple(levels.split()))


def test_every_mismatch_is_reported_at_once_with_its_likely_match():
    model = variables(rain="no yes", sprinkler="no yes", wet="no yes", cloudy="no yes", zzz="")
    data = Dataset([words("rian"), words("sprinklr"), words("wet", "dry yes"), words("cloudy", "a b"), words("id")])
    with pytest.raises(UnknownVariable, match=r"'rain' \(is it 'rian'\?\), 'sprinkler'.*holds 'dry'") as raised:
        match_columns(model, data).columns(range(5))
    assert raised.value.figures == {
        "variable": "rain",
        "unmatched_variables": {"rain": "rian", "sprinkler": "sprinklr", "zzz": None},
        "unmatched_columns": ["rian", "sprinklr", "id"],
        "unknown_values": {"wet": ["dry"], "cloudy": ["a", "b"]},
    }
    with pytest.raises(UnknownState):
        match_columns(model, data).columns([2])
    assert match_columns(model, data).places([3, 2]) == [3, 2]
    assert match_columns(model, data, {"rain": "rian"}).unmatched_columns(["id"]) == {"sprinklr": "sprinkler"}


def test_an_exact_name_wins_a_column_and_equal_claims_are_refused():
    assert list(match_columns(variables(A="", a=""), Dataset([words("a")])).matches) == [1]
    with pytest.raises(InvalidRequest, match="Both"):
        match_columns(variables(Ab="", aB=""), Dataset([words("ab")]))
    with pytest.raises(InvalidRequest, match="Both"):
        match_columns(variables(a="", b=""), Dataset([words("a")]), {"b": "a"})


def test_a_column_of_numbers_holds_the_states_that_spell_them():
    data = Dataset([Column("s", np.array([1, -1, np.nan, 0.5, 7, -3]))])
    match = match_columns(variables(s="+1 none -1"), data).matches[0]
    assert match.states().tolist() == [0, 2, MISSING, UNKNOWN, UNKNOWN, UNKNOWN]
    assert match.unknown_values == ["-3", "0.5", "7"]


def test_a_column_that_was_kept_as_text_still_holds_its_variable():
    data = Dataset([TextColumn.of("fault", ["c", "", "a"]), TextColumn.of("id", "xyz"), words("wet")])
    matching = match_columns(variables(fault="a b c"), data)
    assert matching.matches[0].states().tolist() == [2, MISSING, 0]
    assert list(matching.unmatched_columns()) == ["id", "wet"]
