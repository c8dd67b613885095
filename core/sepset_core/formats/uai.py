"""The format of the UAI inference competitions. In a table, the last variable of the scope varies fastest."""

import re
from collections.abc import Mapping
from typing import Any

from sepset_core.formats.builder import located
from sepset_core.formats.counted import Counted
from sepset_core.formats.scanner import Scanner
from sepset_core.models import Document, Model, build_model
from sepset_core.models.limits import MAX_EDGES, MAX_STATES, MAX_TABLE_ENTRIES, MAX_VARIABLES, check_size

_REST = re.compile(r"(?s).*")


def read(text: str) -> Model:
    scanner = Scanner(re.sub("#.*", "", text), r"\w+")
    kind = scanner.keyword("bayes", "markov")
    if not kind:
        raise scanner.expected("'BAYES' or 'MARKOV'")
    line = scanner.line
    numbers = Counted(scanner.require(_REST, "numbers")[0], line)
    count = numbers.whole("the number of variables", 1, MAX_VARIABLES)
    sizes = [numbers.whole("a variable's number of states", 1, MAX_STATES) for _ in range(count)]
    check_size(sum(sizes), MAX_STATES, "states")
    directed = kind == "bayes"
    scopes = []
    for _ in range(numbers.whole("the number of tables", *((count, count) if directed else (0, MAX_EDGES)))):
        length = numbers.whole("the size of a scope", int(directed), count)
        scopes.append([numbers.whole("a variable of a scope", 0, count - 1) for _ in range(length)])
    tables, places = [], []
    for scope in scopes:
        size = 1
        for variable in scope:
            size *= sizes[variable]
            check_size(size, MAX_TABLE_ENTRIES, "entries in one table")
        places.append(numbers.at)
        tables.append(numbers.block("a table", numbers.whole("the size of a table, given its scope,", size, size)))
    numbers.finish("the last table")

    names = list(map(str, range(max(count, *sizes))))
    states = {size: names[:size] for size in set(sizes)}
    document: Document = {
        "kind": "bayesian_network" if directed else "markov_network",
        "variables": [{"name": name, "states": states[size]} for name, size in zip(names, sizes, strict=False)],
    }
    named = zip(([names[variable] for variable in scope] for scope in scopes), tables, strict=True)
    if directed:
        document["tables"] = [{"variable": s[-1], "parents": s[:-1], "probabilities": table} for s, table in named]
    else:
        document["factors"] = [{"variables": scope, "values": table} for scope, table in named]

    def line_of(figures: Mapping[str, Any]) -> int:
        if "factor" in figures:
            return numbers.line_of(places[figures["factor"]])
        variable = int(figures["edge"][1] if "edge" in figures else figures.get("table", 0))
        place = max((at for at, scope in zip(places, scopes, strict=True) if scope[-1:] == [variable]), default=0)
        return numbers.line_of(place + 1 + figures.get("row", 0) * sizes[variable])

    with located(line_of):
        return build_model(document)
