"""A digest of all that a kernel's machine code depends on, and of as little else as can be.

A kernel depends on its bytecode and options, and on the values that it names: constants, types and other kernels.
Comments, docstrings, line numbers and paths do not count. Intrinsics and numba types are different, since what a module
registers with numba cannot be traced by name: there, all the code of the defining module counts.
"""

import ast
import dis
import enum
import hashlib
import inspect
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import llvmlite
import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.dispatcher import Dispatcher
from numba.core.typing import Signature

_LIBRARIES = {"numba", "numpy", "llvmlite", *sys.stdlib_module_names}
"""Their versions stand for their contents."""

_COMPILER = "sepset_core.kernels.compiler"
"""It changes machine code only through a kernel's options."""

_SETTINGS = ("OPT", "BOUNDSCHECK", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO_DEFAULT", "USING_SVML")
_LITERALS = (type(None), type(...), bool, int, float, complex, str, bytes, range, slice, np.dtype, ir.Type, ir.Constant)
_CALLING_FLAGS = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS | inspect.CO_GENERATOR
_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]
_TAKES_CONSTANT = frozenset(dis.hasconst)
_IMPORTED_AT = time.time()


class Untraceable(TypeError):
    """A kernel uses a value whose changes would go unnoticed."""


class _Unit(NamedTuple):
    """The digest of a kernel, function, module or signature alone, and the other units that it names."""

    digest: bytes
    reached: list[Any]


def fingerprint(kernel: Dispatcher, signature: Any) -> str:
    """Return a digest that changes whenever the machine code of `kernel` for `signature` might."""
    return _digest(kernel, signature, _first_read)


def is_unchanged(kernel: Dispatcher, signature: Any) -> bool:
    """Say whether the constants that `kernel` reaches still have the values that its fingerprint was made from."""
    return fingerprint(kernel, signature) == _digest(kernel, signature, _read)


def _digest(kernel: Dispatcher, signature: Any, read: Callable[[Any], _Unit]) -> str:
    tools = [sys.version, numba.__version__, llvmlite.__version__, np.__version__]
    settings = [getattr(numba.config, name) for name in _SETTINGS]
    processor = kernel.targetctx.codegen().magic_tuple()
    digest = hashlib.sha256(repr([tools, settings, processor]).encode())
    numbers: dict[Any, int] = {}
    units = [_read((kernel, signature))]
    for unit in units:
        for reached in unit.reached:
            if reached not in numbers:
                numbers[reached] = len(units)
                units.append(read(reached))
        digest.update(unit.digest + repr([numbers[reached] for reached in unit.reached]).encode())
    return digest.hexdigest()[:32]


def _read(subject: Any) -> _Unit:
    reader = _Reader()
    if isinstance(subject, Dispatcher):
        description = reader.kernel(subject)
    elif isinstance(subject, FunctionType):
        description = reader.extension(subject)
    elif isinstance(subject, ModuleType):
        description = reader.module(subject)
    else:
        description = reader.value(subject)
    return _Unit(hashlib.sha256(repr(description).encode()).digest(), reader.reached)


_first_read = cache(_read)


