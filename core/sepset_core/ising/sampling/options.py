"""What is asked of the sampler."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sepset_core.errors import InvalidRequest, TooLarge, listed, shown
from sepset_core.ising.sampling.algorithms import ALGORITHMS, most_spins
from sepset_core.ising.system import SpinSystem

DEFAULT_SWEEPS = 10_000
MAX_CHAINS_IN_ALL = 10_000
STARTS = ("ordered", "random")
MEASURABLE = ("correlation", "overlap", "spin_means")
KEEPABLE = ("series", "configurations", "image")


@dataclass(frozen=True)
class SamplingOptions:
    """None leaves a choice to the plan. With a `target_error`, `sweeps` is the most that a chain may take."""

    temperatures: Sequence[float]
    seed: int
    algorithm: str = "auto"
    sweeps: int | None = None
    burn_in: int | None = None
    start: str | None = None
    chains: int = 1
    target_error: Mapping[str, float] = field(default_factory=dict)  # by observable
    measure: frozenset[str] = frozenset()
    keep: frozenset[str] = frozenset()
    snapshots: int = 1

    def __post_init__(self) -> None:
        for name, least in (("sweeps", 1), ("burn_in", 0), ("chains", 1), ("snapshots", 1)):
            if (count := getattr(self, name)) is not None and count < least:
                raise InvalidRequest(f"`{name}` is {count}; it must be at least {least}.")
        for name, chosen, choices in (
            ("algorithm", {self.algorithm}, ("auto", *ALGORITHMS)),
            ("start", {self.start} - {None}, STARTS),
            ("measure", self.measure, MEASURABLE),
            ("keep", self.keep, KEEPABLE),
        ):
            if unknown := [each for each in chosen if each not in choices]:
                raise InvalidRequest(f"`{name}` cannot be {shown(unknown[0])}; choose from {listed(choices)}.")

    @property
    def replicas(self) -> int:
        """How many run at each temperature of a chain. The overlap is between two."""
        return 2 if "overlap" in self.measure else 1

    def check(self, system: SpinSystem) -> None:
        """Refuse options that do not suit `system`, or that pass a limit."""
        system.check_temperatures(self.temperatures)
        if (count := self.chains * len(self.temperatures)) > MAX_CHAINS_IN_ALL:
            detail = f"The request has {count:,} chains over all its temperatures; the limit is {MAX_CHAINS_IN_ALL:,}."
            raise TooLarge(detail, limit=MAX_CHAINS_IN_ALL)
        if not system.free_count:
            raise InvalidRequest(
                "`evidence` clamps every spin, which leaves nothing to sample; use the exact ensemble."
            )
        for name in ("correlation", "image"):
            if name in self.measure | self.keep and not system.sides:
                raise InvalidRequest(f"`{name}` needs a lattice of more than one site; on a graph, try `spin_means`.")
        if "staggered_magnetization" in self.target_error and not system.distribution.lattice:
            raise InvalidRequest("`target_error` names staggered_magnetization, which only a lattice has.")
        if self.snapshots > 1 and (self.target_error or self.snapshots > (self.sweeps or DEFAULT_SWEEPS)):
            raise InvalidRequest(
                f"`snapshots` is {self.snapshots:,}; it needs at least that many `sweeps`, and no `target_error`."
            )
        if system.size > (most := most_spins(system, self.algorithm.replace("auto", "metropolis"))):
            raise TooLarge(
                f"The model has {system.size:,} spins; the limit for this request is {most:,}. Larger lattices need "
                "`metropolis` or `heat-bath`, one field, no evidence, and couplings of one size along each axis.",
                limit=most,
            )
