"""What an upload may say about its file, and how large it may be."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sepset_core.errors import TooLarge

MAX_ROWS = 100_000_000
MAX_COLUMNS = 20_000
MAX_PACKED_BYTES = 4 << 30
MAX_TEXT_BYTES = 16 << 30


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left out is inferred from the file.

    `types` maps a column's name, or "*" for all the others, to "discrete", "continuous" or "ignore". `missing` lists
    the texts that stand for no value, besides an empty cell. `header_line` counts from 1.
    """

    types: Mapping[str, str] = field(default_factory=dict)
    missing: Sequence[str] | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header_line: int | None = None


def check_dataset_size(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise TooLarge(f"The dataset has more than {limit:,} {what}, which is the limit; upload less.", limit=limit)
