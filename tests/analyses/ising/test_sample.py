import csv
import io
import tracemalloc
from dataclasses import dataclass, field

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from sepset.analyses.definition import Limits
from sepset.analyses.ising.sample import IsingSample
from sepset.analyses.running import LocalRun, prepare
from sepset.problems import NotFound
from sepset_core.errors import InvalidRequest, TooLarge
from tests.asking import LIMITS, Asked, ask, through_storage
from tests.oracles.ising import (
    CRITICAL,
    OBSERVABLES,
    agrees,
    energies,
    ensemble,
    glass,
    lattice,
    random_graph,
    tiled,
    torus_energy,
)

SEEDED_GLASS = {"random": "bimodal", "seed": 1}


def point(model, temperature, **request):
    (found,) = ask("ising-sample", model=model, temperatures=[temperature], **{"seed": 1} | request)["points"]
    return found


def planned(model, limits=LIMITS, **request):
    return prepare(IsingSample, {"model": model, **request}, limits, None).analysis


@pytest.mark.parametrize("algorithm", ["auto", "metropolis", "heat-bath", "wolff", "swendsen-wang", "tempering"])
def test_temperatures_and_chains_agree_with_enumeration(algorithm):
    document, evidence, temperatures = random_graph(9), {"v3": "-1"}, [3.0, 1.2, 2.0, 1.2]
    request = {"temperatures": temperatures, "algorithm": algorithm, "chains": 3, "seed": 1, "evidence": evidence}
    points = ask("ising-sample", model=document, **request)["points"]
    assert [each["temperature"] for each in points] == temperatures
    for each in points:
        exact = ensemble(document, each["temperature"], evidence)[2]
        assert each["converged"] and all(agrees(each[name], exact[name], 0.05) for name in OBSERVABLES)


def test_a_strong_coupling_does_not_swallow_the_specific_heat():
    def chain(strength):
        return {"kind": "ising", "variables": list("abc"), "couplings": [["a", "b", strength], ["b", "c", 0.7]]}

    found = point(chain(1e8), 1, algorithm="swendsen-wang", chains=4)
    assert agrees(found["specific_heat"], ensemble(chain(30), 1)[2]["specific_heat"], 0.01)


def test_tempering_crosses_a_cold_glass():
    document = glass(4, 4, gaussian=True, field=0.1)
    found, exact = point(document, 0.2, sweeps=20_000), ensemble(document, 0.2)[2]
    assert found["algorithm"] == "tempering" and found["converged"]
    assert min(found["tempering"]["swap_rates"]) > 0.2
    assert all(agrees(found[name], exact[name]) for name in OBSERVABLES)


@pytest.mark.parametrize("algorithm", ["metropolis", "wolff"])
def test_errors_have_the_size_they_claim(algorithm):
    document = lattice(4, 4)
    points = ask("ising-sample", model=document, temperatures=[2.3] * 150, sweeps=3000, algorithm=algorithm, seed=1)
    exact = ensemble(document, 2.3)[2]
    for name in OBSERVABLES:
        deviations = [(each[name]["mean"] - exact[name]) / each[name]["error"] for each in points["points"]]
        assert 0.8 < np.sqrt(np.mean(np.square(deviations))) < 1.2, name
    assert sum(not each["converged"] for each in points["points"]) <= 1  # The tests of drift allow a rare false alarm.


def test_a_run_to_a_target_waits_for_the_replicas_to_mix():
    found = point(lattice(10, 10, coupling=SEEDED_GLASS), 0.7, target_error=0.1, measure=["overlap"])
    assert found["tempering"]["round_trips"] >= 10 and found["overlap"]["error"] > 0


def test_the_default_copes_with_the_critical_point():
    found = point(lattice(64, 64), CRITICAL, sweeps=4000)
    assert found["converged"] and agrees(found["energy"], torus_energy(64, 64, CRITICAL))
    assert found["binder"]["mean"] == approx(0.6107, abs=0.01)


