import pytest

from sepset.problems import ContractBroken, Unavailable
from sepset.repository import aliases, changes, contracts, guard, versions
from sepset.repository.changes import Intent
from sepset.repository.collections import MODELS
from sepset.repository.pushes import push
from sepset.repository.tokens import ADMIN
from sepset_core.models import build_model
from tests.serving import Problem
from tests.sketches import arrows

CHAIN, SHORTCUT = arrows("A>B B>C"), arrows("A>B B>C A>C")
SCREENS = {"independent": ["A _||_ C | B"]}
BY_ADMIN = Intent(ADMIN)


def refused(api, *call, **options):
    with pytest.raises(Problem) as refusal:
        api.call(*call, **options)
    return refusal.value


def guarded(api, **contract):
    path = f"/v1/models/{api.push(CHAIN)}"
    api.call("PUT", f"{path}/aliases/prod", {"version": 1})
    api.call("PUT", f"{path}/contracts/billing", SCREENS | contract)
    return path


def test_a_breaking_push_is_refused_with_the_owner_the_clause_and_the_path(api):
    path = guarded(api)
    refusal = refused(api, "POST", f"{path}/versions", SHORTCUT)
    assert (refusal.status, refusal.code, refusal.body["owners"]) == (409, "contract_broken", ["billing"])
    assert all(part in refusal.detail for part in ("billing", "A _||_ C | B", "A → C"))
    assert refusal.body["violations"][0]["path"] == [{"variable": "A"}, {"variable": "C"}]
    assert refused(api, "POST", f"{path}/versions", arrows("A>B")).body["violations"][0]["error"] == "unknown_variable"
    assert api.call("POST", f"{path}/versions", arrows("C>B B>A"))["version"] == 2


def test_a_guarded_alias_cannot_be_moved_badly_or_taken_away(api):
    path = guarded(api, guards="prod")
    api.call("POST", f"{path}/versions", SHORTCUT)
    api.call("PUT", f"{path}/aliases/staging", {"version": 2})
    for call in (("PUT", f"{path}/aliases/prod", {"version": 2}), ("DELETE", f"{path}/aliases/prod"), ("DELETE", path)):
        assert refused(api, *call).code == "contract_broken"
    assert api.get(path)["aliases"] == {"prod": 1, "staging": 2}
    api.call("DELETE", f"{path}/aliases/prod", params={"force": True, "message": "retired"})
    assert not api.get(f"{path}/contracts/billing")["passed"]


def test_an_admin_may_force_a_change_and_the_trail_shows_it(api):
    path = guarded(api)
    assert refused(api.acting_as("writer"), "POST", f"{path}/versions?force=true", SHORTCUT).status == 403
    name = api.call("POST", f"{path}/versions?force=true&message=outage", SHORTCUT)["name"]
    (event,) = api.get("/v1/audit", name=name, forced=True)["items"]
    assert event["forced"] == [{"owner": "billing", "clause": "independent: A _||_ C | B"}]
    assert event["details"]["message"] == "outage" and not api.get(f"{path}/contracts/billing")["passed"]
    assert api.http.post(f"{path}/versions", json=SHORTCUT).status_code == 200
    assert refused(api, "POST", f"{path}/versions", arrows("A>B B>C A>C D")).code == "contract_broken"


def test_only_its_owner_or_an_admin_changes_a_contract(api):
    path = guarded(api)
    other, owner = api.acting_as("writer"), api.acting_as("writer", "billing")
    assert {refused(other, method, f"{path}/contracts/billing", SCREENS).status for method in ("PUT", "DELETE")} == {
        403
    }
    amended = owner.call("PUT", f"{path}/contracts/billing", {"dependent": ["A _||_ C"], "description": "why"})
    assert other.get(f"{path}/contracts")["items"] == [amended]
    assert refused(owner, "PUT", f"{path}/contracts/billing", SCREENS, headers={"If-None-Match": "*"}).status == 412
    owner.call("DELETE", f"{path}/contracts/billing")
    assert refused(api, "GET", f"{path}/contracts/billing").status == 404


@pytest.mark.parametrize(
    ("contract", "code"),
    [
        ({"independent": ["A _||_ C"]}, "contract_broken"),
        ({"independent": ["A _||_ Z"]}, "contract_broken"),
        ({}, "invalid_request"),
        ([], "invalid_request"),
        ({"independant": ["A _||_ C | B"]}, "invalid_request"),
        (SCREENS | {"guards": "1"}, "invalid_request"),
        (SCREENS | {"guards": "\0"}, "invalid_request"),
        (SCREENS | {"guards": "nowhere"}, "not_found"),
        ({"independent": ["A _||_ C | B"] * 30_000}, "too_large"),
    ],
)
def test_a_bad_contract_is_not_registered(embedded_api, contract, code):
    path = f"/v1/models/{embedded_api.push(CHAIN)}/contracts"
    assert refused(embedded_api, "PUT", f"{path}/billing", contract).code == code
    assert embedded_api.get(path)["items"] == []


