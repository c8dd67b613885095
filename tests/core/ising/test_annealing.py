import itertools
from types import SimpleNamespace

import pytest
from pytest import approx

from sepset_core.ising import SpinSystem, find_ground_state
from sepset_core.ising.ground_state import annealing
from sepset_core.models import build_model
from sepset_core.progress import Progress
from tests.asking import through_storage
from tests.oracles.ising import energies, glass


class Enough(Exception):
    pass


class StoppedOnce(Progress):
    def __init__(self):
        self.saves = []

    def checkpoint(self):
        return self.saves[-1] if self.saves else None

    def report(self, done, state=None):
        if state and len(self.saves) < 20:
            self.saves.append(through_storage(state()))
            if len(self.saves) == 20:
                raise Enough


@pytest.mark.parametrize("field", [0, 0.3])
def test_a_resumed_search_finds_the_proven_ground_state(field, monkeypatch):
    monkeypatch.setattr(annealing, "time", SimpleNamespace(monotonic=itertools.count().__next__))
    document, progress = glass(14, 14, gaussian=True, boundary="open", field=field), StoppedOnce()
    system = SpinSystem(build_model(document))
    with pytest.raises(Enough):
        annealing.AnnealingSearch(system.hamiltonian, 1500, 1, progress).run()
    spins = annealing.AnnealingSearch(system.hamiltonian, 1500, 1, progress).run()
    proven = find_ground_state(system, seconds=100, seed=1)
    assert proven.proven and energies(document, spins)[0] == approx(proven.energy)
