"""The Bayesian Interchange Format, as bnlearn, JavaBayes, pgmpy and pyAgrum write it."""

import re

from sepset_core.errors import listed, shown
from sepset_core.formats.builder import Builder
from sepset_core.formats.scanner import (
    C_COMMENTS,
    STRING,
    Numbers,
    Scanner,
    malformed,
    numbers_in,
    unquoted,
    unsupported,
    without_comments,
)
from sepset_core.models import Model

_WORD = r'[^\s,;(){}\[\]|"]+'
_NAMES = re.compile(rf'{STRING}|[^\s,"]+')
_STATEMENT = re.compile(rf'((?:[^;"]++|{STRING})*+);')
_STATES = re.compile(rf'\{{((?:[^}}"]++|{STRING})*+)\}}')
_COUNT = re.compile(r"\[\s*(\d{1,9})\s*\]")
_NUMBERS = re.compile(r"[^;{}()]*")


def read(text: str) -> Model:
    if "//" in text or "/*" in text:
        text = without_comments(text, C_COMMENTS)
    scanner, builder = Scanner(text, _WORD), Builder()
    while not scanner.ended:
        line = scanner.line
        match scanner.keyword("network", "variable", "probability"):
            case "network":
                while not scanner.take("{"):
                    scanner.name("'{'")
                for _ in scanner.until("}"):
                    scanner.require(_STATEMENT, "a property that ends in ';'")
            case "variable":
                _read_variable(scanner, builder, line)
            case "probability":
                _read_probability(scanner, builder, line)
            case _:
                raise scanner.expected("'network', 'variable' or 'probability'")
    return builder.model()


def _read_variable(scanner: Scanner, builder: Builder, line: int) -> None:
    entry = builder.variable(scanner.name(), line)
    scanner.expect("{")
    for line in scanner.until("}"):
        if scanner.keyword("property"):
            scanner.require(_STATEMENT, "a property that ends in ';'")
        elif not scanner.keyword("type"):
            raise scanner.expected("'type', 'property' or '}'")
        elif not scanner.keyword("discrete"):
            raise unsupported(
                line, f"{shown(entry['name'])} is {scanner.name()}; only discrete variables are supported"
            )
        else:
            count = int(scanner.require(_COUNT, "the number of states in square brackets")[1])
            entry["states"] = states = _names(scanner.require(_STATES, "the states in braces")[1], count)
            if len(states) != count:
                raise malformed(line, f"{shown(entry['name'])} should have {count} states, but lists {listed(states)}")
            scanner.take(";")


def _read_probability(scanner: Scanner, builder: Builder, line: int) -> None:
    scanner.expect("(")
    variable = scanner.name()
    scanner.take("|")
    table = builder.table(variable, scanner.names(")"), line)
    scanner.expect("{")
    for line in scanner.until("}"):
        if scanner.sees("("):
            labels, _, numbers = scanner.require(_STATEMENT, "a row that ends in ';'")[1].rpartition(")")
            table.add_row(_names(labels[1:], len(table.parents)), numbers_in(numbers, line), line)
        elif scanner.keyword("table"):
            table.set_numbers(_numbers(scanner), line, variable_slowest=True)
        elif scanner.keyword("default"):
            table.default = _numbers(scanner)
        elif scanner.keyword("property"):
            scanner.require(_STATEMENT, "a property that ends in ';'")
        else:
            raise scanner.expected("a row, 'table', 'default' or '}'")


def _numbers(scanner: Scanner) -> Numbers:
    line = scanner.line
    numbers = numbers_in(scanner.require(_NUMBERS, "numbers")[0], line)
    scanner.expect(";")
    return numbers


def _names(text: str, count: int) -> list[str]:
    """Split a list of states. Where commas alone give the right count, a state may hold spaces without quotes."""
    if '"' not in text and len(names := text.split(",")) == count:
        return [name.strip() for name in names]
    return [unquoted(name) if name[0] == '"' else name for name in _NAMES.findall(text)]
