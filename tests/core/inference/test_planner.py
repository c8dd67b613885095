from sepset_core.inference.evidence import query_for_states
from sepset_core.inference.planner import QUICK_SEARCH, Planner
from sepset_core.models import build_model
from tests.oracles.inference import glass


def test_a_cached_plan_serves_only_its_own_model_evidence_and_memory():
    kept = {}

    def plan(seed=0, state=0, table_bytes=2**30, cases=1):
        planner = Planner(
            build_model(glass(5, seed, 1)[0]), table_bytes, cache=lambda key, make: kept.setdefault(key, make())
        )
        return planner.plan(query_for_states({0: state}), QUICK_SEARCH, cases=cases)

    first = plan()
    assert plan() is first and plan(cases=3) is first
    assert all(other is not first for other in (plan(seed=1), plan(state=1), plan(table_bytes=2**29), plan(cases=4)))
