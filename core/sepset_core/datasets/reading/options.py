"""What an upload may say about its file, and how large it may be."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sepset_core.errors import TooLarge

MAX_ROWS = 100_000_000
MAX_COLUMNS = 20_000
MAX_PACKED_BYTES = 4 << 30
MAX_TEXT_BYTES = 16 << 30
MAX_CASES = 10**15
ALIGNED = "spaces"
"""The separator of columns that are lined up with any number of spaces and tabs."""


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left out is inferred from the file.

    `types` maps a column's name, or "*" for all the others, to "discrete", "continuous", "text" or "ignore". `missing`
    lists the texts that stand for no value, besides an empty cell. `spellings` is "merge" or "keep", for levels that
    differ only as `Yes` and `yes` do. `weight` names the column of weights, and is "" if there is none.

    `separator` is one character, or `ALIGNED`. `quotes` is "double" or "none". `header_line` counts from 1, and is 0 if
    there is no header. `names` replace the header's, and `skip_rows` counts the rows below it that are no cases.
    """

    types: Mapping[str, str] = field(default_factory=dict)
    missing: Sequence[str] | None = None
    spellings: str | None = None
    weight: str | None = None
    separator: str | None = None
    quotes: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header_line: int | None = None
    names: Sequence[str] | None = None
    skip_rows: int | None = None
    sheet: str | None = None


def check_dataset_size(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise TooLarge(f"The dataset has more than {limit:,} {what}, which is the limit; upload less.", limit=limit)
