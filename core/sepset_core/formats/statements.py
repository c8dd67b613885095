"""The grammar that DOT and dagitty share: nodes, chains of edges, groups in braces and lists of attributes."""

import html
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise, product
from typing import ClassVar

from sepset_core.errors import listed
from sepset_core.formats.builder import Builder
from sepset_core.formats.exporting import CONTROLS, Written, losses, refuse_names
from sepset_core.formats.scanner import Scanner, malformed
from sepset_core.limits import MAX_NAME_LENGTH, check_size
from sepset_core.models import Model
from sepset_core.variables import Notes

Settings = dict[str, str]
# `{a b} -> {c d}` stands for every pair, so a small file could ask for billions of edges.
MAX_GROUPED_EDGES = 1_000_000
MARKS = ("exposure", "outcome", "adjusted")
_FLAGS = {
    **{flag: flag for flag in ("latent", "selected", *MARKS)},
    "unobserved": "latent",
    "source": "exposure",
    "target": "outcome",
    "l": "latent",
    "u": "latent",
    "s": "selected",
    "e": "exposure",
    "o": "outcome",
    "a": "adjusted",
}
_NO = ("no", "false", "0")
_MEANINGFUL = {*_FLAGS, "observed", "label", "pos", "dir", "style", "arrowhead", "arrowtail"}
# A default is applied to every node or edge, so a long one would be read again and again.
_MAX_VALUE_LENGTH = 4 * MAX_NAME_LENGTH
_WORD = r"(?:-(?=[\d.]))?(?>[\w.]++|[^\s\x00-\x7f])++"
_SEPARATORS = re.compile(r"[;,\s]+")
_ANGLES = re.compile(r"([^<>]*+)([<>])")


class StatementReader(ABC):
    """A dialect says which `operators` join nodes, and what each means."""

    operators: ClassVar[re.Pattern[str]]

    def __init__(self, text: str) -> None:
        self.scanner, self.builder = Scanner(text, _WORD), Builder()
        self._grouped_edges = 0

    @abstractmethod
    def join(self, tail: str, operator: str, head: str, settings: Settings, line: int) -> None: ...

    def label_text(self, label: str, name: str) -> str:
        return label

    def read_graph(self) -> None:
        """Read what follows the graph's keyword: its name, and its statements in braces."""
        if not self.scanner.sees("{"):
            self.identifier()
        self.read_statements(self.scanner.block("{", "}"), {"node": {}, "edge": {}})
        self.scanner.take(";")
        if not self.scanner.ended:
            raise self.scanner.expected("the end of the file, which holds one graph,")

    def read_statements(self, lines: Iterator[int], outer: Mapping[str, Settings]) -> list[str]:
        """Read statements, which start from the `outer` defaults, and return the nodes that they name."""
        scanner, defaults, members = self.scanner, dict(outer), dict[str, None]()
        for line in lines:
            if scanner.take(";"):
                continue
            if keyword := self.default_keyword():
                defaults[keyword] = defaults.get(keyword, {}) | self._settings()
                continue
            groups, operators = [self._group(defaults, line)], []
            while operator := scanner.match(self.operators):
                operators.append(operator[0])
                groups.append(self._group(defaults, line))
            settings = self._settings()
            if settings and not operators:
                for name in groups[0]:
                    self._describe(name, settings)
            for operator_text, (tails, heads) in zip(operators, pairwise(groups), strict=True):
                if len(tails) > 1 and len(heads) > 1:
                    self._grouped_edges += len(tails) * len(heads)
                    check_size(self._grouped_edges, MAX_GROUPED_EDGES, "edges between groups in braces")
                for tail, head in product(tails, heads):
                    self.join(tail, operator_text, head, defaults["edge"] | settings, line)
            members.update((name, None) for group in groups for name in group)
        return list(members)

    def default_keyword(self) -> str | None:
        return self.scanner.keyword("node", "edge", "graph")

    def identifier(self) -> str:
        scanner = self.scanner
        if scanner.take("<"):
            return self._markup_text()
        if not scanner.sees('"'):
            return scanner.name()
        pieces = [scanner.string()]
        while scanner.take("+"):
            pieces.append(scanner.string() if scanner.sees('"') else f'"{scanner.name()}"')
        # Only a quotation mark and a line's end can be escaped; every other backslash stays.
        return "".join(re.sub(r'\\\n|\\(")|(\\\\)', r"\1\2", piece[1:-1]) for piece in pieces)

    def _group(self, defaults: Mapping[str, Settings], line: int) -> list[str]:
        """Read one end of an edge: a subgraph, or nodes with commas between them. An assignment names no node."""
        scanner = self.scanner
        if scanner.keyword("subgraph") and not scanner.sees("{"):
            self.identifier()
        if scanner.sees("{"):
            return self.read_statements(scanner.block("{", "}"), defaults)
        names: list[str] = []
        while not names or (scanner.take(",") and not scanner.sees("}")):
            name = self.identifier()
            if not names and scanner.take("="):
                self.identifier()
                break
            while scanner.take(":"):
                self.identifier()
            if name not in self.builder.variables:
                self.builder.variable(name, line)
                self._describe(name, defaults["node"])
            names.append(name)
        return names

    def _settings(self) -> Settings:
        scanner, settings = self.scanner, {}
        while scanner.sees("["):
            for _ in scanner.block("[", "]"):
                key = self.identifier().lower()
                value = self.identifier() if scanner.take("=") else "true"
                if key in _MEANINGFUL:
                    settings[key] = value[:_MAX_VALUE_LENGTH]
                scanner.match(_SEPARATORS)
        return settings

    def _describe(self, name: str, settings: Settings) -> None:
        entry = self.builder.variables[name]
        for key, value in settings.items():
            flag, holds = _FLAGS.get(key), value.lower() not in _NO
            if key == "label":
                entry.pop("label", None)
                self.builder.label(name, self.label_text(value, name))
            elif key == "pos":
                self.builder.position(name, value)
            elif key == "observed":
                entry["latent"] = not holds
            elif flag in MARKS:
                entry["marks"] = [mark for mark in entry.get("marks", []) if mark != flag]
                if holds:
                    entry["marks"].append(flag)
            elif flag:
                entry[flag] = holds

    def _markup_text(self) -> str:
        """Read a string in angle brackets, keeping its text and none of its tags."""
        line, depth, words = self.scanner.line, 1, list[str]()
        while depth:
            if not (found := self.scanner.match(_ANGLES)):
                raise malformed(line, "'<' is never closed with '>'")
            if depth == 1:
                words += found[1].split()
            depth += 1 if found[2] == "<" else -1
        return html.unescape(" ".join(words))


