"""Files that pyAgrum saves give the numbers that it holds."""

import re

import numpy as np
import pyagrum
import pytest

from sepset_core.errors import InvalidRequest, UnsupportedModel
from sepset_core.formats import read_model
from tests.core.formats.samples import SAMPLES, TABLES, read, tables_of


@pytest.fixture(scope="module")
def network():
    pyagrum.initRandom(1)
    return pyagrum.fastBN("c[3]->d<-a[4];b->d;b->e[3]<-c;d->f")


def saved(network, path, save=pyagrum.saveBN):
    save(network, str(path))
    return path.read_bytes()


def assert_same(tensor, names, numbers):
    """`numbers` run with the last of `names` fastest."""
    assert np.allclose(tensor.reorganize(names[::-1]).toarray().ravel(), numbers, atol=1e-5)


@pytest.mark.parametrize("suffix", ["xdsl", "uai", "bif", "bifxml", "net"])
def test_a_bayesian_network(network, suffix, tmp_path):
    model = read_model(saved(network, tmp_path / f"m.{suffix}"), f"m.{suffix}")
    for family, numbers in tables_of(model).items():
        names = [network.variable(int(name)).name() for name in family] if suffix == "uai" else family
        assert_same(network.cpt(names[-1]), names, numbers)
    assert any("pyAgrum" in warning for warning in model.warnings) == (suffix in ("xdsl", "uai"))


def test_a_markov_network(tmp_path):
    field = pyagrum.fastMRF("c[3]--a--b[4];d--a;b--e[3];e")
    for factor in read_model(saved(field, tmp_path / "m.uai", pyagrum.saveMRF), "m.uai").document()["factors"]:
        names = [field.variable(int(name)).name() for name in factor["variables"]]
        assert_same(field.factor(set(names)), names, factor["values"])


@pytest.mark.parametrize(
    ("suffix", "old", "new"), [("xdsl", rb"(?<=grum )[\d.]+", b"99.0.0"), ("uai", b"   # f", b" # edited")]
)
def test_a_file_whose_order_is_not_known_is_read_only_as_told(network, suffix, old, new, tmp_path):
    content = saved(network, tmp_path / f"m.{suffix}")
    doubtful = re.sub(old, new, content, flags=re.IGNORECASE)
    with pytest.raises(UnsupportedModel, match="table_order=pyagrum"):
        read_model(doubtful, format=suffix)
    meant = tables_of(read_model(content, format=suffix))
    assert tables_of(read_model(doubtful, format=suffix, table_order="pyagrum")) == meant
    reversed_parents = {(*family[-2::-1], family[-1]): numbers for family, numbers in meant.items()}
    assert tables_of(read_model(doubtful, format=suffix, table_order="standard")) == reversed_parents


def test_other_files_keep_the_formats_order():
    commented = re.sub(r"(?m)^(1 0|1 1|3 0 1 2)$", r"\1 # a scope", SAMPLES["uai"])
    assert tables_of(read(commented, "uai"))["0", "1", "2"] == TABLES["rain", "hose", "wet"]
    with pytest.raises(InvalidRequest, match="is for XDSL"):
        read_model(SAMPLES["uai"].encode(), format="uai", table_order="pyagrum")