@pytest.mark.parametrize(
    ("model", "temperature", "request_", "words"),
    [
        (lattice(64, 64), CRITICAL, {"sweeps": 500}, "too short"),
        (lattice(8, 8), 3, {"sweeps": 3}, "too short"),
        (lattice(512, 512), 2.0, {"sweeps": 300, "burn_in": 0, "start": "random"}, "drifting"),
        (lattice(8, 8), 0.1, {}, "Nothing changed"),
        (glass(12, 12, gaussian=True), 0.15, {"chains": 4}, "disagree"),
        (lattice(8, 8), 3, {"sweeps": 2000, "target_error": 1e-6}, "above the target"),
        (glass(8, 8), 0.7, {"sweeps": 100_000}, "trap"),
    ],
)
def test_an_untrustworthy_run_says_why(model, temperature, request_, words):
    found = point(model, temperature, algorithm="metropolis", **request_)
    assert not found["converged"] and words in found["reason"]


def test_frozen_stripes_are_never_called_converged():
    request = {"temperatures": [0.8] * 20, "algorithm": "metropolis", "start": "random", "burn_in": 3000, "seed": 1}
    points = ask("ising-sample", model=lattice(96, 96), sweeps=2000, **request)["points"]
    striped = [each["abs_magnetization"]["mean"] < 0.99 for each in points]
    assert any(striped) and [not each["converged"] for each in points] == striped


def test_burn_in_lasts_until_the_drift_is_over():
    found = point(lattice(128, 128, field=0.02), 2.0, algorithm="metropolis", start="random", sweeps=3000)
    assert found["burn_in"] > 300 and found["converged"]


def test_a_target_error_is_met_without_much_to_spare():
    found = point(lattice(16, 16), 2.5, target_error={"energy": 0.001}, chains=2)
    assert found["converged"] and 0.0006 < found["energy"]["error"] <= 0.001
    assert agrees(found["energy"], torus_energy(16, 16, 2.5))


@pytest.mark.parametrize(
    ("model", "temperatures", "expected"),
    [
        (lattice(256, 256), [1.5, CRITICAL, 4], ["metropolis", "wolff", "metropolis"]),
        (lattice(48, 48, 48, coupling=-1), [3, 4.51], ["metropolis", "wolff"]),
        (lattice(256, 256, field=0.5), [CRITICAL], ["metropolis"]),
        (lattice(1000), [0.3], ["swendsen-wang"]),
        (lattice(65536, 65536), [CRITICAL], ["metropolis"]),
        (lattice(16, 16, coupling=SEEDED_GLASS), [0.5, 3], ["tempering", "metropolis"]),
        (lattice(1024, 1024, coupling=SEEDED_GLASS), [0.5], ["metropolis"]),
    ],
)
def test_auto(model, temperatures, expected):
    assert planned(model, temperatures=temperatures).estimate().details["algorithms"] == expected


def test_auto_stays_within_the_memory_limit():
    estimate = planned(lattice(4096, 4096), Limits(64 << 20, 1e9), temperatures=[CRITICAL]).estimate()
    assert estimate.details["algorithms"] == ["metropolis"] and estimate.memory_bytes < 64 << 20
    assert planned(lattice(65536, 65536)).estimate().memory_bytes < 0.7 * 2**30


@pytest.mark.parametrize("shape", [(2**20,), (2**19, 2)])
def test_a_thin_lattice_keeps_to_its_memory_estimate(shape):
    request = {"sweeps": 1, "burn_in": 0, "algorithm": "swendsen-wang"}
    ask("ising-sample", model=lattice(4), **request)
    tracemalloc.start()
    estimate = Asked("ising-sample", {"model": lattice(*shape), **request}).estimate
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.1 * estimate.memory_bytes


def test_long_work_splits_into_parts():
    assert len(planned(lattice(2048, 2048), temperatures=[1, 3, 4], chains=2).split(None)) == 6
    assert len(planned(lattice(8, 8), temperatures=[1, 3, 4], chains=2).split(None)) == 1


