"""QUBO problems as qbsolv lists them: `p qubo topology bound nodes couplers`, and then `i j weight` for each."""

import re

import numpy as np

from sepset_core.formats.counted import Counted
from sepset_core.formats.quadratic import as_ising, read_terms, stated_offset
from sepset_core.formats.scanner import REST, Scanner
from sepset_core.models import Model

_COMMENT = re.compile(r"^[ \t]*[cC#].*", re.MULTILINE)
_PROGRAM_LINE = re.compile(r"p\s+qubo\s+\S+\s+(\d{1,15})\s+(\d{1,15})\s+(\d{1,15})(?!\S)", re.IGNORECASE)


def read(text: str) -> Model:
    scanner = Scanner(_COMMENT.sub("", text), r"\w+")
    header = scanner.require(_PROGRAM_LINE, "a line such as 'p qubo 0 4 4 6'")
    bound, nodes, couplers = map(int, header.groups())
    line = scanner.line
    numbers = Counted(scanner.require(REST, "terms")[0], line)
    ends, weights = read_terms(numbers, nodes + couplers, 0, bound - 1)
    numbers.finish(f"the {nodes:,} nodes and {couplers:,} couplers that the 'p' line announces")
    return as_ising(np.unique(ends), ends, weights, stated_offset(text))
