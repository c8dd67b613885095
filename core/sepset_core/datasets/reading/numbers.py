"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5, 1 234,5 or −1.2345e3."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sepset_core.arrays import Flags, Floats
from sepset_core.errors import InvalidRequest, shown

Texts = Any
"""An Arrow array of strings."""

_GROUP_MARKS = {".": "[,'’ \u00a0\u202f]", ",": "[.'’ \u00a0\u202f]"}


def are_numbers(texts: Texts, decimal: str) -> Flags:
    whole = rf"\d+|[1-9]\d{{0,2}}({_GROUP_MARKS[decimal]}\d{{3}})+"
    pattern = rf"^[-+−]?(({whole})([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?$"
    matches: Flags = pc.match_substring_regex(texts, pattern).fill_null(False).to_numpy(zero_copy_only=False)
    return matches


def parsed(texts: Texts, decimal: str) -> Floats:
    """Return the number that each text spells, or NaN where it spells no finite one."""
    numbers = _plain(texts, decimal)
    if numbers is None:
        texts = pc.utf8_trim_whitespace(texts)
        texts = pc.if_else(are_numbers(texts, decimal), texts, None)
        texts = pc.replace_substring_regex(texts, _GROUP_MARKS[decimal], "")
        numbers = pc.replace_substring(pc.replace_substring(texts, "−", "-"), ",", ".").cast(pa.float64())
    values = numbers.to_numpy(zero_copy_only=False)
    return np.where(np.isfinite(values), values, np.nan)


def _plain(texts: Texts, decimal: str) -> Any:
    """Convert without patterns, which is many times faster, unless some text needs them."""
    if decimal == ",":
        if pc.any(pc.match_substring(texts, ".")).as_py():
            return None
        texts = pc.replace_substring(texts, ",", ".")
    try:
        return texts.cast(pa.float64())
    except pa.ArrowInvalid:
        return None


def marked_cells(columns: Iterable[Texts]) -> Iterator[str]:
    """Yield a sample of each column's cells that may be numbers with a point or a comma."""
    for column in columns:
        texts = column.dictionary if pa.types.is_dictionary(column.type) else column
        yield from pc.unique(texts.filter(pc.match_substring_regex(texts, r"^[^A-Za-z]*[.,]\d")))[:1000].to_pylist()


def decimal_mark(cells: Iterable[str], separator: str) -> str | None:
    """Tell a file's decimal mark from the cells that are numbers with only one of the two; None if none has either."""
    marked = [cell for cell in set(cells) if "." in cell or "," in cell]
    texts = pa.array(marked, pa.string())
    with_point, with_comma = are_numbers(texts, "."), are_numbers(texts, ",")
    if not (with_point | with_comma).any():
        return None
    if lead := int(with_point.sum()) - int(with_comma.sum()):
        return "." if lead > 0 else ","
    either = [marked[place] for place in np.flatnonzero(with_point & with_comma)]
    # Only files with semicolons come from places where 1.234 may well be a thousand and more.
    if doubtful := [cell for cell in either if "," in cell or separator == ";"]:
        raise InvalidRequest(
            f"The mark in {shown(min(doubtful))} may start decimals or separate thousands, and no other number says "
            "which; upload with decimal=point or decimal=comma."
        )
    return "," if separator == ";" else "."
