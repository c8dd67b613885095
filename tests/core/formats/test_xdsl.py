import math
from itertools import product

import numpy as np
import pytest

from sepset_core.errors import UnsupportedModel
from sepset_core.formats import read_model, write_model
from tests.core.formats.samples import SAMPLES, assert_refused, changed, notes_of, read, tables_of

FAMILY = ("rain", "hose", "wet")


def with_wet(tag, body, states=2):
    start = SAMPLES["xdsl"].split('<cpt id="wet">')[0]
    own = "".join(f'<state id="s{state}" />' for state in range(states))
    return f'{start}<{tag} id="wet">{own}<parents>rain hose</parents>\n{body}</{tag}></nodes></smile>'


def noisy_max(strengths, parameters, states=2):
    return with_wet("noisymax", f"<strengths>{strengths}</strengths><parameters>{parameters}</parameters>", states)


def test_comments_are_kept_and_what_is_dropped_is_named():
    text = changed("xdsl", '<cpt id="wet">', '<cpt id="wet" diagtype="target" novel="1">')
    text = text.replace("<genie>", "<genie><comment>A garden</comment><submodel>").replace(
        "</genie>", "</submodel></genie>"
    )
    model = read(text.replace("</position>", r"</position><comment>Dew &amp; rain\nor a hose</comment>"), "xdsl")
    assert model.warnings[0].endswith("roles in diagnosis, 'novel', comments that are not on a node, submodels.")
    for format in ("json", "xdsl", "net"):
        again = read_model(write_model(model, format).content, format=format)
        assert notes_of(again)["wet"]["description"] == "Dew & rain\nor a hose"
    assert "descriptions of: 'wet'" in write_model(model, "bif").warnings[0]


def test_a_deterministic_node_has_one_state_in_each_row():
    model = read(with_wet("deterministic", "<resultingstates>s0 s0 s1 s1 s1 s0</resultingstates>"), "xdsl")
    assert tables_of(model)[FAMILY] == [1, 0, 1, 0, 0, 1, 0, 1, 0, 1, 1, 0]


@pytest.mark.parametrize("seed", range(5))
def test_noisy_max_is_the_strongest_of_independent_causes(seed):
    rain, hose, leak = np.split(np.random.default_rng(seed).dirichlet([1, 1, 1], 6), [2, 5])
    listed = np.concatenate([rain[[1, 0]], hose[[2, 0, 1]], leak])
    model = read(noisy_max("1 0 2 0 1", " ".join(map(repr, listed.ravel().tolist())), states=3), "xdsl")
    expected = np.zeros((2, 3, 3))
    for raining, hosing, *caused in product(range(2), range(3), range(3), range(3), range(3)):
        causes = (rain[raining], hose[hosing], leak[0])
        expected[raining, hosing, min(caused)] += math.prod(map(np.take, causes, caused))
    assert tables_of(model)[FAMILY] == pytest.approx(expected.ravel(), rel=1e-12)


def test_noisy_max_keeps_a_tiny_leak():
    model = read(noisy_max("0 1 0 1 2", "0 1 " * 5 + "1e-20 1"), "xdsl")
    assert tables_of(model)[FAMILY][0] == 1e-20


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (noisy_max("0 1 0 1 1", "0 1 " * 6), "strengths of 'hose'"),
        (noisy_max("0 1 0 1", "0 1 " * 6), "4 entries, but needs 5"),
        (noisy_max("0 1 0 1 2", "0 1 " * 5), "10 entries, but needs 12"),
        (noisy_max("0 1 0 1 2", "0 1 " * 4 + "0 2 0 0.5"), "must sum to 1"),
        (with_wet("deterministic", "<resultingstates>s0 s0 s1 s1 s1 s2</resultingstates>"), "no state 's2'"),
    ],
)
def test_faults_are_refused_with_their_line(text, words):
    assert_refused(text, "xdsl", 6, words)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        *((with_wet(tag, ""), 5) for tag in ("decision", "utility", "equation", "noisyadder")),
        (changed("xdsl", '<cpt id="wet">', '<cpt id="wet" dynamic="plate">'), 5),
        (changed("xdsl", "</nodes>", '</nodes><dynamic><cpt id="wet" order="1" /></dynamic>'), 7),
    ],
)
def test_other_nodes_are_unsupported(text, line):
    assert_refused(text, "xdsl", line, "'wet'", UnsupportedModel)
