"""A lattice's random couplings and fields, which a seed draws."""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtri

from sepset_core.arrays import Floats
from sepset_core.errors import InvalidModel
from sepset_core.models.checks import a_choice, a_number, a_whole_number, an_object

_DILUTION, _FIELD = 1, 2
"""These end the seeds of the streams other than the couplings' own."""


class Disorder(NamedTuple):
    """Independent terms: ±`scale` if `random` is "bimodal", or "gaussian" with that standard deviation.

    `negative` is the chance that a bimodal term is negative, and `dilution` the chance that any term is zero instead.
    """

    random: str
    seed: int
    scale: float = 1.0
    negative: float = 0.5
    dilution: float = 0.0

    @property
    def mean_sign(self) -> float:
        """Of the terms that are not zero."""
        return 1 - 2 * self.negative

    def document(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value != self._field_defaults.get(name)}

    def couplings(self, bond: int, cells: int, draw: int) -> Floats:
        """Return J of each copy of one of the unit cell's bonds. Draw 0 is the model's own."""
        values = self._values(self._uniforms([bond], cells, draw))
        if self.dilution:
            values[self._uniforms([bond, _DILUTION], cells, draw) < self.dilution] = 0
        return values

    def fields(self, sites: int, draw: int) -> Floats:
        return self._values(self._uniforms([0, _FIELD], sites, draw))

    def _values(self, uniforms: Floats) -> Floats:
        if self.random == "bimodal":
            return np.where(uniforms < self.negative, -self.scale, self.scale)
        return np.asarray(self.scale * ndtri(uniforms))

    def _uniforms(self, stream: list[int], count: int, draw: int) -> Floats:
        # A stored glass must stay the same glass: numpy fixes PCG64's raw words for good, but not its distributions.
        seeds = np.random.SeedSequence([self.seed, *stream], spawn_key=[draw] if draw else [])
        return np.asarray(((np.random.PCG64(seeds).random_raw(count) >> 12) + 0.5) / 2**52)


def read_disorder(value: Any, name: str, options: list[str]) -> Disorder:
    """Read the document's random `coupling` or `field`, which may set these `options`."""
    an_object(value, f"'{name}'", ["random", "seed"], options)
    given = {option: a_number(value[option], f"The {name}'s '{option}'") for option in options if option in value}
    disorder = Disorder(
        a_choice(value["random"], f"The {name}'s 'random'", ["bimodal", "gaussian"]),
        a_whole_number(value["seed"], f"The {name}'s 'seed'", 0),
        **given,
    )
    for option in ("negative", "dilution"):
        if not 0 <= given.get(option, 0) <= 1:
            raise InvalidModel(f"The {name}'s '{option}' is {given[option]:g}; it is a chance, from 0 to 1.")
    if "negative" in given and disorder.random != "bimodal":
        raise InvalidModel(f"Only a bimodal {name} takes 'negative'; a Gaussian one is negative half of the time.")
    if disorder.scale <= 0 or disorder.scale > 1e300:
        raise InvalidModel(f"The {name}'s 'scale' is {disorder.scale:g}; it must be above zero, and at most 1e300.")
    return disorder