@pytest.mark.parametrize("boundary", ["periodic", "open"])
def test_the_further_observables_agree_with_enumeration(boundary):
    document, measure = lattice(3, 1, 4, boundary=boundary, field=0.2), ["correlation", "overlap", "spin_means"]
    found = point(document, 3.0, measure=measure, sweeps=1500, chains=2)
    spins, p, _ = ensemble(document, 3.0)
    grids = spins.reshape(-1, 3, 4)
    assert agrees(found["staggered_magnetization"], p @ abs((grids * (-1) ** np.indices((3, 4)).sum(0)).mean((1, 2))))
    assert all(
        agrees(estimate, mean, 0.1) for estimate, mean in zip(found["spin_means"].values(), p @ spins, strict=True)
    )
    pairs = spins.T @ (spins * p[:, None])
    assert agrees(found["overlap_susceptibility"], (pairs**2).sum() / 12, 0.2)
    along = found["correlation"][1]
    for distance in range(1, len(along["mean"])):
        products = (grids * np.roll(grids, -distance, 2))[..., : 4 - distance * (boundary == "open")]
        assert agrees({key: along[key][distance] for key in ("mean", "error")}, p @ products.mean((1, 2)))
    assert along["axis"] == 2 and len(along["mean"]) == (4 if boundary == "open" else 3)
    power, totals = np.tensordot(p, abs(np.fft.fft2(grids)) ** 2, 1), spins.sum(axis=1)
    uniform = power[0, 0] - (p @ totals) ** 2
    squares = [(uniform / wave - 1) / (2 * np.sin(np.pi / n)) ** 2 for wave, n in ((power[1, 0], 3), (power[0, 1], 4))]
    assert agrees(found["correlation_length"], np.sqrt(np.mean(squares)), 0.2)


@pytest.mark.parametrize("algorithm", ["metropolis", "swendsen-wang", "tempering"])
def test_the_downloads_tell_one_story(algorithm):
    document, downloads = lattice(13, 21, field=0.01), ["series", "configurations", "image"]
    request = {"temperatures": [2, 2.5], "sweeps": 100, "chains": 2, "snapshots": 3, "algorithm": algorithm}
    asked = Asked("ising-sample", {"model": document, "downloads": downloads, **request})
    assert asked.result["points"][1]["downloads"]["image"].endswith("/image?point=1")
    series, packed, image = (asked.output(name, point=1, chain=1) for name in downloads)
    rows = list(csv.DictReader(series.decode().splitlines()))
    spins = 2.0 * np.unpackbits(np.load(io.BytesIO(packed)), axis=1, count=273) - 1
    assert [row["sweep"] for row in rows] == [str(sweep) for sweep in range(1, 101)]
    assert [float(rows[sweep - 1]["energy"]) for sweep in (34, 67, 100)] == approx(energies(document, spins) / 273)
    assert np.array_equal(np.array(Image.open(io.BytesIO(image)))[::24, ::24].ravel(), spins[-1] > 0)
    with pytest.raises(NotFound, match="0 to 1"):
        asked.output("series", point=2)


@pytest.mark.parametrize("algorithm", ["metropolis", "swendsen-wang"])
@pytest.mark.parametrize("name", ["triangular", "honeycomb", "kagome"])
def test_each_site_has_an_equal_patch_of_the_image(name, algorithm):
    document = tiled(name, 13, 9, offset=5)
    request = {"temperatures": [5], "fields": [0, 0.7], "sweeps": 10, "algorithm": algorithm, "seed": 1}
    asked = Asked("ising-sample", {"model": document, "downloads": ["series", "configurations", "image"], **request})
    size, last = asked.result["spins"], asked.result["points"][1]
    up = np.unpackbits(np.load(io.BytesIO(asked.output("configurations", point=1)))[0], count=size)
    energy = float(asked.output("series", point=1).decode().split()[-1].split(",")[1])
    assert last["field"] == 0.7 and energy == approx(energies(document | {"field": 0.7}, 2.0 * up - 1)[0] / size)
    down_pixels, up_pixels, _ = np.bincount(np.array(Image.open(io.BytesIO(asked.output("image", point=1)))).ravel())
    assert up_pixels / (up_pixels + down_pixels) == approx(up.mean(), abs=0.003)


def test_an_offset_moves_energies_and_no_probability():
    document = tiled("honeycomb", 2, 2, field=0.3, offset=-7, temperature=2)
    exact, (found,) = ensemble(document, 2)[2], ask("ising-exact", model=document)["points"]
    assert {name: found[name] for name in exact} == approx(exact)
    assert ask("marginals", model=document)["log_partition"] == approx(exact["log_partition"])
    assert ask("ising-ground-state", model=document)["energy"] == approx(-7 - 12 - 2.4)
    assert ask("most-probable", model=document)["log_weight"] == approx((7 + 12 + 2.4) / 2)


