import struct
import tracemalloc

import numpy as np
import pytest

from sepset.repository.decoding import decode_model
from sepset_core.models import build_model


def with_tables(kind, parents):
    names = ["values", "\xadprobabilities\u0700", *(f"v{number}" for number in range(parents - 1))]
    ones = np.random.default_rng(parents).random(2**parents)
    table = np.stack([ones, 1 - ones], axis=1).ravel()
    document = {"kind": kind, "variables": [{"name": name, "states": ["0", "1"]} for name in names]}
    if kind == "markov_network":
        return document | {"factors": [{"variables": names, "values": table}] * 2}
    roots = [{"variable": name, "probabilities": [0.5, 0.5]} for name in names[:-1]]
    return document | {"tables": [*roots, {"variable": names[-1], "parents": names[:-1], "probabilities": table}]}


@pytest.mark.parametrize("parents", [2, 7, 14, 15])
@pytest.mark.parametrize("kind", ["bayesian_network", "markov_network"])
def test_a_model_comes_back_byte_for_byte(kind, parents):
    stored = build_model(with_tables(kind, parents)).canonical()
    assert decode_model([stored[:99], stored[99:]], len(stored)).canonical() == stored


def test_numbers_that_spell_the_start_of_a_table_stay_numbers():
    field = struct.unpack(">60001d", b"\xa6values\xdc" + b"\x01\xcb" * 4 * 60_000)
    stored = build_model({"kind": "ising", "lattice": {"shape": [len(field)]}, "field": list(field)}).canonical()
    assert decode_model([stored], len(stored)).canonical() == stored


def test_large_tables_take_little_more_than_their_bytes():
    stored = build_model(with_tables("bayesian_network", 18)).canonical()
    tracemalloc.start()
    decode_model([stored], len(stored))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * len(stored)
