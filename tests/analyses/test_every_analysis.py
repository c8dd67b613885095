"""What holds for every analysis, tried on its own examples."""

import copy
import random

import orjson
import pytest

from sepset.analyses import catalog
from sepset.analyses.data.example_data import example_dataset
from sepset.analyses.definition import Limits
from sepset.encoding import to_json
from sepset_core.errors import SepsetError
from tests.asking import Asked

ROUNDS = 150
ODD_VALUES = [
    None,
    True,
    0,
    1,
    -1,
    2,
    3,
    0.5,
    1e-310,
    1e308,
    2**31,
    2**63,
    "",
    "x",
    "\0",
    [],
    {},
    [[]],
    [""],
    [0],
    {"": ""},
]


def places(value):
    for key in value if isinstance(value, dict) else range(min(len(value), 4)):
        yield value, key
        if isinstance(value[key], (dict, list)):
            yield from places(value[key])


def damaged(example, fields, rng):
    """Replace, drop or repeat one value anywhere, or add a field that the example leaves out."""
    request = orjson.loads(to_json(example))
    found = list(places(request))
    holder, key = rng.choice(found) if rng.random() < 0.6 else (request, rng.choice(fields))
    other, other_key = rng.choice(found)
    if (choice := rng.random()) < 0.15 and isinstance(holder, list):
        del holder[key]
    else:
        holder[key] = copy.deepcopy(other[other_key] if choice < 0.4 else rng.choice(ODD_VALUES))
    return request


@pytest.mark.parametrize("name", catalog())
def test_a_damaged_request_gets_a_result_in_its_schema_or_a_named_error(name):
    definition, rng, stored = catalog()[name], random.Random(name), {"example": example_dataset()}
    refusals = 0
    for _ in range(ROUNDS):
        request = damaged(rng.choice(definition.examples), list(definition.request_schema().fields), rng)
        try:
            Asked(name, request, Limits(1 << 30, seconds=2), stored)
        except SepsetError:
            refusals += 1
        except Exception as error:
            error.add_note(str(request)[:1500])
            raise
    assert 0 < refusals < ROUNDS