def test_a_download_that_was_not_asked_for_says_how_to():
    with pytest.raises(NotFound, match="downloads"):
        Asked("ising-sample", {"model": lattice(4), "sweeps": 10}).output("image")


@dataclass
class Recording(LocalRun):
    saved: object = None
    states: list = field(default_factory=list)
    progress: list = field(default_factory=list)

    def checkpoint(self):
        return self.saved

    def report(self, progress, state=None):
        self.progress.append(progress)
        self.states += [through_storage(state())] if state else []


@pytest.mark.parametrize(
    "request_",
    [
        {"algorithm": "metropolis", "measure": ["overlap"], "downloads": ["series", "configurations"], "snapshots": 4},
        {"algorithm": "wolff", "target_error": 0.02, "downloads": ["series"]},
        {"algorithm": "swendsen-wang"},
        {"algorithm": "tempering", "chains": 2, "downloads": ["image"]},
    ],
)
def test_every_checkpoint_resumes_to_the_same_numbers(request_, monkeypatch):
    monkeypatch.setattr("sepset_core.ising.sampling.simulation._MEASUREMENTS_PER_STEP", 150)
    body = {"temperatures": [2.4, 3], "sweeps": 300, "seed": 5, **request_}

    def run(saved=None):
        analysis, recording = planned(lattice(9, 8, field=0.05), **body), Recording(threads=2, saved=saved)
        (part,) = analysis.split(recording)
        return repr(analysis.merge([analysis.compute(part, recording)], LocalRun())), recording

    undisturbed, recording = run()
    assert len(recording.states) > 3 and recording.progress == sorted(recording.progress)
    for state in recording.states:
        resumed, again = run(state)
        assert resumed == undisturbed
        np.testing.assert_equal(again.outputs, {name: recording.outputs[name] for name in again.outputs})


def test_a_seed_fixes_the_numbers():
    first, again, other = (point(lattice(32, 32), 3, sweeps=200, seed=seed) for seed in (1, 1, 2))
    assert first == again and first["energy"] != other["energy"]


@pytest.mark.parametrize("algorithm", ["auto", "heat-bath", "wolff", "swendsen-wang", "tempering"])
@pytest.mark.parametrize("model", [lattice(1), lattice(2, coupling=-1e30), lattice(7, 7, coupling=0), random_graph(1)])
def test_degenerate_models_and_temperatures_get_an_answer(model, algorithm):
    temperatures = [1e30] if algorithm == "tempering" else [1e-30, 1e30]
    points = ask("ising-sample", model=model, temperatures=temperatures, sweeps=50, algorithm=algorithm)["points"]
    assert all(abs(each["magnetization"]["mean"]) <= 1 for each in points)


@pytest.mark.parametrize(
    ("request_", "error", "words"),
    [
        ({"model": lattice(1), "evidence": {"s_0": "+1"}}, InvalidRequest, "every spin"),
        ({"model": lattice(8, 8, coupling=1e17, field=1)}, InvalidRequest, "rounding"),
        ({"model": random_graph(3), "measure": ["correlation"]}, InvalidRequest, "lattice"),
        ({"model": lattice(4), "target_error": {"heat": 1}}, InvalidRequest, "specific_heat"),
        ({"model": lattice(4), "sweeps": 5, "snapshots": 6}, InvalidRequest, "snapshots"),
        ({"model": lattice(512, 512), "algorithm": "tempering"}, InvalidRequest, "further temperatures"),
        ({"model": lattice(65536, 65536), "algorithm": "wolff"}, TooLarge, "metropolis"),
        ({"model": lattice(4096, 4096), "evidence": {"s_0_0": "+1"}}, TooLarge, "evidence"),
        ({"model": lattice(65536, 65536), "evidence": {"s_65535_0": "+1"}}, TooLarge, "5,000,000"),
        ({"model": lattice(4), "temperatures": [1] * 20, "chains": 1000}, TooLarge, "20,000 chains"),
        ({"model": lattice(2048, 2048), "sweeps": 10**12}, TooLarge, "fewer `sweeps`"),
    ],
)
def test_refusals(request_, error, words):
    with pytest.raises(error, match=words):
        ask("ising-sample", **request_)
