import math

import pytest

from sepset_core.errors import InvalidRequest
from sepset_core.ising import SamplingOptions, SpinSystem, sample
from sepset_core.models import build_model
from tests.oracles.ising import lattice


@pytest.mark.parametrize(
    ("temperatures", "algorithm", "words"),
    [([], "auto", "temperatures"), ([0], "auto", "temperatures"), ([math.nan], "auto", "from"), ([1], "wolf", "wolff")],
)
def test_the_core_refuses_bad_options_itself(temperatures, algorithm, words):
    with pytest.raises(InvalidRequest, match=words):
        sample(SpinSystem(build_model(lattice(4, 4))), SamplingOptions(temperatures, 1, algorithm))
