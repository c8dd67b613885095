"""bnlearn's model strings, such as `[A][B|A][C|A:B]`."""

import re

from sepset_core.formats.builder import Builder
from sepset_core.formats.scanner import Scanner
from sepset_core.models import Model

# R prints a string after `[1]` and in quotes.
_PRINTED = re.compile(r'(?:\[1\]\s*)?"|')
_FAMILY = re.compile(r"\[([^\[\]|]++)(?:\|([^\[\]|]++))?\]")


def read(text: str) -> Model:
    scanner, builder = Scanner(text, r"\w+"), Builder()
    quote = scanner.require(_PRINTED, "a model string")[0]
    while not (scanner.ended or (quote and scanner.take('"') and scanner.ended)):
        line = scanner.line
        name, parents = scanner.require(_FAMILY, "a node such as '[A]' or '[C|A:B]'").groups()
        builder.variable(name.strip(), line)
        builder.table(name.strip(), [parent.strip() for parent in parents.split(":")] if parents else [], line)
    return builder.model()
