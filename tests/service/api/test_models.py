import gzip
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from tests.serving import Problem, answer_of, fresh_name

BIF = b"""network n { }
variable A { type discrete [ 2 ] { no, yes }; }
probability ( A ) { table 0.25, 0.75; }
"""


def chain(*names):
    return {"kind": "bayesian_network", "variables": names, "edges": list(pairwise(names))}


def test_versions_are_numbered_and_an_identical_push_adds_none(api):
    path = f"/v1/models/{fresh_name()}/versions"
    answers = [
        api.http.post(path, json=chain(*names), params={"message": "why"}) for names in ("ab", "ab", "abc", "ab")
    ]
    assert [(answer.status_code, answer.json()["version"]) for answer in answers] == [
        (201, 1),
        (200, 1),
        (201, 2),
        (201, 3),
    ]
    first = api.get(f"{path}/1")
    assert (first["author"], first["message"], first["document"]["edges"]) == ("admin", "why", [["a", "b"]])
    assert first["digest"] == api.get(f"{path}/latest")["digest"]


def test_history_comes_in_pages(api):
    name = fresh_name()
    for length in range(1, 6):
        api.push(chain(*"abcde"[:length]), name)
    pages = [api.get(f"/v1/models/{name}/versions", limit=2)]
    while pages[-1]["next"]:
        pages.append(api.get(pages[-1]["next"]))
    assert [[item["version"] for item in page["items"]] for page in pages] == [[5, 4], [3, 2], [1]]


def test_concurrent_pushes_lose_nothing(api):
    path = f"/v1/models/{fresh_name()}/versions"
    with ThreadPoolExecutor(8) as pool:
        numbers = list(pool.map(lambda index: api.call("POST", path, chain(f"v{index}"))["version"], range(24)))
    assert sorted(numbers) == list(range(1, 25))
    assert [api.get(f"{path}/{number}")["document"]["variables"] for number in numbers] == [
        [f"v{i}"] for i in range(24)
    ]


def test_a_gzipped_file_is_stored_converted_and_exported(api):
    name = api.upload("Model.BIF.gz", gzip.compress(BIF))
    document = api.get(f"/v1/models/{name}/versions/1")["document"]
    assert document["tables"] == [{"variable": "A", "parents": [], "probabilities": [0.25, 0.75]}]
    assert api.call("POST", "/v1/documents", files={"file": ("m.bif", BIF)}) == {"document": document, "warnings": []}
    assert api.get(f"/v1/models/{name}/versions/1/export", format="json") == document


@pytest.mark.parametrize(
    ("body", "code", "cause"),
    [
        (b'{"kind": "bayesian_network",\n "variables": [}', "invalid_request", "line 2"),
        (b"[" * 5000, "invalid_request", "not JSON"),
        (b"[" * 1000 + b"]" * 1000, "invalid_model", "object"),
        (b'{"kind": "bayesian_network", "variables": ["rain"], "edges": [["rian", "rain"]]}', "invalid_model", "rian"),
    ],
    ids=["broken", "too deep", "deep", "misspelt"],
)
def test_bad_documents_name_their_cause_and_store_nothing(api, body, code, cause):
    name = fresh_name()
    with pytest.raises(Problem) as refusal:
        answer_of(api.http.post(f"/v1/models/{name}/versions", content=body))
    assert refusal.value.code == code and cause in refusal.value.detail
    assert api.http.get(f"/v1/models/{name}").status_code == 404


@pytest.mark.parametrize("ref", ["2", "prod", "99999999999999999999", "%00"])
def test_a_missing_version_is_not_found(api, ref):
    assert api.http.get(f"/v1/models/{api.push(chain('a'))}/versions/{ref}").status_code == 404
