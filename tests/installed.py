"""The built wheel, installed with no lock and run outside the checkout, on the newest and the lowest versions.

`make test-installed` runs this file. `make test` leaves it out, since it downloads packages and compiles kernels.
"""

import io
import json
import math
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hatchling.builders.wheel import WheelBuilder
from PIL import Image
from pytest import approx

from tests.conftest import SET_UPS, available
from tests.serving import Problem, environment, serving
from tests.sketches import arrows

ROOT = Path(__file__).parent.parent
UV = Path(sys.executable).with_name("uv")
GARDEN = b"""
network garden {}
variable rain { type discrete [2] { no, yes }; }
variable wet { type discrete [2] { no, yes }; }
probability (rain) { table 0.8, 0.2; }
probability (wet | rain) { (no) 0.9, 0.1; (yes) 0.25, 0.75; }
"""
IMPORT_EVERYTHING = """
import importlib, pkgutil, sepset, sepset_core, sepset_workers
for package in (sepset, sepset_core, sepset_workers):
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        importlib.import_module(module.name)
"""


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    return folder / next(WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"]))


@pytest.fixture(scope="session", params=["highest", "lowest-direct"])
def installation(request, wheel, tmp_path_factory):
    """The folder of a new virtual environment that holds the wheel and what it declares, and nothing else."""
    folder = tmp_path_factory.mktemp(request.param)
    subprocess.run([UV, "venv", "--python", sys.executable, folder], check=True)
    # To uv a wheel's requirements are indirect, so they are also given as direct ones.
    wanted = ["--resolution", request.param, "--requirements", ROOT / "pyproject.toml", wheel]
    subprocess.run([UV, "pip", "install", "--python", folder, "--only-binary", ":all:", *wanted], check=True)
    return folder


@pytest.fixture(scope="module", params=SET_UPS)
def service(request, installation, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    program = ("env", "--chdir", home, installation / "bin/sepset")
    with available(request.param) as settings, serving(home, workers=1, program=program, **settings) as api:
        api.upload("garden.bif", GARDEN, name="garden")
        yield api


def test_every_module_finds_what_it_imports(installation):
    subprocess.run([installation / "bin/python", "-I", "-c", IMPORT_EVERYTHING], cwd=installation, check=True)


def test_a_stored_model_answers(service):
    model = service.push(arrows("a>b b>c"))
    answer = service.ask("independence", model=model, statements=["a _||_ c | b", "a _||_ c"])
    assert [result["independent"] for result in answer["results"]] == [True, False]
    with pytest.raises(Problem, match="'rain'"):
        service.ask("independence", model="garden", statements=["rian _||_ wet"])


def test_marginals_as_a_job(service):
    result = service.result(service.submit("marginals", model="garden", evidence={"wet": "yes"}))
    assert result["marginals"]["rain"]["yes"] == approx(0.2 * 0.75 / (0.2 * 0.75 + 0.8 * 0.1))


def test_enumeration_as_a_job(service):
    job = service.submit("enumeration", model=arrows("a>b b>c"), mode="all")
    assert service.result(job)["count"] == 1


def test_ising_sample_as_a_job(service):
    ring = {"kind": "ising", "lattice": {"shape": [4096], "boundary": "periodic"}, "coupling": 1.0}
    (point,) = service.result(service.submit("ising-sample", model=ring, temperatures=[2.0], seed=1))["points"]
    assert point["energy"]["mean"] == approx(-math.tanh(1 / 2.0), abs=0.005)


def test_a_dataset_is_read_and_fitted(service):
    table, file = pa.table({"rain": ["no", "no", "no", "yes"], "wet": ["no", "yes", "no", "yes"]}), io.BytesIO()
    pq.write_table(table, file)
    dataset = service.upload("days.parquet", file.getvalue(), to="datasets")
    fitted = service.ask("fit", model="garden", dataset=dataset)["document"]
    assert 0.2 < service.ask("marginals", model=fitted)["marginals"]["rain"]["yes"] < 0.4


def test_a_picture_is_laid_out_by_graphviz(service):
    path = f"/v1/models/{service.push(arrows('a>b b>c'))}/versions/1/picture"
    svg = ElementTree.fromstring(service.http.get(path).raise_for_status().content)
    places = [node.get("transform") for node in svg.iterfind(".//*[@data-variable]")]
    assert len(places) == 3
    assert len({place.replace(",", " ").split()[0] for place in places}) == 1, "a chain is drawn as one column"
    png = Image.open(io.BytesIO(service.http.get(path, params={"format": "png"}).raise_for_status().content))
    assert png.width == 2 * int(svg.get("width"))


@pytest.mark.parametrize("path", ["/", "/docs/swagger-ui-bundle.js", "/openapi.json", "/metrics"])
def test_the_pages_and_references_are_served(service, path):
    assert service.http.get(path).raise_for_status().content


def test_the_command(service, installation):
    def sepset(*arguments):
        command = [installation / "bin/sepset", *arguments]
        settings = environment(service.home, url=service.url, token=service.token)
        return subprocess.run(command, cwd=service.home, env=settings, stdout=subprocess.PIPE, check=True).stdout

    assert b"--evidence" in sepset("marginals", "--help")
    assert b"0.23" in sepset("marginals", "garden")
    answer = json.loads(sepset("marginals", "garden", "--evidence", "rain=yes", "--json"))
    assert answer["marginals"]["wet"]["yes"] == approx(0.75)
    schedule = sepset("schedules", "create", "30 2 * * *", "{analysis: marginals, request: {model: garden}}")
    assert service.get(f"/v1/schedules/{schedule.decode().strip()}")["cron"] == "30 2 * * *"
