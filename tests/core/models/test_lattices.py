import numpy as np
import pytest
from pytest import approx

from sepset_core.errors import InvalidModel, TooLarge
from sepset_core.graphs.unit_cells import PLANAR_CELLS
from sepset_core.ising import SpinSystem
from sepset_core.models import build_model
from tests.oracles.ising import BODY_CENTRED, LADDER, LONG_BONDS, SECOND_NEIGHBOURS, energies, lattice, tiled


@pytest.mark.parametrize(("name", "degree"), [("triangular", 6), ("honeycomb", 3), ("kagome", 4)])
def test_a_named_lattice_joins_just_the_sites_that_are_one_apart(name, degree):
    graph, cell = build_model(tiled(name, 5, 5, boundary="open")).graph, PLANAR_CELLS[name]
    points = ((np.indices((5, 5)).reshape(2, -1).T @ cell.vectors)[:, None] + cell.positions).reshape(-1, 2)
    near = np.argwhere(np.triu(np.linalg.norm(points[:, None] - points, axis=-1) < 1.01, 1))
    assert np.array_equal(near, graph.edges) and graph.neighbors.lengths.max() == degree


@pytest.mark.parametrize("boundary", ["periodic", "open"])
@pytest.mark.parametrize("cell", ["triangular", "honeycomb", "kagome", SECOND_NEIGHBOURS, LONG_BONDS])
@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (2, 2), (4, 3), (2, 6)])
def test_short_sides_fold_bonds_onto_each_other(shape, cell, boundary):
    random = np.random.default_rng(1)
    count = len(build_model(tiled(cell, *shape)).graph.lattice.cell.bonds)
    document = tiled(cell, *shape, boundary=boundary, coupling=random.choice([-1, 0, 1, 1], count).tolist(), offset=2)
    model = build_model(document)
    spins, graph = random.choice([-1, 1], len(model.variables)), model.graph
    assert SpinSystem(model).hamiltonian.energy(spins) == approx(energies(document, spins)[0])
    pairs = {tuple(sorted(pair)) for pair in graph.grid.neighbors(np.arange(len(graph))).T.tolist()}
    assert pairs == set(map(tuple, graph.edges.tolist())) and graph.grid.edge_count == len(pairs)
    assert build_model(model.document()).digest == model.digest


@pytest.mark.parametrize(
    ("document", "frustrated"),
    [
        (tiled("honeycomb", 3, 5, coupling=-1), False),
        (tiled("honeycomb", 4, 4, coupling=-1, field=0.1), True),
        (tiled("triangular", 4, 4, coupling=-1), True),
        (tiled("triangular", 4, 4, coupling=[-1, -1, 1]), False),
        (tiled("triangular", 3, 4, coupling=[-1, -1, 1]), True),
        (tiled("kagome", 4, 4, coupling=-1), True),
        (tiled(BODY_CENTRED, 3, 3, 3, coupling=-1), False),
        (tiled(LADDER, 6, coupling=[-1, -1, -1, -1]), False),
        (lattice(6, 6, coupling={"random": "bimodal", "negative": 1, "dilution": 0.3, "seed": 1}), False),
    ],
)
def test_the_cell_tells_whether_a_lattice_is_frustrated(document, frustrated):
    system = SpinSystem(build_model(document))
    assert system.is_frustrated == frustrated == (system.hamiltonian.satisfying is None)
    if not frustrated:
        assert system.hamiltonian.energy(system.ordered()) == -abs(system.hamiltonian.couplings).sum()


def test_defaults_are_left_out_of_the_normal_form():
    plain = lattice(4, 4, coupling={"random": "bimodal", "seed": 1})
    spelled = tiled("hypercubic", 4, 4, coupling=plain["coupling"] | {"negative": 0.5, "dilution": 0}, offset=0)
    assert build_model(spelled).canonical() == build_model(plain).canonical()


def test_a_seed_draws_the_signs_of_pcg64s_words():
    couplings = build_model(lattice(9, 7, coupling={"random": "bimodal", "seed": 5})).distribution
    assert np.array_equal(couplings.couplings_of(1) > 0, np.random.PCG64([5, 1]).random_raw(63) >> 63)


def test_disorder_has_the_stated_chances_and_each_draw_is_independent():
    coupling = {"random": "bimodal", "negative": 0.2, "dilution": 0.3, "seed": 1}
    own = build_model(lattice(200, 200, coupling=coupling, field={"random": "gaussian", "scale": 2, "seed": 1}))
    draws = [own.distribution.varied(None, draw) for draw in range(2)]
    terms = [values for draw in draws for values in (draw.couplings_of(0), draw.couplings_of(1), draw.fields)]
    assert [(terms[0] == value).mean() for value in (-1, 0, 1)] == approx([0.14, 0.3, 0.56], abs=0.01)
    assert terms[2].std() == approx(2, abs=0.03) and np.array_equal(terms[2], own.distribution.fields)
    assert np.corrcoef(terms) == approx(np.eye(6), abs=0.025)


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (tiled("kagome", 4), "two sides"),
        (tiled("square", 4, 4), "hypercubic"),
        (tiled({"bonds": []}, 4), "empty"),
        (tiled({"bonds": [[0, 1, [1]]]}, 4), "'sites' is 1"),
        (tiled({"bonds": [[0, 0, [1]]]}, 4, 4), "each axis"),
        (tiled({"bonds": [[0, 0, [5]]]}, 4), "−4 to 4"),
        (tiled({"bonds": [[0, 0, [0]]]}, 4), "itself"),
        (tiled({"bonds": [[0, 0, [1]], [0, 0, [-1]]]}, 4), "twice"),
        (tiled(SECOND_NEIGHBOURS | {"vectors": [[1, 1], [2, 2]]}, 4, 4), "independent"),
        (tiled(SECOND_NEIGHBOURS | {"positions": [[1]]}, 4, 4), "coordinates"),
        (tiled("honeycomb", 4, 4, coupling=[1, 1]), "each bond of the unit cell"),
        (lattice(4, coupling={"random": "bimodal", "negative": 1.5, "seed": 1}), "from 0 to 1"),
        (lattice(4, coupling={"random": "gaussian", "negative": 0.1, "seed": 1}), "bimodal"),
        (lattice(4, field={"random": "gaussian", "scale": 0, "seed": 1}), "above zero"),
        (lattice(4, offset="1"), "finite number"),
    ],
)
def test_a_bad_lattice_is_named_as_such(document, words):
    with pytest.raises(InvalidModel, match=words):
        build_model(document)


def test_the_limit_counts_sites_and_not_cells():
    with pytest.raises(TooLarge):
        build_model(tiled("kagome", 2**18, 2**17))
