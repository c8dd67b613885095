import numpy as np
import pytest

from sepset.encoding import to_json
from sepset.jobs.sketches import are_alike, joined, sketch_of


def alike(first, second):
    sketches = sketch_of(to_json(first)), sketch_of(to_json(second))
    together = [joined(b"", [sketch_of(b"[0.5]"), sketch, sketch]) for sketch in sketches]
    assert are_alike(*sketches) == are_alike(*together)
    return are_alike(*sketches)


@pytest.mark.parametrize("size", [1, 64, 65, 20_000])
def test_rounding_is_no_change_and_any_one_number_is(size):
    rng = np.random.default_rng(size)
    numbers = rng.normal(size=size) * 10.0 ** rng.integers(-2, 30, size)
    assert alike(numbers, numbers * (1 + rng.uniform(-1e-13, 1e-13, size)))
    for index in rng.integers(size, size=3):
        changed = numbers.copy()
        changed[index] += 1e-7 * max(abs(changed[index]), 1e-3)
        assert not alike(numbers, changed)


def test_numbers_that_swap_places_are_a_change():
    numbers = np.random.default_rng(0).random(1000)
    swapped = numbers.copy()
    swapped[[3, 67]] = numbers[[67, 3]]
    assert not alike(numbers, swapped)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ([0.0, 1.0], [-3e-17, 0.9999999999999999], True),
        ([0.1234567895], [0.12345678949999999], True),  # these round apart at nine digits
        ([1.7e308], [1.7e308], True),
        ([10**15], [10**15 + 1], False),
        (['a \\" 0.1'], ['a \\" 0.10000000000000002'], False),
        ({"a": 0.5}, {"b": 0.5}, False),
        ([0.5], [None], False),
        ([True], [True], True),
    ],
)
def test_all_but_floats_is_compared_exactly(first, second, expected):
    assert alike(first, second) is expected
