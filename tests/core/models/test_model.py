"""The normal form and the digest, which no release may change."""

import copy
import hashlib
import json
import random

import msgpack
import pytest

from sepset_core.errors import SepsetError
from sepset_core.models import build_model
from tests.core.models.documents import bare, bayesian, markov

NOTED = {"name": "é", "states": ["x"], "latent": True, "label": "É", "position": [1, 2.5], "marks": ["b", "a"]}
PLATES = [{"name": "N", "size": 300, "variables": ["z", "é"]}]
DOCUMENTS = {
    "bayesian": bayesian(),
    "markov": markov(),
    "factor graph": markov(kind="factor_graph"),
    "marked graph": bare([NOTED, "z", "Z"], edges=[["Z", "é"]], bidirected=[["Z", "z"]], plates=PLATES),
    "lattice": {"kind": "ising", "lattice": {"shape": [4, 70000]}, "coupling": {"random": "bimodal", "seed": 1}},
    "spins": {"kind": "ising", "variables": ["é", "z", "Z"], "couplings": [["z", "é", -1]], "fields": {"é": 1, "Z": 2}},
}
DIGESTS = {
    "bayesian": "e40af57dcf18bce4c100645d9fc80dd172a7e27d388e3f03c7a06ab8e1f3fa16",
    "markov": "15aaed87bdac9751756245a7f488c050741bd9552432c103b12045d8a36523ff",
    "factor graph": "81b162602d4d7e872da19ad3561c76d34316a435c2067857d38bff64057c1145",
    "marked graph": "725e6c7167a4f026fdfe7d49ae1cf46e33df65c15e01d1345daaa55f01b5af2c",
    "lattice": "02204cf4af9a3f218aed2a78440173e070aecd8da90bfefa71294b282ad1c640",
    "spins": "28603ef9b2b576eed4b6987528b867f48c107c324275027cefdf0c74da15e473",
}


def as_json(model):
    return json.loads(json.dumps(model.document(), default=lambda array: array.tolist(), sort_keys=True))


@pytest.mark.parametrize("name", DOCUMENTS)
def test_the_digest_is_pinned_and_anyone_can_work_it_out(name):
    model = build_model(DOCUMENTS[name])
    assert model.canonical() == msgpack.packb(as_json(model))
    assert model.digest == hashlib.sha256(model.canonical()).hexdigest() == DIGESTS[name]
    assert build_model(as_json(model)).digest == DIGESTS[name]


def test_spelling_does_not_change_the_digest():
    tables = [
        {"probabilities": [0.9, 0.1, 0.2, 0.8], "parents": ["rain"], "variable": "wet"},
        {"variable": "rain", "probabilities": [0.8, 0.2]},
    ]
    respelled = bayesian(tables=tables, edges=[["rain", "wet"]] * 2, plates=[], bidirected=[])
    assert build_model(respelled).digest == build_model(bayesian()).digest
    assert build_model(bare([{"name": "a", "latent": False, "label": ""}])).digest == build_model(bare("a")).digest
    zeros = [markov(factors=[{"variables": ["a"], "values": values}]) for values in ([0, 1], [-0.0, 1.0])]
    assert len({build_model(document).digest for document in zeros}) == 1


def test_order_and_labels_are_content():
    documents = [bare("ab"), bare("ba"), bare(["a", {"name": "b", "label": "B"}])]
    assert len({build_model(document).digest for document in documents}) == 3


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("name", DOCUMENTS)
def test_any_json_gives_a_model_or_a_clear_error(name):
    generator = random.Random(0)
    strays = [None, True, 0, -1, 2**63, 1e308, "", "a", "rain", [], [[]], [None], ["a", "b"], {}, {"name": "a"}]
    for _ in range(400):
        document = copy.deepcopy(DOCUMENTS[name])
        holder, key = generator.choice(list(places(document)))
        if generator.random() < 0.2:
            del holder[key]
        else:
            holder[key] = generator.choice(strays)
        try:
            model = build_model(document)
        except SepsetError as error:
            assert error.code in ("invalid_model", "too_large")
        else:
            assert build_model(as_json(model)).digest == model.digest
