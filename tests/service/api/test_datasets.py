import gzip

import pytest

from tests.serving import Problem, fresh_name

CSV = b"rain,wet,depth\n" + b"no,no,0.5\nyes,yes,2.5\nyes,,NA\nno,yes,1.5\n" * 10
MODEL = {"kind": "bayesian_network", "variables": ["rain", "wet"], "edges": [["rain", "wet"]]}


def upload(api, name, content, **query):
    return api.call("POST", f"/v1/datasets/{name}/versions", files={"file": ("data.csv", content)}, params=query)


def test_a_dataset_is_versioned_described_and_used(api):
    name = fresh_name()
    first = upload(api, name, CSV)
    assert first["columns"] == [
        {"name": "rain", "type": "discrete", "levels": ["no", "yes"], "level_count": 2, "missing": 0},
        {"name": "wet", "type": "discrete", "levels": ["no", "yes"], "level_count": 2, "missing": 10},
        {"name": "depth", "type": "continuous", "missing": 10},
    ]
    assert upload(api, name, gzip.compress(CSV.replace(b",", b"\t")))["version"] == 1
    second = upload(api, name, CSV, type=["depth:discrete", "wet:ignore"], missing="0.5")
    assert (second["version"], second["columns"][1]["levels"]) == (2, ["1.5", "2.5", "NA"])
    assert api.get(f"/v1/datasets/{name}/versions/1") | {"warnings": first["warnings"]} == first

    fitted = api.result(api.submit("fit", model=MODEL, dataset=f"{name}@1", prior=0))
    assert fitted["dataset"] == {"name": name, "version": 1, "digest": first["digest"]}
    assert fitted["document"]["tables"][1]["probabilities"] == pytest.approx([0.5, 0.5, 0, 1], abs=1e-8)
    assert api.push(fitted["document"])
    checked = api.result(api.submit("data-check", model=MODEL | {"edges": []}, dataset=f"{name}@1"))
    assert checked["results"][0]["missing_edge"] == ["rain", "wet"]


@pytest.mark.parametrize(
    ("content", "query", "cause"),
    [
        (CSV + b"no,no,deep\n", {}, "Row 42 has 'deep'"),
        (CSV, {"type": "dept:discrete"}, "Did you mean 'depth'"),
        (CSV, {"type": "depth"}, "COLUMN:TYPE"),
        (CSV, {"encoding": "martian"}, "martian"),
    ],
)
def test_a_refused_upload_stores_nothing(embedded_api, content, query, cause):
    name = fresh_name()
    with pytest.raises(Problem, match=cause) as refusal:
        upload(embedded_api, name, content, **query)
    assert refusal.value.code == "invalid_request"
    with pytest.raises(Problem, match="not_found"):
        embedded_api.get(f"/v1/datasets/{name}")


def test_a_frequency_table_with_identifiers_is_described_and_downloaded(api):
    name, rows = fresh_name(), b"".join(b"=u%d,%s,2\n" % (row, (b"no", b"yes")[row % 2]) for row in range(30))
    pushed = upload(api, name, rows, header_line=0, names='"id, full",rain,n', weight="n", type="id, full:text")
    assert (pushed["rows"], pushed["weight"], pushed["cases"]) == (30, "n", 60)
    assert pushed["columns"][0] == {"name": "id, full", "type": "text", "missing": 0}
    path = f"/v1/datasets/{name}/versions/latest/export"
    assert api.http.get(path).text.splitlines()[:2] == ['"id, full","rain","n"', '"\'=u0","no",2']
    assert upload(api, name, api.http.get(path, params={"format": "parquet"}).content)["version"] == 1


def test_a_reader_cannot_upload(embedded_api):
    with pytest.raises(Problem, match="forbidden"):
        upload(embedded_api.acting_as("reader"), fresh_name(), CSV)


def test_latest_is_sent_again_after_a_push_that_restores_earlier_content(api):
    name = fresh_name()
    path = f"/v1/datasets/{name}/versions/latest"
    upload(api, name, CSV)
    held = {"If-None-Match": api.http.get(path).headers["ETag"]}
    assert api.http.get(path, headers=held).status_code == 304
    upload(api, name, CSV + b"no,no,3.5\n")
    upload(api, name, CSV)
    assert api.call("GET", path, headers=held)["version"] == 3
