import os
import platform
import subprocess
import sys

import numpy as np
import pytest
from numba.core.codegen import get_host_cpu_features

from sepset_core.kernels.simd import WORDS
from sepset_core.kernels.streams import fill_logistic, random_words, refill

CHAIN = """
import hashlib
import numpy as np
from sepset_core.ising import SpinSystem
from sepset_core.ising.samplers.multispin import MultispinChain, sweep_together
from sepset_core.kernels.fingerprints import fingerprint
from sepset_core.models import build_model

digest = hashlib.sha256()
for lattice, coupling in (
    ({"shape": [301, 203]}, 1),
    ({"shape": [33, 40, 29], "boundary": "open"}, [1, -0.5, 1]),
    ({"shape": [91, 90], "type": "kagome"}, {"random": "bimodal", "seed": 1}),
):
    model = build_model({"kind": "ising", "lattice": lattice, "coupling": coupling, "field": 0.1})
    chain = MultispinChain(SpinSystem(model), [2.3], "metropolis")
    chain.start(False, np.random.default_rng(1))
    digest.update(chain.advance(50).tobytes() + chain.spins(0).tobytes())
print(digest.hexdigest(), fingerprint(sweep_together, sweep_together.signatures[0]))
"""


def numpys_words(state, count):
    generator = np.random.SFC64()
    generator.state = generator.state | {"state": {"state": state}}
    return generator.random_raw(count)


def test_a_stream_is_numpys_sfc64():
    state, numbers = random_words(np.random.default_rng(1), 4), np.empty(100)
    uniforms = ((numpys_words(state.copy(), 100) >> 12) + 0.5) / 2**52
    fill_logistic(state, numbers[:40])
    fill_logistic(state, numbers[40:])
    assert numbers == pytest.approx(np.log(1 / uniforms - 1), rel=1e-12)


def test_each_word_of_a_vector_stream_is_one_too():
    state, pool = random_words(np.random.default_rng(1), 4, WORDS), np.empty(100 * WORDS, np.uint64)
    expected = [numpys_words(np.array([*state[:3, word], state[3, 0]]), 100) for word in range(WORDS)]
    refill(state, pool[: 40 * WORDS])
    refill(state, pool[40 * WORDS :])
    assert np.array_equal(pool.reshape(-1, WORDS).T, expected)


def test_a_seeds_chain_is_the_same_whatever_the_processor():
    """Its own instructions, against AVX2 if it has AVX-512, or else against the baseline of its family."""
    targets = [{}, {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}]
    if platform.machine() == "x86_64" and "+avx512f" in get_host_cpu_features():
        targets[1] = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2"}
    runs = [
        subprocess.run(
            [sys.executable, "-c", CHAIN], env=os.environ | target, capture_output=True, text=True, check=True
        )
        for target in targets
    ]
    (chain, code), (other_chain, other_code) = (run.stdout.split() for run in runs)
    assert chain == other_chain and code != other_code
