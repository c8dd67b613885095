"""The largest models that are accepted. Plates and lattices count as unrolled."""

from sepset_core.allowance import reserve
from sepset_core.errors import TooLarge

MAX_VARIABLES = 5_000_000
MAX_EDGES = 20_000_000
MAX_TABLE_ENTRIES = 100_000_000
MAX_STATES = 20_000_000
MAX_NAME_LENGTH = 1_000
MAX_DESCRIPTION_LENGTH = 100_000
# Plates and bidirected edges make names, so a short document could ask for gigabytes of them.
MAX_MADE_CHARACTERS = 200_000_000
# A lattice is a description, so it may be far larger as long as nothing asks for its sites one by one.
MAX_LATTICE_SITES = 2**36

_BYTES_EACH = {MAX_VARIABLES: 250, MAX_EDGES: 32, MAX_TABLE_ENTRIES: 16, MAX_MADE_CHARACTERS: 1}


def check_size(count: float, limit: int, what: str) -> None:
    """Call this before making `count` of something: it refuses too many, and reserves the memory for the rest."""
    check_limit(count, limit, what)
    reserve(count * _BYTES_EACH.get(limit, 0))


def check_limit(count: float, limit: int, what: str) -> None:
    if count > limit:
        amount = f"{count:,.0f}" if count < 10**18 else "more than 10^18"
        raise TooLarge(f"The model has {amount} {what}; the limit is {limit:,}.", limit=limit)