class _Reader:
    """Describes one unit as nested lists of literals, and notes the other units that it names."""

    def __init__(self) -> None:
        self.reached: list[Any] = []
        self._attributes: list[str] = []
        self._open_modules: list[ModuleType] = []

    def kernel(self, kernel: Dispatcher) -> Any:
        function = kernel.py_func
        codes = list(_nested(function.__code__))
        self._attributes = sorted({name for code in codes for name in code.co_names})
        names = dict.fromkeys(
            code.co_names[argument >> 1]
            for code in codes
            for operation, argument in _instructions(code)
            if operation == _LOAD_GLOBAL
        )
        named = {name: function.__globals__[name] for name in names if name in function.__globals__}
        options = sorted(kernel.targetoptions.items())
        # Cached code imports its module by name.
        return [function.__module__, self._function(function), self.value([named, options, kernel.locals])]

    def extension(self, function: FunctionType) -> Any:
        self.reached.append(sys.modules[function.__module__])
        return self._function(function)

    def module(self, module: ModuleType) -> Any:
        tree = _syntax(module)
        self._attributes = tree.attributes
        described = [tree.text]
        for name in tree.names:
            value = vars(module).get(name)
            try:
                described.append(self.value(value))
            except Untraceable:
                described.append(type(value).__qualname__)
        return described

    def value(self, value: Any) -> Any:
        if isinstance(value, enum.Enum):
            return [self._class(type(value)), value.name]
        if isinstance(value, np.ndarray | np.generic):
            return [repr(value.dtype), value.shape, value.strides, hashlib.sha256(value.tobytes()).digest()]
        if isinstance(value, _LITERALS):
            return repr(value)
        if isinstance(value, tuple | list):
            return [self._class(type(value)), *map(self.value, value)]
        if isinstance(value, set | frozenset):
            return ["set", *map(self.value, sorted(value, key=repr))]
        if isinstance(value, dict):
            return ["dict", *map(self.value, value.items())]
        if isinstance(value, CodeType):
            return self._code(value)
        if isinstance(value, ModuleType):
            return self._attributes_of(value)
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, Signature):
            return self.value([value.return_type, value.args])
        if isinstance(value, types.Omitted):
            return ["omitted", self.value(value.value)]
        if isinstance(value, types.Type):
            return [self._class(type(value)), self.value(value.key)]
        return self._callable(value)

    def _callable(self, value: Any) -> Any:
        if isinstance(value, Dispatcher) or (isinstance(value, FunctionType) and not _is_library(value.__module__)):
            self.reached.append(value)
            return "unit"
        if hasattr(value, "__wrapped__"):
            return self.value(value.__wrapped__)
        if isinstance(value, FunctionType) and value.__module__ == _COMPILER:
            return "compiler"
        if isinstance(value, FunctionType | BuiltinFunctionType | np.ufunc):
            return [getattr(value, "__module__", None), value.__name__]
        raise Untraceable(f"A kernel cannot use {value!r}: the cache would not notice when it changes.")

    def _function(self, function: FunctionType) -> Any:
        enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
        parts = [function.__code__, function.__defaults__, function.__kwdefaults__, enclosed]
        return [function.__qualname__, self.value(parts)]

    def _code(self, code: CodeType) -> Any:
        # Constants go by value, since a new docstring shifts their numbers.
        instructions = [
            (operation, self.value(code.co_consts[argument]) if operation in _TAKES_CONSTANT else argument)
            for operation, argument in _instructions(code)
        ]
        parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        calling = [parameters, code.co_argcount, code.co_flags & _CALLING_FLAGS]
        return [calling, instructions, code.co_names, code.co_exceptiontable]

    def _class(self, kind: type) -> Any:
        name = [kind.__module__, kind.__qualname__]
        if _is_library(kind.__module__) or issubclass(kind, BaseException):
            return name
        if issubclass(kind, enum.Enum):
            return [name, self.value({member.name: member.value for member in kind})]
        if issubclass(kind, tuple):
            return [name, self.value([getattr(kind, "_fields", None), getattr(kind, "_field_defaults", None)])]
        self.reached.append(sys.modules[kind.__module__])
        return name

    def _attributes_of(self, module: ModuleType) -> Any:
        if _is_library(module.__name__) or module in self._open_modules:
            return module.__name__
        self._open_modules.append(module)
        try:
            return self.value({name: vars(module)[name] for name in self._attributes if name in vars(module)})
        finally:
            self._open_modules.pop()


class _Syntax(NamedTuple):
    text: str
    names: list[str]
    attributes: list[str]


@cache
def _syntax(module: ModuleType) -> _Syntax:
    """Return a module's code without its docstrings and imports, and the names in it."""
    source = Path(inspect.getfile(module))
    if not source.exists() or source.stat().st_ctime > _IMPORTED_AT:
        # The file may no longer hold the code that is running, which can then share nothing with other processes.
        return _Syntax(secrets.token_hex(), [], [])
    tree = ast.parse(source.read_bytes())
    tree.body = [statement for statement in tree.body if not isinstance(statement, ast.Import | ast.ImportFrom)]
    names, attributes = set(), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [statement for statement in node.body if not _is_docstring(statement)]
        elif isinstance(node, ast.Name) and node.id != "__name__":
            names.add(node.id)
        elif isinstance(node, ast.Attribute):
            attributes.add(node.attr)
    return _Syntax(ast.dump(tree), sorted(names), sorted(attributes))


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _is_library(module: str) -> bool:
    return module == _COMPILER or module.partition(".")[0] in _LIBRARIES


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _instructions(code: CodeType) -> Iterator[tuple[int, int]]:
    """Yield each operation with its argument. `dis.get_instructions` is slow enough to delay a start."""
    extension = 0
    for operation, argument in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation == dis.EXTENDED_ARG:
            extension = (extension | argument) << 8
        elif operation:
            yield operation, extension | argument
            extension = 0
