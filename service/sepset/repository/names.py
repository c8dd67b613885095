"""Names of models, datasets, aliases, owners and groups, and the ids of jobs, schedules and webhooks."""

import re
import secrets
import time

from sepset_core.errors import InvalidRequest, shown

NAME_PATTERN = r"[A-Za-z0-9_][A-Za-z0-9._-]{0,127}"
_NAME = re.compile(NAME_PATTERN)
_OWNER = re.compile(r"[A-Za-z0-9_][A-Za-z0-9._@+'-]{0,127}")
_ID = re.compile(r"[0-9a-f]{32}")


def is_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


def check_name(text: str, what: str) -> str:
    if not is_name(text):
        raise InvalidRequest(
            f"{shown(text)} cannot be the name of {what}; use up to 128 letters, digits, '.', '_' and '-', "
            "starting with a letter, a digit or '_'."
        )
    return text


def is_owner(text: str) -> bool:
    return _OWNER.fullmatch(text) is not None


def check_owner(text: str) -> str:
    """An owner has a name like any other, or an email address."""
    return text if is_owner(text) else check_name(text, "an owner")


def is_group(text: str) -> bool:
    """An identity provider's groups have names such as `/staff/Data Science`."""
    return 0 < len(text) <= 256 and text.isprintable()


def new_id() -> str:
    """Ids sort in the order in which they were made."""
    return f"{time.time_ns():016x}{secrets.token_hex(8)}"


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None
