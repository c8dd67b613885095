"""XML as a tree whose elements know their lines. Entities are refused, and nothing is ever fetched."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from xml.parsers import expat

from sepset_core.errors import shown
from sepset_core.formats.scanner import MAX_NESTING, Numbers, malformed, numbers_in, unsupported

# The parser visits every declared attribute at every element, which many declarations would make quadratic.
MAX_DECLARED_ATTRIBUTES = 200


@dataclass(slots=True)
class Element:
    """`tag` and the keys of `attributes` are in lower case, and `tag` has no namespace prefix."""

    tag: str
    attributes: dict[str, str]
    line: int
    children: list["Element"]
    pieces: list[str]

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    def numbers(self) -> Numbers:
        return numbers_in("".join(self.pieces), self.line)

    def all(self, *tags: str) -> list["Element"]:
        return [child for child in self.children if child.tag in tags]

    def optional(self, tag: str) -> "Element | None":
        found = self.all(tag)
        if len(found) > 1:
            raise malformed(found[1].line, f"<{self.tag}> has a second <{tag}>; keep one")
        return found[0] if found else None

    def one(self, tag: str) -> "Element":
        if found := self.optional(tag):
            return found
        raise malformed(self.line, f"<{self.tag}> needs a <{tag}>")

    def attribute(self, name: str) -> str:
        if name not in self.attributes:
            raise malformed(self.line, f"<{self.tag}> needs the attribute {name!r}")
        return self.attributes[name]

    def descendants(self, tag: str) -> Iterator["Element"]:
        for child in self.children:
            if child.tag == tag:
                yield child
            else:
                yield from child.descendants(tag)


def parsed(text: str, root: str) -> Element:
    """Return the document's outermost element, which must be a `root`."""
    body = text.lstrip()
    lines_before = text.count("\n", 0, len(text) - len(body))
    parser = expat.ParserCreate()
    open_elements, declared = [Element("", {}, 1, [], [])], count(1)

    def line() -> int:
        return lines_before + parser.CurrentLineNumber

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(open_elements) > MAX_NESTING:
            raise malformed(line(), f"elements are nested more than {MAX_NESTING} deep")
        attributes = attributes and {key.lower(): value for key, value in attributes.items()}
        element = Element(tag.rpartition(":")[2].lower(), attributes, line(), [], [])
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def refuse_entity(name: str, *_: object) -> None:
        raise malformed(line(), f"XML entities such as {shown(name)} are refused; write out their text")

    def count_attribute(*_: object) -> None:
        if next(declared) > MAX_DECLARED_ATTRIBUTES:
            raise malformed(line(), f"the DTD declares more than {MAX_DECLARED_ATTRIBUTES} attributes; remove it")

    parser.buffer_text = parser.specified_attributes = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = lambda piece: open_elements[-1].pieces.append(piece)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    parser.AttlistDeclHandler = count_attribute
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        raise malformed(lines_before + error.lineno, f"this is not XML ({expat.ErrorString(error.code)})") from None
    outermost = open_elements[0].children.pop()
    if outermost.tag != root:
        problem = f"this is XML of another format, whose outermost element is {shown(outermost.tag)} and not {root!r}"
        raise unsupported(outermost.line, problem)
    return outermost
