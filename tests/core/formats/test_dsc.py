import pytest

from sepset_core.errors import UnsupportedModel
from tests.core.formats.samples import SAMPLES, TABLES, assert_refused, changed, read, tables_of


@pytest.mark.parametrize(
    "text",
    [
        changed("dsc", '"garden"', '"garden" { version is 1; }\nproperties { type x = choice of [a, b], "}"; }'),
        changed("dsc", "type : discrete [ 2 ] = {", "category = other; type = discrete[2] choice of {"),
        changed("dsc", "(1, 0) :", "/* rain */ (1 0) ="),
    ],
)
def test_dialects_give_the_same_tables(text):
    assert tables_of(read(text, "dsc")) == TABLES


def test_a_node_may_be_named_default():
    assert tables_of(read(SAMPLES["dsc"].replace("rain", "default"), "dsc"))["default",] == TABLES["rain",]


def test_rows_are_labelled_by_index():
    assert_refused(changed("dsc", "(1, 1)", "(2, 1)"), "dsc", 11, "'rain' has no state '2'")


def test_other_nodes_and_distributions_are_unsupported():
    assert_refused(changed("dsc", "discrete [ 2 ]", "continuous"), "dsc", 2, "'rain'", UnsupportedModel)
    assert_refused(changed("dsc", "(0, 0)", "function: max; (0, 0)"), "dsc", 8, "'max'", UnsupportedModel)
