import importlib
import math
import sys
from textwrap import dedent

import numba
import pytest
from numba import types

from sepset_core.kernels import fingerprints
from sepset_core.kernels.compiler import kernel
from sepset_core.kernels.fingerprints import Untraceable, fingerprint

MODULES = {
    "toy_constants": """
        import numpy as np
        SCALE, WIDTH, UNUSED = 2, 64, 7
        TABLE = np.arange(2000)
        OFFSETS = (1, (2.0, 3))
        MESSAGE = "too large"
    """,
    "toy_intrinsics": '''
        """Before."""
        from llvmlite import ir
        from numba import types
        from numba.extending import intrinsic, lower_builtin
        from sepset_core.kernels.compiler import kernel
        from toy_constants import WIDTH

        lower_builtin("toy operator", types.int64)(lambda *_: ir.IntType(WIDTH)(10))
        subroutine = kernel(_nrt=False)

        def operation(emit):
            typed = types.int64(types.int64), lambda context, builder, signature, values: emit(builder, *values)
            return intrinsic(lambda _, value: typed)

        @operation
        def doubled(builder, value):
            return builder.add(value, value)

        @operation
        def squared(builder, value):
            return builder.mul(value, value)
    ''',
    "toy_callees": """
        from typing import NamedTuple
        import toy_constants
        from sepset_core.kernels.compiler import kernel
        from toy_constants import OFFSETS, TABLE
        from toy_intrinsics import doubled as step

        class Pair(NamedTuple):
            low: int
            high: int

        def adder(amount):
            return kernel(lambda x: x + amount)

        add = adder(11)

        @kernel(fastmath=False)
        def callee(x, shift=5):
            inner = [TABLE[i] for i in range(3)]
            if x > 100:
                return
            return callee(step(x) * toy_constants.SCALE + OFFSETS[0] + shift + add(x) + inner[0])

        @kernel
        def unrelated(x):
            return x - 13
    """,
    "toy_callers": """
        from sepset_core.kernels.compiler import kernel
        from toy_callees import callee

        @kernel
        def caller(pair):
            return callee(pair.low)
    """,
}


@pytest.fixture
def fingerprint_after(tmp_path_factory, monkeypatch):
    """The caller's fingerprint in a fresh copy of the modules, with one edit."""
    monkeypatch.setattr(fingerprints, "_IMPORTED_AT", math.inf)

    def compute(old="", new="", after_import=lambda folder: None):
        folder = tmp_path_factory.mktemp("modules")
        assert any(old in source for source in MODULES.values())
        for name, source in MODULES.items():
            (folder / f"{name}.py").write_text(dedent(source.replace(old, new)))
        with monkeypatch.context() as patch:
            patch.syspath_prepend(folder)
            try:
                caller = importlib.import_module("toy_callers").caller
                after_import(folder)
                return fingerprint(caller, (numba.typeof(sys.modules["toy_callees"].Pair(1, 2)),))
            finally:
                for name in MODULES:
                    sys.modules.pop(name, None)

    return compute


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("2, 64, 7", "2, 64, 8"),
        ("too large", "too big"),
        ("x - 13", "x - 14"),
        ("Before.", "After,\n\n        at length."),
        ("shift=5):", 'shift=5):\n            """A new docstring."""\n            # And a comment.'),
        ("def doubled(builder, value):", 'def doubled(builder, value):\n            """A new docstring."""'),
        ("from llvmlite import ir", "import toy_constants\n        from llvmlite import ir"),
        ("def caller(pair):", "def caller(pair: tuple) -> int:"),
    ],
)
def test_an_edit_that_leaves_the_machine_code_alone_keeps_the_fingerprint(fingerprint_after, old, new):
    assert fingerprint_after(old, new) == fingerprint_after()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("pair.low", "pair.high"),
        ("x > 100", "x > 101"),
        ("x > 100", "x >= 100"),
        ("range(3)", "range(4)"),
        ("TABLE[i]", "TABLE[-i]"),
        ("shift=5", "shift=6"),
        ("fastmath=False", "fastmath=True"),
        ("adder(11)", "adder(12)"),
        ("2, 64, 7", "3, 64, 7"),
        ("2, 64, 7", "2.0, 64, 7"),
        ("2, 64, 7", "2, 32, 7"),
        ("(2.0, 3)", "(2.0, 4)"),
        ("np.arange(2000)", "np.arange(2000); TABLE[1000] = 0"),
        ("np.arange(2000)", "np.arange(2000).astype(np.uint64)"),
        ("builder.add", "builder.sub"),
        ("doubled as step", "squared as step"),
        ("(WIDTH)(10)", "(WIDTH)(11)"),
        ("low: int\n            high: int", "high: int\n            low: int"),
    ],
)
def test_an_edit_of_anything_that_a_kernel_reaches_changes_the_fingerprint(fingerprint_after, old, new):
    assert fingerprint_after(old, new) != fingerprint_after()


@pytest.mark.parametrize(
    ("owner", "name", "value"),
    [
        (numba, "__version__", "0.1"),
        (numba.config, "BOUNDSCHECK", 1),
        (numba.core.codegen.JITCPUCodegen, "magic_tuple", lambda _: ("another", "processor", "")),
    ],
)
def test_the_compiler_and_the_processor_count(fingerprint_after, monkeypatch, owner, name, value):
    before = fingerprint_after()
    monkeypatch.setattr(owner, name, value)
    assert fingerprint_after() != before


def test_intrinsics_whose_file_changed_under_a_process_are_not_taken_for_the_new_ones(fingerprint_after, monkeypatch):
    edit = "(WIDTH)(10)", "(WIDTH)(11)"
    new = fingerprint_after(*edit)

    def upgrade(folder):
        file = folder / "toy_intrinsics.py"
        file.write_text(file.read_text().replace(*edit))
        monkeypatch.setattr(fingerprints, "_IMPORTED_AT", file.stat().st_ctime - 1)

    assert fingerprint_after(after_import=upgrade) != new


def test_signatures_have_fingerprints_of_their_own():
    identity = kernel(lambda x: x)
    arguments = [
        *(types.int64, types.uint64, types.literal(1), types.literal(2), types.Omitted(1), types.Omitted(2)),
        *(types.int64[:], types.int64[::1], types.int64[::1].copy(readonly=True), types.UniTuple(types.int64, 2)),
    ]
    assert len({fingerprint(identity, (argument,)) for argument in arguments}) == len(arguments)


def test_a_value_that_cannot_be_traced_is_refused():
    opaque = object()
    with pytest.raises(Untraceable, match="cannot use <object"):
        fingerprint(kernel(lambda: opaque), ())


def test_the_compiler_is_known_by_its_name():
    assert kernel.__module__ == fingerprints._COMPILER
