"""XMLBIF. In a table of version 0.3 the variable varies fastest, and then its last parent."""

from xml.sax.saxutils import escape

from sepset_core.errors import shown
from sepset_core.formats.builder import Builder
from sepset_core.formats.exporting import CONTROLS, Written, losses, nodes_of, properties, refuse_names
from sepset_core.formats.markup import parsed
from sepset_core.formats.scanner import unsupported, unsupported_node
from sepset_core.models import Model


def read(text: str) -> Model:
    root, builder = parsed(text, "bif"), Builder()
    network = root.one("network")
    version = root.attributes.get("version", "0.3")
    if network.all("variables") or (version not in ("0.2", "0.3") and not network.all("variable")):
        raise unsupported(root.line, "this XMLBIF is later than 0.3, as UnBBayes's is; save it as Hugin's .net")
    for variable in network.all("variable"):
        name = variable.one("name").text
        for kind in (variable.attributes.get("type", "nature"), *(child.text for child in variable.all("type"))):
            if kind.lower() not in ("nature", "chance", "discrete"):
                raise unsupported_node(variable.line, name, kind)
        builder.variable(name, variable.line)
        builder.states(name, [state.text for state in variable.all("outcome", "value")], variable.line)
        for note in variable.all("property"):
            builder.property(name, note.text)
    # Version 0.2 has other tags, and BIF's order of numbers.
    variable_slowest = version == "0.2"
    for definition in network.all("definition", "probability"):
        parents = [given.text for given in definition.all("given")]
        table = builder.table(definition.one("for").text, parents, definition.line)
        for other in definition.all("entry", "default"):
            raise unsupported(other.line, f"{shown(table.variable)} has an <{other.tag}>; save it with a whole <TABLE>")
        if (numbers := definition.optional("table")) and numbers.text:
            table.give_numbers(numbers.numbers(), numbers.line, variable_slowest)
    return builder.model()


def write(model: Model) -> Written:
    nodes = nodes_of(model, "xmlbif")
    every_name = (name for node in nodes for name in (node.name, *node.states))
    refuse_names(every_name, rf"^\s|\s$|[{CONTROLS}]", "xmlbif", "it has a control character, or a space at one end")
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<BIF VERSION="0.3">', "<NETWORK>", "<NAME>unknown</NAME>"]
    for node in nodes:
        lines += ['<VARIABLE TYPE="nature">', f"  <NAME>{escape(node.name)}</NAME>"]
        lines += [f"  <OUTCOME>{escape(state)}</OUTCOME>" for state in node.states]
        lines += [*(f"  <PROPERTY>{text}</PROPERTY>" for text in properties(node.notes, escape)), "</VARIABLE>"]
    for node in nodes:
        lines += ["<DEFINITION>", f"  <FOR>{escape(node.name)}</FOR>"]
        lines += [f"  <GIVEN>{escape(nodes[parent].name)}</GIVEN>" for parent in node.parents]
        lines += [f"  <TABLE>{' '.join(node.rows)}</TABLE>", "</DEFINITION>"]
    return "\n".join([*lines, "</NETWORK>", "</BIF>", ""]), losses(model, "xmlbif", kept=["label", "position"])
