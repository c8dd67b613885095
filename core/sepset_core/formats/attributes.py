"""Blocks of `name = value;`, as Hugin and Netica write them."""

import re
from dataclasses import dataclass

from sepset_core.errors import shown
from sepset_core.formats.scanner import STRING, Numbers, Scanner, malformed, names_in, numbers_in, plain_text

# A lone equals sign ends a value, so that a forgotten semicolon cannot swallow the next attribute.
_VALUE = re.compile(rf'(?>[^;{{}}"=<>!(]++|\([^()"{{}}]*+\)|{STRING}|[<>!=]=|[<>!(])*+')
_PARENTHESES = re.compile(rf"({STRING})|[()]")
_HEADING = re.compile(rf'(?>[^;{{}}"=]++|{STRING})*+')


@dataclass(frozen=True)
class Value:
    """An attribute as it is written. Its parentheses only group, so lists are read flat."""

    text: str
    line: int

    def string(self) -> str:
        return plain_text(self.text)

    def names(self) -> list[str]:
        return names_in(_PARENTHESES.sub(lambda found: found[1] or " ", self.text))

    def numbers(self) -> Numbers:
        if self.text.count("(") != self.text.count(")"):
            raise malformed(self.line, "the parentheses of a list of numbers do not match")
        return numbers_in(self.text.replace("(", " ").replace(")", " "), self.line)


Attributes = dict[str, Value]


def read_attributes(scanner: Scanner) -> Attributes:
    """Read a block in braces. Names are in lower case, and those of an inner block are as in `visual.center`."""
    attributes: Attributes = {}
    for _ in scanner.block("{", "}"):
        read_attribute(scanner, attributes)
    return attributes


def read_attribute(scanner: Scanner, attributes: Attributes) -> None:
    name = scanner.name("an attribute or '}'").lower()
    assigned, line = scanner.take("="), scanner.line
    text = scanner.require(_VALUE if assigned else _HEADING, "a value")[0]
    if scanner.sees("{"):
        for inner, value in read_attributes(scanner).items():
            attributes.setdefault(f"{name[:50]}.{inner[:50]}", value)
        scanner.take(";")
        return
    if not assigned:
        raise malformed(line, f"'=' should come after {shown(name)}")
    if not (scanner.take(";") or scanner.sees("}")):
        raise scanner.expected(f"the ';' that ends {shown(name)}")
    if name in attributes and name in ("data", "probs", "functable", "states", "parents"):
        raise malformed(line, f"{shown(name)} is given a second time; keep one")
    attributes[name] = Value(text.rstrip(), line)
