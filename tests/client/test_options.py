from pathlib import Path

import click

from sepset.catalog import entries
from sepset.cli.options import parameters_for


def test_an_optional_model_is_a_name_or_a_file():
    command = click.Command("learn", params=parameters_for(entries()["learn"]))
    found = [command.make_context("learn", ["days", "--start", text]).params["start"] for text in ("old@2", "./a.bif")]
    assert found == ["old@2", Path("a.bif")]
