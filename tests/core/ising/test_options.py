import math

import pytest

from sepset_core.errors import InvalidRequest
from sepset_core.ising import SamplingOptions, SpinSystem, sample
from sepset_core.models import build_model
from tests.oracles.ising import lattice


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"temperatures": []}, "temperatures"),
        ({"temperatures": [0]}, "temperatures"),
        ({"temperatures": [math.nan]}, "temperatures"),
        ({"algorithm": "wolf"}, "wolff"),
        ({"start": "cold"}, "ordered"),
        ({"measure": {"heat"}}, "overlap"),
        ({"sweeps": -5}, "at least 1"),
        ({"chains": 0}, "at least 1"),
    ],
)
def test_the_core_refuses_bad_options_itself(options, words):
    system = SpinSystem(build_model(lattice(4, 4)))
    with pytest.raises(InvalidRequest, match=words):
        sample(system, SamplingOptions(**{"temperatures": [1], "seed": 1} | options))
