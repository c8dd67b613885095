import pytest

from sepset.analyses.structure import independence
from sepset.encoding import to_json
from sepset_core import costs
from sepset_core.errors import InvalidRequest, UnknownVariable
from tests.asking import Asked, ask
from tests.oracles.graphs import document

COLLIDER = document("a>c b>c c>d")
STATEMENTS = ["a _||_ b", "a _||_ b | d", "a _||_ d | c"]


def verdicts(result):
    return [each["independent"] for each in result["results"]]


def test_proofs_come_unless_declined():
    proved = ask("independence", model=COLLIDER, statements=STATEMENTS)["results"]
    assert proved[0]["side"] == ["a"]
    assert proved[1]["path"][1] == {"variable": "c", "junction": "head-to-head", "opened_by": "d"}
    bare = ask("independence", model=COLLIDER, statements=STATEMENTS, explain=False)["results"]
    assert bare == [{"independent": True}, {"independent": False}, {"independent": True}]


@pytest.mark.parametrize(("count", "passed"), [(0, None), (1, True), (2, False)])
def test_it_passes_only_if_every_statement_holds(count, passed):
    assert (
        independence.Independence.passed(ask("independence", model=COLLIDER, statements=STATEMENTS[:count])) is passed
    )


def test_parts_do_not_change_the_result(monkeypatch):
    monkeypatch.setattr(costs, "PART_SECONDS", 1e-5)
    asked = Asked("independence", {"model": COLLIDER, "statements": STATEMENTS * 10, "explain": False})
    assert len(asked.parts) > 1 and verdicts(asked.result) == [True, False, True] * 10


def test_proofs_stop_before_the_result_is_too_large(monkeypatch):
    monkeypatch.setattr(independence, "MAX_RESULT_BYTES", 3000)
    result = ask("independence", model=COLLIDER, statements=STATEMENTS * 10)
    assert verdicts(result) == [True, False, True] * 10 and len(to_json(result["results"])) <= 3000
    assert "side" in result["results"][0] and result["results"][-1]["truncated"] and result["warnings"]


@pytest.mark.parametrize(
    "statement",
    [
        {"x": ["a"]},
        {"x": "a", "y": ["b"]},
        {"x": ["a"], "y": [1]},
        {"x": ["a"], "y": []},
        {"x": ["a"], "y": ["b"], "given": None},
        {"x": ["a"], "y": ["b"], "given": ["a"]},
        {"x": ["a"], "y": ["b"], "z": []},
        ["a", "b"],
    ],
)
def test_malformed_statements_are_refused(statement):
    with pytest.raises(InvalidRequest):
        ask("independence", model=COLLIDER, statements=[{"x": ["a"], "y": ["b"]}, statement])


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(UnknownVariable, match="Did you mean 'rain'"):
        ask("independence", model=document("rain>wet"), statements=["rian _||_ wet"])


def test_the_largest_lattice_answers_without_a_graph():
    model = {"kind": "ising", "lattice": {"shape": [65_536, 65_536], "boundary": "open"}}
    statements = [f"s_0_0 _||_ s_65535_65535 | {given}" for given in ("s_0_1, s_1_0", "s_0_1")]
    asked = Asked("independence", {"model": model, "statements": statements})
    shielded, joined = asked.result["results"]
    assert not asked.estimate.needs_job and shielded["side"] == ["s_0_0"] and shielded["blockers"] == ["s_0_1", "s_1_0"]
    assert joined["truncated"] and len(joined["path"]) == 10_000 and "131,071 variables" in joined["explanation"]
