"""Binary quadratic models in dimod's coordinate format: `i j weight` on each line, perhaps after `# vartype=SPIN`."""

import re

import numpy as np

from sepset_core.errors import shown
from sepset_core.formats.counted import Counted
from sepset_core.formats.quadratic import LARGEST_LABEL, as_ising, read_terms, stated_offset
from sepset_core.formats.scanner import malformed
from sepset_core.models import Model

_VARTYPE = re.compile(r"vartype[ \t]*[:=][ \t]*(\S*)", re.IGNORECASE)
_OTHER_LINE = re.compile(r"^(?![ \t]*+(?:\S++[ \t]++\S++[ \t]++\S++[ \t]*+)?$)", re.MULTILINE)


def read(text: str) -> Model:
    declared = _VARTYPE.search(text)
    vartype = declared[1].upper() if declared else "BINARY"
    if declared and vartype not in ("BINARY", "SPIN"):
        line = 1 + text.count("\n", 0, declared.start())
        raise malformed(line, f"the vartype is {shown(declared[1])}, but must be BINARY or SPIN")
    terms = re.sub("#.*", "", text)
    if other := _OTHER_LINE.search(terms):
        raise malformed(1 + terms.count("\n", 0, other.start()), "a term must be three numbers, 'i j weight'")
    numbers = Counted(terms, 1)
    ends, weights = read_terms(numbers, numbers.left // 3, 0, LARGEST_LABEL)
    numbers.finish("the last whole term")
    model = as_ising(np.unique(ends), ends, weights, stated_offset(text), vartype == "BINARY")
    if not declared:
        model.warnings = ("The variables are taken to be 0 or 1. For spins, begin the file with '# vartype=SPIN'.",)
    return model
