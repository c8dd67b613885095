import pytest

from tests.core.formats.samples import SAMPLES, assert_refused, changed, read


def test_weights_are_energies_and_spins_count_from_one():
    model = read(SAMPLES["gset"], "gset")
    assert (model.distribution.convention, list(model.variables.names)) == ("energy", ["1", "2", "3", "4"])
    assert model.document()["couplings"] == [["1", "2", 1], ["1", "4", 3], ["2", "3", -2.5]]
    assert model.distribution.bonds.couplings.tolist() == [-1, -3, 2.5]


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("4 1 3", "0 1 3", 4, "from 1 to 4"),
        ("2 3 -2.5", "2 2 -2.5", 3, "itself"),
        ("-2.5", "1e999", 3, "finite"),
        ("4 3 J", "4 2", 4, "2 edges"),
        ("4 3 J", "4 4", 2, "ends after 9"),
        ("4 3 J", "0 3", 1, "no nodes"),
    ],
)
def test_faults_are_refused_with_their_line(old, new, line, words):
    assert_refused(changed("gset", old, new), "gset", line, words)
