"""A model's variables: names, states and marks, held by column so that a million stay cheap."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np

from sepset_core.arrays import Flags, Indices, Integers, Ragged, starts_of
from sepset_core.errors import InvalidModel, UnknownState, UnknownVariable, listed, shown, suggestion
from sepset_core.models.checks import Where, a_flag, a_list, a_name, a_number, about, all_names, an_object, distinct
from sepset_core.models.limits import MAX_VARIABLES, check_size

States = tuple[str, ...]
Notes = Mapping[str, Any]


class Variables:
    """Variables are numbered in declared order, and everything else in the core refers to them by that number.

    `states[i]` is empty where none were declared. `notes` has an entry for each variable that is `latent` or
    `selected`, or has a `label`, `position` or `marks`.
    """

    def __init__(self, names: Sequence[str], states: Sequence[States], notes: Mapping[int, Notes]) -> None:
        self.names, self.states, self.notes = names, states, notes
        self._numbers = dict(zip(names, range(len(names)), strict=True))
        if len(self._numbers) < len(names):
            distinct(names, "the model's variables")

    def __len__(self) -> int:
        return len(self.names)

    def find(self, name: str) -> int | None:
        return self._numbers.get(name)

    def index(self, name: str) -> int:
        """Return the number of a variable that a question names, or raise `UnknownVariable`."""
        number = self.find(name)
        if number is None:
            raise UnknownVariable(f"The model has no variable {shown(name)}.{self._hint(name)}", variable=name[:200])
        return number

    def indices(self, names: Iterable[str]) -> Indices:
        return np.fromiter(map(self.index, names), np.int32)

    def declared(self, name: Any, where: str) -> int:
        """Return the number of a variable that the document itself names, or raise `InvalidModel`."""
        number = self.find(name) if isinstance(name, str) else None
        if number is None:
            raise InvalidModel(f"{where} names {shown(name)}, which is not among the variables.{self._hint(str(name))}")
        return number

    def scopes(self, rows: Sequence[Sequence[Any]], where: Where) -> Ragged[np.int32]:
        """Return the numbers of the variables in each of many lists of the document, as `declared` would."""
        starts = starts_of(np.fromiter(map(len, rows), np.int64, len(rows)))
        try:
            items = np.fromiter(map(self._numbers.__getitem__, chain.from_iterable(rows)), np.int32, starts[-1])
        except (KeyError, TypeError):
            items = np.array([self.declared(name, where(at)) for at, row in enumerate(rows) for name in row], np.int32)
        return Ragged(starts, items)

    def shapes(self, scopes: Ragged[np.int32]) -> Iterator[list[int]]:
        return _rows(self.sizes[scopes.items].tolist(), scopes)

    def named_scopes(self, scopes: Ragged[np.int32]) -> Iterator[list[str]]:
        return _rows(self.named(scopes.items), scopes)

    def named(self, numbers: Indices | Integers) -> list[str]:
        return list(map(self.names.__getitem__, numbers.tolist()))

    def state_index(self, variable: int, state: str) -> int:
        states = self.states[variable]
        if state not in states:
            name = self.names[variable]
            raise UnknownState(
                f"{shown(name)} has no state {shown(state)}; its states are {listed(states) or 'not declared'}.",
                variable=name,
            )
        return states.index(state)

    @cached_property
    def sizes(self) -> Integers:
        """The number of states of each variable; 0 where none were declared."""
        return np.fromiter(map(len, self.states), np.int64, len(self))

    @cached_property
    def latent(self) -> Flags:
        return self._marked("latent")

    @cached_property
    def selected(self) -> Flags:
        """The variables on which the data were selected, which are always among the given."""
        return self._marked("selected")

    def entries(self) -> list[Any]:
        """Return the `variables` of a document in normal form."""
        entries: list[Any] = [
            {"name": name, "states": list(states)} if states else name
            for name, states in zip(self.names, self.states, strict=True)
        ]
        for number, notes in self.notes.items():
            entries[number] = (entries[number] if self.states[number] else {"name": entries[number]}) | dict(notes)
        return entries

    def _marked(self, mark: str) -> Flags:
        flags = np.zeros(len(self), np.bool_)
        flags[[number for number, notes in self.notes.items() if mark in notes]] = True
        return flags

    def _hint(self, name: str) -> str:
        return suggestion(name, self.names) or f" Its variables are {listed(self.names, 5)}."


def read_variables(entries: Any) -> Variables:
    entries = a_list(entries, "'variables'")
    if not entries:
        raise InvalidModel("'variables' is empty; a model needs at least one variable.")
    check_size(len(entries), MAX_VARIABLES, "variables")
    names: list[Any] = [entry.get("name") if isinstance(entry, dict) else entry for entry in entries]
    all_names(names, lambda number: f"The name of variable {number + 1}")
    states: list[States] = [()] * len(entries)
    notes: dict[int, Notes] = {}
    checked: dict[States, States] = {}
    for number, entry in enumerate(entries):
        if not isinstance(entry, dict):
            continue
        if "states" in entry:
            states[number] = _read_states(entry["states"], entry["name"], checked)
        if len(entry) > 1 + ("states" in entry):
            with about(variable=entry["name"]):
                if read := _read_notes(entry, f"Variable {shown(entry['name'])}"):
                    notes[number] = read
    return Variables(names, states, notes)


def first_repeat(scopes: Ragged[np.int32]) -> int | None:
    """Return the first scope that has a variable twice."""
    keys = np.sort(scopes.owners.astype(np.int64) << 32 | scopes.items)
    repeats = keys[1:][keys[1:] == keys[:-1]]
    return int(repeats[0] >> 32) if repeats.size else None


def _rows(items: list[Any], scopes: Ragged[np.int32]) -> Iterator[list[Any]]:
    return (items[start:stop] for start, stop in pairwise(scopes.starts.tolist()))


def _read_states(value: Any, name: str, checked: dict[States, States]) -> States:
    """Most variables share their states with others, so each distinct list is checked and kept once."""
    try:
        if isinstance(value, (list, tuple)):
            return checked[tuple(value)]
    except (KeyError, TypeError):
        pass
    with about(variable=name):
        states = tuple(a_list(value, f"The states of {shown(name)}"))
        if not states:
            raise InvalidModel(f"The list of states of {shown(name)} is empty; give at least one, or leave it out.")
        all_names(states, lambda _: f"A state of {shown(name)}")
        distinct(states, f"the states of {shown(name)}")
    return checked.setdefault(states, states)


def _read_notes(entry: dict[str, Any], where: str) -> Notes:
    an_object(entry, where, ["name"], ["states", "latent", "selected", "label", "position", "marks"])
    notes: dict[str, Any] = {
        flag: True for flag in ("latent", "selected") if a_flag(entry.get(flag, False), f"{where}: {flag!r}")
    }
    if len(notes) == 2:
        raise InvalidModel(f"{where} is both latent and selected, but a selected variable is always given.")
    if entry.get("label", "") != "":
        notes["label"] = a_name(entry["label"], f"{where}: 'label'")
    if "position" in entry:
        place = f"{where}: 'position'"
        notes["position"] = [a_number(coordinate, place) for coordinate in a_list(entry["position"], place, 2)]
    if marks := a_list(entry.get("marks", []), f"{where}: 'marks'"):
        notes["marks"] = sorted({a_name(mark, f"{where}: a mark") for mark in marks})
    return notes
