"""Walks a text file word by word, knowing its line. Patterns here never backtrack far, so reading is linear."""

import re
from array import array
from collections.abc import Iterator
from typing import TypeAlias

from sepset_core.errors import InvalidModel, UnsupportedModel, shown

Numbers: TypeAlias = "array[float]"

STRING = r'"(?:[^"\\]++|\\(?s:.))*+"'
C_COMMENTS = r"//.*|/\*(?s:.*?)(?:\*/|\Z)"
_STRING = re.compile(STRING)
_SPACE = re.compile(r"\s*")
_NEXT_WORD = re.compile(r"\w+|\S")
_PIECE = re.compile(r"(?s).{1,65536}\S*")


def malformed(line: int, problem: str) -> InvalidModel:
    return InvalidModel(f"On line {line}, {problem}.", line=line)


def unsupported(line: int, problem: str) -> UnsupportedModel:
    return UnsupportedModel(f"On line {line}, {problem}.", line=line)


def numbers_in(text: str, line: int) -> Numbers:
    """Read numbers that are set apart by spaces or commas, from a text that starts on `line`."""
    text = text.replace(",", " ")
    numbers = array("d")
    try:
        if "_" in text or "n" in text or "N" in text:  # Python would read 1_0, nan and inf.
            raise ValueError
        for piece in _PIECE.findall(text) if len(text) > 65536 else (text,):
            numbers.fromlist(list(map(float, piece.split())))
    except ValueError:
        word = next(word for word in re.finditer(r"\S+", text) if not is_number(word[0]))
        raise malformed(line + text.count("\n", 0, word.start()), f"{shown(word[0])} is not a number") from None
    return numbers


def is_number(word: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?", word))


def without_comments(text: str, comments: str, kept: str = STRING) -> str:
    """Blank what matches `comments`, except within `kept`. Every line keeps its number."""
    # A string that never ends takes the rest of the text, which would otherwise be searched again from each quote.
    pattern = re.compile(f'{kept}|"(?s:.*)|(?P<comment>{comments})')
    return pattern.sub(lambda found: "\n" * found[0].count("\n") or " " if found["comment"] else found[0], text)


def unquoted(string: str) -> str:
    """Return what a quoted string stands for. A backslash before any other character is itself."""
    return re.sub(r'\\(["\\])|\\\n', r"\1", string[1:-1]) if "\\" in string else string[1:-1]


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


class Scanner:
    """`word` is the format's pattern for a name without quotes. The scanner always rests on the next non-space."""

    def __init__(self, text: str, word: str, first_line: int = 1) -> None:
        self._text = text
        self._word = re.compile(word)
        self._line, self._counted = first_line, 0
        self._move_to(0)

    @property
    def line(self) -> int:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    @property
    def ended(self) -> bool:
        return self._at == len(self._text)

    def sees(self, symbol: str | tuple[str, ...]) -> bool:
        return self._text.startswith(symbol, self._at)

    def take(self, symbol: str) -> bool:
        """Step over `symbol` if it comes next."""
        if found := self._text.startswith(symbol, self._at):
            self._move_to(self._at + len(symbol))
        return found

    def expect(self, symbol: str) -> None:
        if not self.take(symbol):
            raise self.expected(repr(symbol))

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Step over `pattern` if it comes next."""
        if found := pattern.match(self._text, self._at):
            self._move_to(found.end())
        return found

    def require(self, pattern: re.Pattern[str], what: str) -> re.Match[str]:
        if found := self.match(pattern):
            return found
        raise self.expected(what)

    def keyword(self, *keywords: str) -> str | None:
        """Step over the next word if, in lower case, it is one of `keywords`."""
        found = self._word.match(self._text, self._at)
        if not found or found[0].lower() not in keywords:
            return None
        self._move_to(found.end())
        return found[0].lower()

    def name(self, what: str = "a name") -> str:
        """Read a word or a quoted string."""
        if self.sees('"'):
            return unquoted(self.require(_STRING, "a string with its closing quote")[0])
        return self.require(self._word, what)[0]

    def until(self, closer: str) -> Iterator[int]:
        """Yield the line of each item of a block, which the caller reads, and then step over `closer`."""
        opened = self.line
        while not self.take(closer):
            if self.ended:
                raise malformed(opened, f"a block begins that the file never closes with {closer!r}")
            yield self.line

    def names(self, closer: str) -> list[str]:
        """Read names, with or without commas, up to `closer`."""
        names = []
        for _ in self.until(closer):
            names.append(self.name(f"a name or {closer!r}"))
            self.take(",")
        return names

    def expected(self, what: str) -> InvalidModel:
        found = _NEXT_WORD.match(self._text, self._at)
        line = self.line if found else self.line - self._text.count("\n", len(self._text.rstrip()))
        return malformed(line, f"{what} should come next, not {shown(found[0]) if found else 'the end of the file'}")

    def _move_to(self, position: int) -> None:
        self._at: int = _SPACE.match(self._text, position).end()  # type: ignore[union-attr]
