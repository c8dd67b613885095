"""The variables of a model with plates, which stay rolled up until something asks for all their names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product

import numpy as np

from sepset_core.arrays import Indices, Integers
from sepset_core.errors import InvalidModel, listed, shown, suggestion
from sepset_core.limits import MAX_VARIABLES, check_size
from sepset_core.variables import Notes, States, Variables

_COPY_NAME = re.compile(r"(.*)\[([1-9][0-9]{0,8}(?:,[1-9][0-9]{0,8}){0,15})\]", re.DOTALL)
_MOST_SUGGESTED_FROM = 100_000


class Copies(Variables):
    """Names are computed, so finding or naming a few builds no list.

    `shapes` has the sizes of the plates around each declared variable that is on any, and `first_copy` the number at
    which each declared variable's copies start.
    """

    def __init__(self, declared: Variables, shapes: Mapping[int, tuple[int, ...]], first_copy: Integers) -> None:
        self._declared, self._shapes, self._first_copy = declared, shapes, first_copy
        for variable, name in enumerate(declared.names):
            if variable not in shapes and self._find_copy(name) is not None:
                raise InvalidModel(f"{shown(name)} occurs twice in the model's variables.")

    def __len__(self) -> int:
        return int(self._first_copy[-1])

    @cached_property
    def names(self) -> Sequence[str]:  # type: ignore[override]
        check_size(len(self), MAX_VARIABLES, "variables")
        return [name for variable in range(len(self._declared)) for name in self._names_of(variable)]

    @cached_property
    def states(self) -> Sequence[States]:  # type: ignore[override]
        every: list[States] = []
        for states, copies in zip(self._declared.states, np.diff(self._first_copy).tolist(), strict=True):
            every += [states] * copies
        return every

    @cached_property
    def notes(self) -> Mapping[int, Notes]:  # type: ignore[override]
        spans = {at: range(*self._first_copy[at : at + 2].tolist()) for at in sorted(self._declared.notes)}
        check_size(sum(map(len, spans.values())), MAX_VARIABLES, "variables")
        return {copy: self._declared.notes[variable] for variable, span in spans.items() for copy in span}

    @cached_property
    def sizes(self) -> Integers:
        return np.repeat(self._declared.sizes, np.diff(self._first_copy))

    def find(self, name: str) -> int | None:
        variable = self._declared.find(name)
        if variable is None or variable in self._shapes:
            return self._find_copy(name)
        return int(self._first_copy[variable])

    def named(self, numbers: Indices | Integers) -> list[str]:
        if "names" in vars(self) or 8 * len(numbers) > len(self):
            return super().named(numbers)
        origins = np.searchsorted(self._first_copy, numbers, side="right") - 1
        return list(map(self._name_of, origins.tolist(), (numbers - self._first_copy[origins]).tolist()))

    def _find_copy(self, name: str) -> int | None:
        match = _COPY_NAME.fullmatch(name)
        if not match or (variable := self._declared.find(match[1])) is None:
            return None
        place, shape = [int(part) - 1 for part in match[2].split(",")], self._shapes.get(variable, ())
        if len(place) != len(shape) or any(at >= size for at, size in zip(place, shape, strict=True)):
            return None
        return int(self._first_copy[variable] + np.ravel_multi_index(place, shape))

    def _name_of(self, variable: int, copy: int) -> str:
        name = self._declared.names[variable]
        if variable not in self._shapes:
            return name
        return f"{name}[{','.join(str(at + 1) for at in np.unravel_index(copy, self._shapes[variable]))}]"

    def _names_of(self, variable: int) -> Iterator[str]:
        name = self._declared.names[variable]
        if variable not in self._shapes:
            return iter([name])
        places = product(*(map(str, range(1, size + 1)) for size in self._shapes[variable]))
        return (f"{name}[{','.join(place)}]" for place in places)

    def _hint(self, name: str) -> str:
        if len(self) <= _MOST_SUGGESTED_FROM:
            return super()._hint(name)
        firsts = [self._name_of(variable, 0) for variable in range(len(self._declared))]
        return suggestion(name, firsts) or f" Its variables include {listed(firsts, 5)}."
