"""Answers as people read them. The layout follows an answer's shape, so that a new analysis needs none of its own."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any

import click

from sepset.cli.terminal import aligned, print_json, print_lines, printable
from sepset_core.statement import Statement

Json = dict[str, Any]

_BAR_WIDTH = 24
_SIDES = {"x", "y", "given"}
_NOTHING: tuple[Any, ...] = (None, [], {}, "")


def show(answer: Json, as_json: bool) -> None:
    if as_json:
        print_json(answer)
    else:
        print_lines(_members(answer))


def show_list(items: Iterable[Json], as_json: bool, *columns: str) -> None:
    """A column is a key, or `outer.inner`."""
    found = list(items)
    if as_json:
        print_json(found)
    elif found:
        cells = [[_at(item, column) for column in columns] for item in found]
        rows = [["" if cell in _NOTHING else _brief(cell) for cell in row] for row in cells]
        lines = aligned([[column.rpartition(".")[2] for column in columns], *rows], header=False)
        print_lines([click.style(_fitted(next(lines)), bold=True), *map(_fitted, lines)])
    else:
        click.echo("There are none.", err=True)


def _fitted(line: str) -> str:
    """On a terminal, cut a list's line at the edge; what comes last there matters least."""
    width = shutil.get_terminal_size().columns
    return f"{line[: width - 1]}…" if len(line) > width and sys.stdout.isatty() else line


def _at(item: Any, column: str) -> Any:
    for key in column.split("."):
        item = item and item.get(key)
    return item


def _members(answer: Json) -> Iterator[str]:
    """What fits a line comes first, in two columns; then each of the rest under its title."""
    brief = {key: value for key, value in answer.items() if key not in ("marginals", "moments") and _is_brief(value)}
    yield from aligned(
        [[printable(key), _brief(value)] for key, value in brief.items() if value is not None], header=False
    )
    rest = {key: value for key, value in answer.items() if key not in brief and value not in _NOTHING}
    for number, (key, value) in enumerate(rest.items()):
        if brief or number:
            yield ""
        if len(rest) == 1 and key in ("results", "marginals", "points", "statements"):
            yield from _block(key, value, answer)
        else:
            yield click.style(printable(key), bold=True)
            yield from _indented(_block(key, value, answer))


def _block(key: str, value: Any, answer: Json) -> Iterator[str]:
    if key == "marginals":
        yield from _bars(value)
    elif key == "moments":
        yield from _grid(["", "mean", "variance"], ([name, *own.values()] for name, own in value.items()))
    elif key == "joint" and "means" in value:
        names, flat = value["variables"], value["covariance"]
        rows = zip(names, value["means"], range(0, len(flat), len(names)), strict=True)
        yield from _grid(["", "mean", *names], ([name, mean, *flat[at : at + len(names)]] for name, mean, at in rows))
    elif key == "joint":
        cells = zip(product(*value["states"]), value["probabilities"], strict=True)
        yield from _grid([*value["variables"], "probability"], ([*states, p] for states, p in cells))
    elif key == "samples":
        yield from _grid(answer["variables"], value)
    elif key in ("document", "curves"):
        yield f"Print it with --only {key}."
    elif key == "scores":
        for target, scores in value.items():
            yield printable(target)
            yield from _indented(_members(scores))
    elif key == "folds":
        yield from _table([row for fold in value for row in _by_target(fold)])
    elif key == "confusion":
        yield from _grid(["true \\ predicted", *value], ([truth, *counts.values()] for truth, counts in value.items()))
    elif isinstance(value, dict):
        yield from _members(value)
    elif all(map(_is_one_line, value)):
        yield from ("(the empty set)" if item == [] else _brief(item) for item in value)
    elif any("explanation" in item or "clause" in item for item in value):
        for item in value:
            yield from _explained(item)
    elif all(_is_brief(member) for item in value for member in item.values()):
        yield from _table(value)
    else:
        for number, item in enumerate(value):
            if number:
                yield ""
            yield from _members(item)


def _by_target(fold: Json) -> list[Json]:
    own = {key: fold[key] for key in ("fold", "mean_log_evidence")}
    return [own | {"target": target} | scores for target, scores in fold["scores"].items()] or [own]


def _explained(item: Json) -> Iterator[str]:
    """A clause or a statement, with the words that explain it beneath."""
    heading = ""
    if "clause" in item:
        heading = printable(item["clause"])
    elif "x" in item:
        heading = _statement(item)
    if "independent" in item:
        word, color = ("independent", "green") if item["independent"] else ("dependent", "red")
        heading = f"{heading}  {click.style(word, fg=color, bold=True)}".strip()
    yield heading
    words = printable(item.get("explanation") or item.get("detail") or "")
    yield from _indented(textwrap.wrap(words, shutil.get_terminal_size().columns - 2, break_on_hyphens=False))


def _bars(marginals: dict[str, dict[str, float]]) -> Iterator[str]:
    rows = [
        ["" if number else printable(name), printable(state), f"{p:.6g}", "█" * round(p * _BAR_WIDTH)]
        for name, states in marginals.items()
        for number, (state, p) in enumerate(states.items())
    ]
    return aligned(rows, header=False)


def _grid(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    return aligned([list(map(_brief, row)) for row in (header, *rows)])


def _table(items: Sequence[Json]) -> Iterator[str]:
    """A row for each item, or a column for each where there are few and the rows would not fit."""
    items = [_with_statement(item) for item in items]
    keys = list(dict.fromkeys(key for item in items for key, value in item.items() if value not in _NOTHING))
    rows = [list(map(printable, keys)), *([_brief(item.get(key)) for key in keys] for item in items)]
    lines = list(aligned(rows))
    if len(items) < len(keys) and max(map(len, lines)) > shutil.get_terminal_size().columns:
        return aligned(list(zip(*rows, strict=True)), header=False)
    return iter(lines)


def _with_statement(item: Json) -> Json:
    if not item.keys() >= _SIDES:
        return item
    return {"statement": {side: item[side] for side in _SIDES}} | {key: item[key] for key in item if key not in _SIDES}


def _is_brief(value: Any) -> bool:
    if isinstance(value, dict):
        return _has_own_form(value) or (len(value) <= 4 and all(map(_is_scalar, value.values())))
    return _is_scalar(value) or all(map(_is_scalar, value))


def _is_one_line(value: Any) -> bool:
    return not isinstance(value, dict) or value.keys() == _SIDES


def _is_scalar(value: Any) -> bool:
    return not isinstance(value, (dict, list))


def _has_own_form(value: Json) -> bool:
    return value.keys() in (_SIDES, {"name", "version", "digest"}) or value.keys() >= {"mean", "error"}


def _brief(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.6g}" if abs(value) < 1e5 else f"{value:.12g}"
        case [] | {} if not value:
            return "(none)"
        case list():
            return ", ".join(f"[{_brief(item)}]" if isinstance(item, list) else _brief(item) for item in value)
        case {"x": list(), "y": list(), "given": list()}:
            return _statement(value)
        case {"name": str(name), "version": int(version), "digest": str()}:
            return f"{printable(name)}@{version}"
        case {"mean": float() | None as mean, "error": float() | None as error}:
            return _brief(mean) if error is None else f"{_brief(mean)} ± {error:.2g}"
        case dict():
            return ", ".join(printable(key) + ("" if own is None else f"={_brief(own)}") for key, own in value.items())
    return printable(str(value))


def _statement(value: Json) -> str:
    return printable(str(Statement(value["x"], value["y"], value["given"])))


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}".rstrip() for line in lines)
