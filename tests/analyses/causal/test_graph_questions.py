import pytest

from sepset.analyses.causal import question
from sepset.analyses.causal.question import SMOKING
from sepset_core.causal import changes
from sepset_core.errors import InvalidRequest, UnknownVariable, UnsupportedModel
from tests.asking import Asked, ask
from tests.sketches import arrows, lines

XY = {"exposures": ["X"], "outcomes": ["Y"]}
CONFOUNDED = arrows("I>X A>X A>B B>Y P>Y X>M M>Y M>D")


def with_marks(model):
    marks = {"X": {"marks": ["exposure"]}, "Y": {"marks": ["outcome"]}}
    return model | {"variables": [entry | marks.get(entry["name"], {}) for entry in model["variables"]]}


@pytest.mark.parametrize(
    ("options", "sets"),
    [
        ({}, [["A"], ["B"]]),
        ({"costs": {"A": 3}}, [["B"]]),
        ({"mode": "optimal"}, [["B", "P"]]),
        ({"mode": "canonical"}, [["I", "A", "B", "P"]]),
        ({"required": ["P"], "allowed": ["B"]}, [["B", "P"]]),
        ({"effect": "direct"}, [["A", "M"], ["B", "M"]]),
        ({"required": ["M"]}, []),
    ],
)
def test_modes(options, sets):
    assert sorted(ask("adjustment", model=CONFOUNDED, **XY, **options)["sets"]) == sets


def test_a_listing_stops_at_its_limit():
    result = ask("adjustment", model=CONFOUNDED, **XY, limit=1)
    assert len(result["sets"]) == 1 and result["truncated"]


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        (["A"], "Apart from the causal paths, every path from X to Y is blocked at A (given)."),
        ([], "The biasing path X ← A → B → Y is open"),
        (["A", "D", "M"], "M is a mediator, on the causal path X → M → Y."),
        (["A", "D"], "D descends from the mediator M, by M → D."),
    ],
)
def test_a_verdict_has_its_reason(given, reason):
    result = ask("adjustment", model=CONFOUNDED, **XY, given=given)
    assert result["valid"] == (given == ["A"]) and reason in result["explanation"]
    assert len(result.keys() & {"path", "forbidden", "side"}) == 1


def test_no_set_has_its_reason():
    hidden = ask("adjustment", model=arrows("X>Y U>X U>Y", latent="U"), **XY)
    assert [step["variable"] for step in hidden["path"]] == ["X", "U", "Y"]
    selected = ask("adjustment", model=arrows("X>Y Y>S", selected="S"), **XY)
    assert selected["sets"] == [] and "The selected S descends from the outcome Y" in selected["explanation"]


def test_the_marks_are_the_default():
    assert ask("adjustment", model=SMOKING)["sets"] == [["age"]]
    assert ask("instruments", model=SMOKING)["instruments"] == [{"instrument": "tax", "given": []}]
    assert ask("identification", model=SMOKING)["through"] == ["age"]


@pytest.mark.parametrize(
    ("name", "request_", "error", "words"),
    [
        ("adjustment", {"model": CONFOUNDED}, InvalidRequest, "marks no variable as an exposure"),
        ("adjustment", {"model": lines("X-Y"), **XY}, UnsupportedModel, "directed"),
        ("adjustment", {"model": SMOKING, "outcomes": ["smoking"]}, InvalidRequest, "both"),
        ("adjustment", {"model": SMOKING, "exposures": []}, InvalidRequest, "at least one"),
        ("adjustment", {"model": SMOKING, "given": ["cancer"]}, InvalidRequest, "leave out 'cancer'"),
        ("adjustment", {"model": SMOKING, "given": ["aeg"]}, UnknownVariable, "age"),
        ("adjustment", {"model": SMOKING, "given": [], "mode": "optimal"}, InvalidRequest, "leave one out"),
        ("adjustment", {"model": arrows("X>Y U>X", latent="U"), **XY, "required": ["U"]}, InvalidRequest, "latent"),
        ("instruments", {"model": SMOKING, "exposures": ["tax", "age"]}, InvalidRequest, "one exposure"),
        ("identification", {"model": arrows("X>Y", latent="Y"), **XY}, InvalidRequest, "observed"),
    ],
)
def test_refusals(name, request_, error, words):
    with pytest.raises(error, match=words):
        ask(name, **request_)


def test_a_large_graph_is_priced_in_its_job(monkeypatch):
    monkeypatch.setattr(question, "_SLOW_TO_PRICE_SECONDS", 0)
    asked = Asked("adjustment", {"model": SMOKING})
    assert asked.estimate.needs_job and asked.result["sets"] == [["age"]]


def test_a_hedge_is_shown():
    result = ask("identification", model=arrows("X>Y") | {"bidirected": [["X", "Y"]]}, **XY)
    assert not result["identifiable"] and result["hedge"] == {"outer": ["X", "Y"], "inner": ["Y"], "roots": ["Y"]}


def test_a_separator_of_the_marked_effect_points_to_adjustment():
    assert "'adjustment'" in ask("separator", model=SMOKING, x=["cancer"], y=["smoking"])["warnings"][0]
    assert "warnings" not in ask("separator", model=SMOKING, x=["tax"], y=["cancer"])


@pytest.mark.parametrize(
    ("model", "detail"),
    [
        (arrows("Z>X Z>Y X>Y W>Y"), None),
        (arrows("Z>X Z>Y X>Y W>X W>Y"), "The biasing path X ← W → Y is open"),
        (arrows("X>Z Z>Y X>Y"), "Z is a mediator"),
        (arrows("Z>X Z>Y X>Y", latent="Z"), "latent"),
        (arrows("X>Y"), "no variable 'Z'"),
        (lines("Z-X Z-Y X-Y"), "directed"),
    ],
)
def test_a_contract_guards_a_set(model, detail):
    result = ask("check", model=model, contract={"adjustments": [{"exposure": "X", "outcome": "Y", "given": ["Z"]}]})
    assert result["passed"] if detail is None else detail in result["violations"][0]["detail"]


def test_diff_says_when_the_marked_effects_sets_change():
    old = with_marks(arrows("Z>X Z>Y X>Y"))
    changed = ask("diff", model=arrows("Z>X Z>Y X>Y W>X W>Y"), against=old)["adjustment"]
    assert (changed["changed"], changed["gained"], changed["lost"]) == (True, [["Z", "W"]], [["Z"]])
    assert ask("diff", model=arrows("Z>Y Z>X X>Y W>Y"), against=old)["adjustment"]["changed"] is False
    assert "adjustment" not in ask("diff", model=arrows("Z>X"), against=old)
    assert "adjustment" not in ask("diff", model=CONFOUNDED, against=CONFOUNDED)


def test_diff_invents_no_change_where_its_listings_stop(monkeypatch):
    monkeypatch.setattr(changes, "MAX_COMPARED_SETS", 1)
    result = ask("diff", model=with_marks(arrows("A>X A>B B>Y X>Y")), against=arrows("B>X A>B A>Y X>Y"))["adjustment"]
    assert result["truncated"] and result["changed"] is None
