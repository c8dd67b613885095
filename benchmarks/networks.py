"""The networks of Marco Scutari's bnlearn repository, from the copies that pgmpy's package carries."""

import gzip
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from sepset_core.formats import read_model
from sepset_core.models import BayesianNetwork


def bif_bytes(name: str) -> bytes:
    """Return the BIF file of a network such as "alarm" or "munin", uncompressed."""
    path = distribution("pgmpy").locate_file(f"pgmpy/utils/example_models/{name}.bif.gz")
    return gzip.decompress(Path(str(path)).read_bytes())


def gaussian_path(name: str) -> Path:
    """Return pgmpy's JSON of a Gaussian network such as "arth150"."""
    return Path(str(distribution("pgmpy").locate_file(f"pgmpy/utils/example_models/{name}.json")))


@cache
def network(name: str) -> BayesianNetwork:
    model = read_model(bif_bytes(name), format="bif")
    assert isinstance(model, BayesianNetwork)
    return model
