"""Names of models, datasets, aliases and owners."""

import re

from sepset_core.errors import InvalidRequest, shown

NAME_PATTERN = r"[A-Za-z0-9_][A-Za-z0-9._-]{0,127}"
_NAME = re.compile(NAME_PATTERN)


def is_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


def check_name(text: str, what: str) -> str:
    if not is_name(text):
        raise InvalidRequest(
            f"{shown(text)} cannot be the name of {what}; use up to 128 letters, digits, '.', '_' and '-', "
            "starting with a letter, a digit or '_'."
        )
    return text