def test_a_costly_clause_is_refused_and_one_that_becomes_costly_is_broken(embedded_api):
    small, large = ({"kind": "ising", "lattice": {"shape": [side, side]}} for side in (3, 40))
    contract = {"posteriors": [{"variable": "s_0_0", "state": "+1", "min": 0.5, "max": 0.5}]}
    path = f"/v1/models/{embedded_api.push(large)}"
    assert refused(embedded_api, "PUT", f"{path}/contracts/lab", contract).code == "too_large"
    embedded_api.call("POST", f"{path}/versions", small)
    embedded_api.call("PUT", f"{path}/contracts/lab", contract)
    assert refused(embedded_api, "POST", f"{path}/versions", large).body["violations"][0]["error"] == "too_large"


def push_model(database, document):
    return push(database, MODELS, "m", build_model(document), BY_ADMIN)


RACES = {
    "latest": lambda database: push_model(database, arrows("A>B B>C A>C D")),
    "prod": lambda database: aliases.move(database, MODELS, "m", "prod", 1, BY_ADMIN),
}


@pytest.mark.parametrize("guards", RACES)
@pytest.mark.parametrize("contract_first", [False, True])
def test_of_a_contract_and_a_racing_change_the_second_fails(database, monkeypatch, guards, contract_first):
    push_model(database, SHORTCUT)
    push_model(database, CHAIN)
    aliases.move(database, MODELS, "m", "prod", 2, BY_ADMIN)
    steps = [lambda: contracts.register(database, "m", "billing", SCREENS | {"guards": guards}, BY_ADMIN)]
    steps.insert(contract_first, lambda: RACES[guards](database))
    changing = changes.changing

    def overtaken(*arguments):
        monkeypatch.undo()
        steps[0]()
        return changing(*arguments)

    monkeypatch.setattr(changes, "changing", overtaken)
    with pytest.raises(ContractBroken):
        steps[1]()
    assert bool(contracts.registered(database, "m")) == (versions.find(database, MODELS, "m", guards).version == 2)


def test_a_registration_that_is_always_overtaken_gives_up(database, monkeypatch):
    push_model(database, CHAIN)
    extras = iter(range(100))
    monkeypatch.setattr(guard.Budget, "spend", lambda *_: push_model(database, arrows(f"A>B B>C {next(extras)}")))
    with pytest.raises(Unavailable):
        contracts.register(database, "m", "billing", SCREENS, BY_ADMIN)


def test_the_history_of_a_statement_names_each_turn_and_the_edge_to_blame(api):
    name = api.push(arrows("A>B"))
    for edges in ("A>B B>C", "C>B B>A", "A>B C>B", "A>B C>B D", "A>B B>C", "A>B B>C A>C", "A>B B>C A>C D"):
        api.push(arrows(edges), name)
    pages = [api.get(f"/v1/models/{name}/statement-history", statement="A _||_ C | B", limit=2)]
    while pages[-1]["next"]:
        pages.append(api.get(pages[-1]["next"]))
    assert [(turn["version"], turn["holds"], turn.get("edge")) for page in pages for turn in page["items"]] == [
        (7, False, ["A", "C"]),
        (6, True, None),
        (4, False, ["A", "B"]),
        (2, True, None),
        (1, None, None),
    ]


def test_the_history_of_a_statement_on_a_lattice_too_large_to_list(embedded_api):
    lattice = {"kind": "ising", "lattice": {"shape": [4096, 4096]}}
    name = embedded_api.push(lattice | {"coupling": [1, 0]})
    embedded_api.push(lattice, name)
    turns = embedded_api.get(f"/v1/models/{name}/statement-history", statement="s_0_0 _||_ s_0_1")["items"]
    assert [(turn["holds"], turn.get("edge")) for turn in turns] == [(False, ["s_0_0", "s_0_1"]), (True, None)]


def test_planning_counts_towards_the_cost_of_posteriors(embedded_api):
    contract = {"posteriors": [{"variable": "rain", "state": "yes"}] * 1001}
    with pytest.raises(Problem, match="too costly"):
        embedded_api.call("PUT", "/v1/models/sprinkler/contracts/admin", contract)
