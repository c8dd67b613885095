"""The exact ensemble of a small Ising model."""

from collections.abc import Sequence

from marshmallow import Schema, fields

from sepset.analyses.definition import Estimate, Json, Run, Stored
from sepset.analyses.fields import ModelResult, described
from sepset.analyses.ising.shared import OBSERVABLES, THREE_SPINS, IsingAnalysis, IsingRequest, SpinValues, Temperatures
from sepset_core.errors import TooLarge

MAX_SPINS = 32
MAX_SPINS_LISTED = 10
MAX_SPINS_WITH_CLAMPED = 10_000
_SPINS_IN_A_PART = 29
_MOST_SPINS_UNMIRRORED = 14


class IsingExactRequest(IsingRequest):
    temperatures = Temperatures()


class IsingExactPointSchema(Schema):
    """The observables at one temperature, per spin."""

    class Meta:
        include = {  # noqa: RUF012
            name: fields.Float(allow_none=name == "binder", **described(text)) for name, text in OBSERVABLES.items()
        }

    temperature = fields.Float(**described("T."))
    log_partition = fields.Float(**described("ln Z, of the configurations that agree with the evidence."))


class IsingLevelSchema(Schema):
    """The configurations of one energy, or of one bin."""

    energy = fields.Float(**described("The total energy, or the middle of the bin."))
    count = fields.Integer(**described("How many configurations there are."))


class IsingConfigurationSchema(Schema):
    """One state of all the spins."""

    spins = SpinValues()
    energy = fields.Float(**described("The total energy."))
    probabilities = fields.List(fields.Float(), **described("One for each temperature."))


class IsingExactResult(ModelResult):
    points = fields.List(fields.Nested(IsingExactPointSchema), **described("One for each temperature, in order."))
    ground_energy = fields.Float(**described("The lowest total energy."))
    ground_state_count = fields.Integer(**described("How many configurations have it."))
    ground_states = fields.List(SpinValues(), **described("The first 100 of them."))
    density_of_states = fields.List(fields.Nested(IsingLevelSchema), **described("By rising energy; none is empty."))
    bin_width = fields.Float(allow_none=True, **described("Null if the energies lie on a grid, and need no bins."))
    configurations = fields.List(
        fields.Nested(IsingConfigurationSchema),
        metadata={"description": f"All of them, if the model has at most {MAX_SPINS_LISTED} spins."},
    )


class IsingExact(IsingAnalysis):
    """The whole ensemble of up to 32 spins: ln Z, the observables, the density of states and the ground states."""

    name = "ising-exact"
    request_schema, result_schema = IsingExactRequest, IsingExactResult
    examples = ({"model": THREE_SPINS, "temperatures": [1.0, 2.0]},)

    def estimate(self) -> Estimate:
        from sepset_core.ising.exact.census import scale_of

        system, points = self.system, len(self.temperatures)
        for count, limit, what in (
            (system.free_count, MAX_SPINS, "spins that are not clamped"),
            (system.size, MAX_SPINS_WITH_CLAMPED, "spins in all"),
        ):
            if count > limit:
                raise TooLarge(
                    f"The model has {count:,} {what}; the limit is {limit:,}. Use ising-sample for the observables, "
                    "ising-ground-state for the lowest energy, or marginals for ln Z.",
                    limit=limit,
                )
        on_grid = scale_of(system.terms).on_grid
        listing = 2**system.size * (1e-5 + 5e-8 * points) if system.size <= MAX_SPINS_LISTED else 1e-5 * system.size
        visits = 2**system.free_count * (2e-9 if on_grid else 5e-9) / (1 + self._is_mirrored)
        return Estimate(1e-3 + visits + listing + points * (5e-5 if on_grid else 2e-4 * self._shares), 64 << 20)

    def split(self, run: Run) -> Sequence[Stored]:
        return list(range(self._shares // (1 + self._is_mirrored)))

    def compute(self, part: Stored, run: Run) -> Stored:
        from sepset_core.ising.exact.census import take_census

        return list(take_census(self.system.terms, part, self._shares, run.report))

    def merge(self, results: Sequence[Stored], run: Run) -> Json:
        from sepset_core.ising.exact.census import Census
        from sepset_core.ising.exact.ensemble import Ensemble

        censuses = [Census(*result) for result in results]
        censuses += [census.mirrored() for census in reversed(censuses) if self._is_mirrored]
        ensemble, points = Ensemble(self.system, censuses), []
        for temperature in self.temperatures:
            points.append(ensemble.point(temperature))
            run.report(len(points) / len(self.temperatures))
        result = {"points": points} | ensemble.ground() | ensemble.density_of_states()
        if self.system.size <= MAX_SPINS_LISTED:
            result["configurations"] = ensemble.configurations(self.temperatures)
        return result

    @property
    def _shares(self) -> int:
        return 1 << max(self._is_mirrored, self.system.free_count - _SPINS_IN_A_PART)

    @property
    def _is_mirrored(self) -> bool:
        """Whether to visit only the half in which the first spin is down."""
        return self.system.is_symmetric and self.system.free_count > _MOST_SPINS_UNMIRRORED