def flags_of(notes: Notes) -> list[str]:
    return [flag for flag in ("latent", "selected", *MARKS) if flag in notes or flag in notes.get("marks", ())]


def identifier_of(name: str) -> str:
    return '"' + name.replace('"', '\\"') + '"'


def statements_of(model: Model, format: str, settings_of: Callable[[Notes], list[str]], bidirected: str) -> Written:
    """Write a model's graph. `bidirected` is the dialect's template for such an edge."""
    graph, variables = model.graph, model.variables
    # The hidden causes of bidirected edges come last, and are written as those edges.
    names = variables.names[: len(graph) - len(graph.bidirected)]
    edges, pairs = graph.edges[graph.edges[:, 0] < len(names)], variables.named_pairs(graph.bidirected)
    refuse_names(names, rf'[{CONTROLS}]|\\("|$)', format, "of its control character or its backslash")
    operator = "->" if graph.directed else "--"
    spelled = list(map(identifier_of, names))
    lines = []
    for number, name in enumerate(spelled):
        settings = settings_of(variables.notes.get(number, {}))
        lines.append(f"  {name} [{','.join(settings)}]\n" if settings else f"  {name}\n")
    lines += [f"  {spelled[tail]} {operator} {spelled[head]}\n" for tail, head in edges.tolist()]
    lines += [f"  {bidirected.format(*map(identifier_of, pair))}\n" for pair in pairs]
    warnings = losses(model, format, kept=["latent", "selected", "label", "position", "marks"])
    if any(variables.states) or model.explicit_scopes is not None:
        warnings.append(f"The format {format!r} keeps the graph alone, without states, numbers or factors.")
    if own := [names[number] for number, notes in variables.notes.items() if set(notes.get("marks", ())) - set(MARKS)]:
        warnings.append(f"The format {format!r} keeps only the marks {listed(MARKS)}, not the others of {listed(own)}.")
    return "".join(lines), warnings
