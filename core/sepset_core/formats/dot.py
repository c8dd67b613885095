"""Graphviz's DOT language. Files are parsed here, so nothing in one ever reaches Graphviz."""

import re

from sepset_core.errors import listed, shown
from sepset_core.formats.builder import BIDIRECTED, DIRECTED, UNDIRECTED
from sepset_core.formats.exporting import Written, coordinates, on_one_line
from sepset_core.formats.scanner import C_COMMENTS, STRING, quoted, unsupported, without_comments
from sepset_core.formats.statements import Settings, StatementReader, flags_of, statements_of
from sepset_core.models import Model
from sepset_core.variables import Notes

_NOT_COMMENTS = rf"{STRING}|=[ \t]*+<(?>[^<>]++|<[^<>]*+>)*+>?"


class _Reader(StatementReader):
    operators = re.compile("->|--")

    def __init__(self, text: str) -> None:
        super().__init__(without_comments(text, f"{C_COMMENTS}|#.*", _NOT_COMMENTS))
        self.invisible: list[str] = []

    def join(self, tail: str, operator: str, head: str, settings: Settings, line: int) -> None:
        """Add the edge that Graphviz would draw: its arrowheads decide, not its operator."""
        if "invis" in settings.get("style", ""):
            self.invisible.append(f"{tail} {operator} {head}")
            return
        direction = settings.get("dir", "forward" if operator == "->" else "none").lower()
        ends = (
            settings.get("arrowtail", "normal") if direction in ("back", "both") else "none",
            settings.get("arrowhead", "normal") if direction in ("forward", "both") else "none",
        )
        if "odot" in ends:
            problem = f"the edge between {shown(tail)} and {shown(head)} ends in a circle, as in a PAG"
            raise unsupported(line, f"{problem}; only DAGs and undirected graphs can be read")
        into_tail, into_head = (end != "none" for end in ends)
        if into_tail == into_head:
            self.builder.edge(tail, head, line, BIDIRECTED if into_head else UNDIRECTED)
        else:
            self.builder.edge(*((tail, head) if into_head else (head, tail)), line, DIRECTED)

    def label_text(self, label: str, name: str) -> str:
        escapes = {"N": name, "n": " ", "l": " ", "r": " ", "\\": "\\"}
        return re.sub(r"\\(.)", lambda found: escapes.get(found[1], found[0]), label)


def read(text: str) -> Model:
    reader = _Reader(text)
    reader.scanner.keyword("strict")
    kind = reader.scanner.keyword("digraph", "graph")
    if not kind:
        raise reader.scanner.expected("'digraph' or 'graph'")
    reader.builder.undirected = kind == "graph"
    reader.read_graph()
    if reader.invisible:
        reader.builder.warnings.append(f"Invisible edges only guide a layout: {listed(reader.invisible)} are left out.")
    return reader.builder.model()


def write(model: Model) -> Written:
    statements, warnings = statements_of(model, "dot", _settings, "{} -> {} [dir=both,style=dashed]")
    return f"{'digraph' if model.graph.directed else 'graph'} {{\n{statements}}}\n", warnings


def _settings(notes: Notes) -> list[str]:
    settings = [f"{flag}=true" for flag in flags_of(notes)]
    if "latent" in notes:
        settings.append("style=dashed")
    if "label" in notes:
        settings.append("label=" + quoted(on_one_line(notes["label"])))
    if "position" in notes:
        settings.append(f'pos="{coordinates(notes["position"], ",")}"')
    return settings
