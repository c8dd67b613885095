"""Telling whether two answers are the same but for rounding, from at most 544 bytes of each.

Hashing rounded numbers would not do: some number always lies beside a boundary. A sketch is instead the SHA-256 of an
answer's JSON without its floats, followed by up to 64 randomly weighted sums of those. The sums are linear, so rounding
errors move them a little, and a change in any one number moves one of them by at least as much.
"""

import hashlib
import re
from array import array
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE = 1e-9, 1e-12
SUMS = 64

_HASH_BYTES = 32
_FLOAT = np.dtype("<f8")
_TEXT_OR_NUMBER = re.compile(rb'"(?:[^"\\]++|\\.)*+"|(-?\d++[.e][\de+-]++)|\d++')


def sketch_of(answer: bytes) -> bytes:
    """Sketch an answer's JSON, in time linear in its length."""
    rest, floats, end = hashlib.sha256(), array("d"), 0
    for match in _TEXT_OR_NUMBER.finditer(answer):
        if match[1]:
            rest.update(answer[end : match.start()] + b"#")
            floats.append(float(match[1]))
            end = match.end()
    rest.update(answer[end:])
    # asinh is linear near zero and logarithmic far from it, so one tolerance is absolute here and relative there.
    scaled = np.arcsinh(np.clip(floats, -1e300, 1e300) * (RELATIVE_TOLERANCE / ABSOLUTE_TOLERANCE))
    return rest.digest() + _folded(scaled)


def joined(labels: bytes, sketches: Sequence[bytes]) -> bytes:
    """Sketch several answers together. `labels` must match exactly."""
    rest = hashlib.sha256(labels + b"".join(sketch[:_HASH_BYTES] for sketch in sketches))
    return rest.digest() + _folded(_sums(sketches))


def are_alike(first: bytes, second: bytes) -> bool:
    if first[:_HASH_BYTES] != second[:_HASH_BYTES]:
        return False
    return bool(np.all(np.abs(_sums([first]) - _sums([second])) <= RELATIVE_TOLERANCE))


def _sums(sketches: Iterable[bytes]) -> NDArray[np.float64]:
    return np.frombuffer(b"".join(sketch[_HASH_BYTES:] for sketch in sketches), _FLOAT)


def _folded(numbers: NDArray[np.float64]) -> bytes:
    if len(numbers) > SUMS:
        # numpy never changes this generator's stream, so sketches compare across its versions.
        draws = np.random.RandomState(0).uniform(-1, 1, len(numbers))
        weighted = numbers * (draws + np.sign(draws))
        numbers = np.array([weighted[start::SUMS].sum() for start in range(SUMS)])
    return numbers.astype(_FLOAT).tobytes()
