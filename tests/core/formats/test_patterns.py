import importlib
import pkgutil
import re
from re import _constants, _parser

from sepset_core import formats


def possessive_bodies(node):
    if isinstance(node, tuple) and node and node[0] is _constants.POSSESSIVE_REPEAT:
        yield node[1][2]
    if isinstance(node, (tuple, list, _parser.SubPattern)):
        for child in node:
            yield from possessive_bodies(child)


def test_no_reader_repeats_a_group_in_the_way_that_early_releases_of_python_3_11_get_wrong():
    modules = [
        formats,
        *(
            importlib.import_module(each.name)
            for each in pkgutil.iter_modules(formats.__path__, f"{formats.__name__}.")
        ),
    ]
    patterns = [value.pattern for module in modules for value in vars(module).values() if isinstance(value, re.Pattern)]
    bodies = [(pattern, body) for pattern in patterns for body in possessive_bodies(_parser.parse(pattern))]
    assert bodies
    assert [
        pattern
        for pattern, body in bodies
        if body.getwidth() != (1, 1) and (len(body) > 1 or body[0][0] is not _constants.ATOMIC_GROUP)
    ] == []
