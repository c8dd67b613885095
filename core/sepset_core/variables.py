"""A model's variables: names, states and notes, held by column so that a million stay cheap."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np

from sepset_core.arrays import Flags, Indices, Integers, Pairs, Ragged, starts_of
from sepset_core.errors import InvalidModel, UnknownState, UnknownVariable, listed, shown, suggestion
from sepset_core.spelling import Value, find_spelling, spelt_number

States = tuple[str, ...]
Notes = Mapping[str, Any]


class Variables:
    """Variables are numbered in declared order, and everything else in the core refers to them by that number.

    `states[i]` is empty where none were declared. `notes` has an entry for each variable that is `continuous`,
    `latent` or `selected`, or has `cuts`, a `label`, a `position` or `marks`.
    """

    def __init__(self, names: Sequence[str], states: Sequence[States], notes: Mapping[int, Notes]) -> None:
        self.names, self.states, self.notes = names, states, notes
        self._numbers = dict(zip(names, range(len(names)), strict=True))
        if len(self._numbers) < len(names):
            distinct(names, "the model's variables")

    def __len__(self) -> int:
        return len(self.names)

    def find(self, name: str) -> int | None:
        """Return the number of a variable, or None if there is none of this name."""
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

    def scopes(self, rows: Sequence[Sequence[Any]], where: Callable[[int], str]) -> Ragged[np.int32]:
        """Return the numbers of the variables in each of many lists of the document, as `declared` would."""
        starts = starts_of(np.fromiter(map(len, rows), np.int64, len(rows)))
        try:
            items = np.fromiter(map(self._numbers.__getitem__, chain.from_iterable(rows)), np.int32, starts[-1])
        except (KeyError, TypeError):
            items = np.array([self.declared(name, where(at)) for at, row in enumerate(rows) for name in row], np.int32)
        return Ragged(starts, items)

    def shapes(self, scopes: Ragged[np.int32]) -> Iterator[list[int]]:
        """Yield the shape of a table over each scope."""
        return _rows(self.sizes[scopes.items].tolist(), scopes)

    def named_scopes(self, scopes: Ragged[np.int32]) -> Iterator[list[str]]:
        return _rows(self.named(scopes.items), scopes)

    def named(self, numbers: Indices | Integers) -> list[str]:
        return list(map(self.names.__getitem__, numbers.tolist()))

    def named_pairs(self, pairs: Pairs) -> list[list[str]]:
        names = self.names
        return [[names[first], names[second]] for first, second in zip(*pairs.T.tolist(), strict=True)]

    def states_of(self, variable: int) -> States:
        return self.states[variable]

    def find_state(self, variable: int, value: Value) -> int | None:
        """Return the number of the state that a value is, or is the only other spelling of; None if there is none.

        With cuts, a number finds the state whose range holds it. Text that is exactly a state is that state.
        """
        states, cuts = self.states_of(variable), self.cuts_of(variable)
        if cuts is not None and value not in states and (number := spelt_number(value)) is not None:
            return bisect_right(cuts, number)
        return find_spelling(states, value)

    def number_of(self, variable: int, value: Value) -> float:
        """Return the number that a question gives a continuous variable, or raise `UnknownState`."""
        number = value if type(value) is float and math.isfinite(value) else spelt_number(value)
        if number is None:
            name = self.names[variable]
            raise UnknownState(f"{shown(name)} is continuous, so it takes a number, not {shown(value)}.", variable=name)
        return number

    def state_index(self, variable: int, value: Value) -> int:
        """Return the number of a state that a question names, or raise `UnknownState`."""
        state = self.find_state(variable, value)
        if state is None:
            (name,), states = self.named(np.array([variable])), self.states_of(variable)
            known = f"its states are {listed(states) or 'not declared'}"
            if self.is_continuous(variable):
                known = "it is continuous"
            raise UnknownState(f"{shown(name)} has no state {shown(value)}; {known}.", variable=name)
        return state

    @cached_property
    def sizes(self) -> Integers:
        """The number of states of each variable; 0 where none were declared."""
        return np.fromiter(map(len, self.states), np.int64, len(self))

    def is_continuous(self, variable: int) -> bool:
        return "continuous" in self.notes.get(variable, ())

    def cuts_of(self, variable: int) -> Sequence[float] | None:
        """Return the numbers at which each state but the first begins, if the variable's states are ranges."""
        cuts: Sequence[float] | None = self.notes.get(variable, {}).get("cuts")
        return cuts

    @cached_property
    def continuous(self) -> Flags:
        return self._flagged("continuous")

    @cached_property
    def latent(self) -> Flags:
        return self._flagged("latent")

    @cached_property
    def selected(self) -> Flags:
        """The variables on which the data were selected, which are always among the given."""
        return self._flagged("selected")

    @cached_property
    def observed(self) -> Flags:
        """The variables that data can show to vary: neither latent nor selected."""
        return ~(self.latent | self.selected)

    def entries(self) -> list[Any]:
        """Return the `variables` of a document in normal form."""
        entries: list[Any] = [
            {"name": name, "states": list(states)} if states else name
            for name, states in zip(self.names, self.states, strict=True)
        ]
        for number, notes in self.notes.items():
            entries[number] = (entries[number] if self.states[number] else {"name": entries[number]}) | dict(notes)
        return entries

    def _flagged(self, note: str) -> Flags:
        flags = np.zeros(len(self), np.bool_)
        flags[[number for number, notes in self.notes.items() if note in notes]] = True
        return flags

    def _hint(self, name: str) -> str:
        return suggestion(name, self.names) or f" Its variables are {listed(self.names, 5)}."


def _rows(items: list[Any], scopes: Ragged[np.int32]) -> Iterator[list[Any]]:
    return (items[start:stop] for start, stop in pairwise(scopes.starts.tolist()))


def distinct(names: Sequence[str], where: str) -> None:
    """Raise `InvalidModel` at the first name that occurs twice."""
    if len(set(names)) < len(names):
        seen = set()
        for name in names:
            if name in seen:
                raise InvalidModel(f"{shown(name)} occurs twice in {where}.")
            seen.add(name)
