"""pyAgrum's XDSL and UAI files, whose numbers run with the first variable fastest where the formats have the last.

Each table's variables are listed again in the order that its numbers have, so that the usual readers read what pyAgrum
meant. No line changes its number.
"""

import re

from sepset_core.errors import InvalidRequest, UnsupportedModel

LAST_CHECKED = (3, 3)
"""Its writers have had this order from their first versions, 0.18 for UAI and 1.6 for XDSL, up to this one."""

_XDSL_WRITER = re.compile(r'(?:network was created by pyAgrum|app="aGrUM) (\d{1,4})\.(\d{1,4})')
_XDSL_PARENTS = re.compile(r"(?<=<parents>)[^<\n]*+")
# A UAI file has no writer's name, but pyAgrum's are known by the comments that only it lays out so.
_BAYES = re.compile(r"\s*+BAYES\s++\d++\s++[\d ]++\s++\d++\s++(?P<scopes>(?>\d++(?> \d++)++ ++#.*+\s++)++)\d++ *\n")
_BAYES_SCOPE = re.compile(r"^(\d++ )((?>\d++ (?![ #]))*+)", re.MULTILINE)
_MARKOV = re.compile(r"\s*+MARKOV\s++\d++ # nbr Nodes\s++[\d ]++\s++\d++ # nbr Factors\s++(?P<scopes>(?>[\d ]++\n)++)")
_MARKOV_TABLE = re.compile(r"^\d++ # \{([\d, ]*+)\}", re.MULTILINE)


def in_standard_order(text: str, format: str, table_order: str | None) -> tuple[str, list[str]]:
    """Return a file as its format would have it, with a warning if that changed it.

    `table_order` is "standard" to leave every file as it is, or "pyagrum" to trust a version that was not checked.
    """
    if table_order == "standard":
        return text, []
    ordered, is_told = None, table_order == "pyagrum"
    if format == "xdsl":
        ordered = _xdsl(text, is_told)
    elif format == "uai":
        ordered = _bayes(text, is_told) or _markov(text)
    if ordered is None and table_order:
        raise InvalidRequest("table_order=pyagrum is for XDSL files, and for UAI files that have pyAgrum's comments.")
    if ordered is None or ordered == text:
        return text, []
    return ordered, [
        "pyAgrum wrote this file, so its tables were read in pyAgrum's order. If they have been put into the format's "
        "own order since, upload with table_order=standard."
    ]


def _xdsl(text: str, is_told: bool) -> str | None:
    writer = _XDSL_WRITER.search(text) if "pyAgrum " in text or "aGrUM " in text else None
    if not writer and not is_told:
        return None
    ordered = _XDSL_PARENTS.sub(lambda parents: " ".join(reversed(parents[0].split())), text)
    if writer and not is_told and (int(writer[1]), int(writer[2])) > LAST_CHECKED and ordered != text:
        raise UnsupportedModel(
            f"pyAgrum {writer[1]}.{writer[2]} wrote this file, and earlier versions list each table's parents in "
            "reverse. Save it as XMLBIF, or upload with table_order=pyagrum if this one does, or table_order=standard."
        )
    return ordered


def _bayes(text: str, is_told: bool) -> str | None:
    """Each scope has its size, the parents from the fastest on, and then the child."""
    if not (found := _BAYES.match(text)):
        return None
    scopes = _BAYES_SCOPE.sub(
        lambda scope: scope[1] + "".join(f"{parent} " for parent in reversed(scope[2].split())), found["scopes"]
    )
    like_pyagrums = len(re.findall(r"\d   # ", scopes))
    if not is_told and scopes != found["scopes"] and like_pyagrums < scopes.count("#"):
        if not like_pyagrums:
            return None
        raise UnsupportedModel(
            "Some comments of this file are like pyAgrum's, which lists each table's parents in reverse. Upload with "
            "table_order=pyagrum if pyAgrum wrote its numbers, or else with table_order=standard."
        )
    return text[: found.start("scopes")] + scopes + text[found.end("scopes") :]


def _markov(text: str) -> str | None:
    """The scopes are in no order, but a comment on each table lists its variables from the fastest on."""
    if not (found := _MARKOV.match(text)):
        return None
    orders = [order.replace(",", " ").split()[::-1] for order in _MARKOV_TABLE.findall(text, found.end())]
    if [sorted(order) for order in orders] != [sorted(line.split()[1:]) for line in found["scopes"].splitlines()]:
        raise UnsupportedModel(
            "pyAgrum wrote this file, but its tables lack the comments that give their order; save it again, or "
            "upload with table_order=standard."
        )
    scopes = "".join(f"{len(order)} {' '.join(order)}\n" for order in orders)
    return text[: found.start("scopes")] + scopes + text[found.end("scopes") :]
