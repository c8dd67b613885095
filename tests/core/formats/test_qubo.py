import itertools

import numpy as np
import pytest
from pytest import approx

from sepset_core.errors import InvalidModel
from sepset_core.formats import read_model
from sepset_core.ising import SpinSystem

TERMS = [(1, 1, -3), (2, 2, 2.5), (4, 4, -1), (1, 2, 4), (3, 2, -2), (3, 4, 0.5)]
LINES = "".join(f"{i} {j} {weight}\n" for i, j, weight in TERMS)


def objective(x, off_diagonal=1):
    return sum(w * x[i] if i == j else off_diagonal * w * x[i] * x[j] for i, j, w in TERMS)


@pytest.mark.parametrize(
    ("text", "filename", "values", "expected", "warnings"),
    [
        (f"c made up\np qubo 0 9 3 3\nc nodes\n{LINES}", "a.txt", (0, 1), objective, 0),
        (f"c offset = -2\np  qubo unconstrained 5 3 3\n{LINES}", "a.qubo", (0, 1), lambda x: objective(x) - 2, 0),
        (f"# vartype=BINARY\n{LINES}", "a.txt", (0, 1), objective, 0),
        (f"# vartype=SPIN\n{LINES}", "a.coo", (-1, 1), objective, 0),
        (LINES, "a.coo", (0, 1), objective, 1),
        (f"4 6\n{LINES}", "a.sparse", (0, 1), lambda x: objective(x, 2), 0),
        (f"4 9\n{LINES}2 1 4\n2 3 -2\n4 3 0.5\n", "a.bq", (0, 1), lambda x: objective(x, 2), 0),
        (f" 2\n 4 6\n{LINES} 1 1\n1 1 5\n", "bqp4.txt", (0, 1), lambda x: -objective(x, 2), 2),
    ],
)
def test_the_energy_is_the_files_objective(text, filename, values, expected, warnings):
    model = read_model(text.encode(), filename)
    assert list(model.variables.names) == ["1", "2", "3", "4"] and len(model.warnings) == warnings
    for ups in itertools.product((0, 1), repeat=4):
        energy = SpinSystem(model).hamiltonian.energy(2 * np.array(ups) - 1)
        assert energy == approx(expected({number: values[up] for number, up in enumerate(ups, 1)}))


@pytest.mark.parametrize(
    ("text", "format", "line", "words"),
    [
        (LINES, "qubo", 1, "p qubo"),
        (f"c\np qubo 0 4 3 3\n{LINES}", "qubo", 5, "from 0 to 3"),
        (f"p qubo 0 5 3 4\n{LINES}", "qubo", 2, "ends after 18"),
        (f"p qubo 0 5 3 2\n{LINES}", "qubo", 7, "go on"),
        ("p qubo 0 5 0 0\n", "qubo", 1, "no variables"),
        ("# vartype=INTEGER\n0 0 1\n", "coo", 1, "BINARY or SPIN"),
        ("0 0 1\n0 1\n1 1 2 3\n", "coo", 2, "three numbers"),
        ("0 0 1\n0 1.5 1\n", "coo", 2, "needs variables"),
        ("0 0 1e999\n", "coo", 1, "finite"),
        (f"3 6\n{LINES}", "beasley", 4, "from 1 to 3"),
        (f"4 6\n{LINES}", "gset", 2, "beasley"),
    ],
)
def test_a_bad_file_is_refused_at_its_line(text, format, line, words):
    with pytest.raises(InvalidModel, match=words) as refusal:
        read_model(text.encode(), format=format)
    assert refusal.value.figures["line"] == line
