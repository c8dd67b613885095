"""Hugin's NET language. In `data`, the variable varies fastest, and then its last parent."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sepset_core.arrays import Floats
from sepset_core.errors import listed, shown
from sepset_core.formats.attributes import Attributes, read_attribute, read_attributes
from sepset_core.formats.builder import Builder
from sepset_core.formats.exporting import CONTROLS, Renamer, Written, losses, nodes_of, rounding, titles
from sepset_core.formats.scanner import Scanner, malformed, quoted, unsupported, unsupported_node, without_comments
from sepset_core.formats.tables import Family, Table
from sepset_core.models import Model

_WORD = r'[^\s,;(){}|"=:]+'
_OTHER_NODES = ("continuous", "decision", "utility", "function", "temporal", "instance")
_KEYWORDS = ("net", "class", "node", "discrete", "potential", *_OTHER_NODES)


def read(text: str) -> Model:
    scanner, reader = Scanner(without_comments(text, "%.*"), _WORD), _Reader()
    while not scanner.ended:
        line = scanner.line
        if scanner.keyword("net"):
            if not scanner.sees("{"):
                scanner.name("'{'")
            read_attributes(scanner)
        elif scanner.keyword("class"):
            name = scanner.name()
            if reader.builder.variables:
                problem = f"{shown(name)} is a second class of an object-oriented network; save the network flat"
                raise unsupported(line, problem)
            for line in scanner.block("{", "}"):
                if not reader.read_element(scanner, line):
                    read_attribute(scanner, {})
        elif not reader.read_element(scanner, line):
            raise scanner.expected("'net', 'node' or 'potential'")
    return reader.model()


class _Reader:
    def __init__(self) -> None:
        self.builder = Builder()
        self._tables: list[Table] = []
        self._uniform: list[str] = []

    def read_element(self, scanner: Scanner, line: int) -> bool:
        """Read a node or a potential, if one comes next."""
        scanner.keyword("discrete")
        if kind := scanner.keyword(*_OTHER_NODES):
            scanner.keyword("node")
            raise unsupported_node(line, scanner.name(), kind)
        if scanner.keyword("node"):
            name = self.builder.variable(scanner.name(), line)["name"]
            self._describe(name, read_attributes(scanner))
        elif scanner.keyword("potential"):
            self._read_potential(scanner, line)
        else:
            return False
        scanner.take(";")
        return True

    def model(self) -> Model:
        if any(table.rule for table in self._tables):
            for table in self._tables:
                self._fill_untouched(table)
        model = self.builder.model()
        if self._uniform:
            filled = f"Rows that are missing or all ones are uniform, as in Hugin, for {listed(self._uniform)}."
            model.warnings = (filled, *model.warnings)
        return model

    def _describe(self, name: str, attributes: Attributes) -> None:
        if states := attributes.get("states"):
            self.builder.states(name, _states(states.names(), attributes), states.line)
        if label := attributes.get("label"):
            self.builder.label(name, label.string())
        if position := attributes.get("position"):
            self.builder.position(name, position.text)

    def _read_potential(self, scanner: Scanner, line: int) -> None:
        variables, parents = scanner.family()
        if len(variables) > 1:
            raise unsupported(line, f"{listed(variables)} share a potential, as in a chain graph; give each its own")
        self._tables.append(table := self.builder.table(variables[0], parents, line))
        attributes = read_attributes(scanner)
        if data := attributes.get("data"):
            table.give_numbers(data.numbers(), data.line)
        elif "model_data" in attributes:
            raise unsupported(line, f"{shown(table.variable)} has expressions but no 'data'; save it with its table")
        elif attributes:
            raise malformed(line, f"the potential of {shown(table.variable)} has {listed(attributes)} but no 'data'")

    def _fill_untouched(self, table: Table) -> None:
        """Hugin starts every table as ones, which it normalises only when it computes."""
        given = table.rule

        def rule(family: Family, height: int) -> Floats:
            rows = given(family, height) if given else np.ones((height, len(family[-1])))
            untouched = (rows == 1).all(axis=1, keepdims=True)
            if rows.shape[1] == 1 or not untouched.any():
                return rows
            self._uniform.append(table.variable)
            return np.where(untouched, 1 / rows.shape[1], rows)

        table.rule = rule


def _states(labels: Sequence[str], attributes: Attributes) -> list[str]:
    """Name each state that has no label by its number, interval or truth value, or else by its place."""
    values = attributes["state_values"].names() if "state_values" in attributes else []
    if "subtype" in attributes and attributes["subtype"].string() == "boolean":
        values = ["false", "true"]
    if len(values) == len(labels) + 1:
        values = [f"{low} - {high}" for low, high in pairwise(values)]
    if len(values) != len(labels):
        values = list(map(str, range(len(labels))))
    return [label or value for label, value in zip(labels, values, strict=True)]


def write(model: Model) -> Written:
    nodes = nodes_of(model, "net")
    names = Renamer("[^A-Za-z0-9_]", rf"\d|({'|'.join(_KEYWORDS)})$")
    states = Renamer(rf'["\\{CONTROLS}]', "$")
    identifiers = names.fitted([node.name for node in nodes])
    labels, displaced = titles(nodes, identifiers)
    lines = ["net", "{", "  node_size = (80 40);", "}"]
    for node, identifier, label in zip(nodes, identifiers, labels, strict=True):
        own = " ".join(map(quoted, states.fitted(node.states, node.name)))
        lines += [f"node {identifier}", "{", f"  label = {quoted(label)};", f"  states = ({own});"]
        if position := node.notes.get("position"):
            x, y = map(round, position)
            lines.append(f"  position = ({x} {y});")
        lines.append("}")
    for node, identifier in zip(nodes, identifiers, strict=True):
        given = " ".join(identifiers[parent] for parent in node.parents)
        groups = [f"({row})" for row in node.rows]
        for parent in reversed(node.parents):
            size = len(nodes[parent].states)
            groups = ["(" + "\n    ".join(groups[at : at + size]) + ")" for at in range(0, len(groups), size)]
        lines += [f"potential ({identifier}{given and f' | {given}'})", "{", f"  data = {groups[0]};", "}"]
    warnings = names.warnings("net") + states.warnings("net") + displaced + losses(model, "net", ["label", "position"])
    return "\n".join([*lines, ""]), warnings + rounding(nodes, 1)
