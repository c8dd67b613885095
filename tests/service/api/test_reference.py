"""The API's description is current, and true."""

import re
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from sepset.cli import main
from tests.serving import serving

STORED = Path(__file__).parents[3] / "openapi.yaml"


def test_the_stored_description_is_current():
    is_current = CliRunner().invoke(main, ["openapi"]).stdout == STORED.read_text()
    assert is_current, "run `make generated`"


def test_the_reference_page_loads_only_from_the_service(embedded_api):
    assets = re.findall(r'(?:src|href)="([^"]+)"', embedded_api.http.get("/docs").text)
    assert assets and all(asset.startswith("docs/") and embedded_api.http.get(asset).is_success for asset in assets)


def test_generated_requests_get_no_500_and_no_answer_outside_the_description(tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    # Real names let the requests get past the look-up.
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.name" = "sprinkler"\n"path.ref" = "latest"\n')
    with serving(tmp_path, "--examples", workers=0) as api:
        run = subprocess.run(
            [
                *(Path(sys.executable).with_name("schemathesis"), "run", STORED, "--url", api.url),
                *("--header", f"Authorization: Bearer {api.token}", "--checks", checks, "--phases", "examples,fuzzing"),
                *("--seed", "1", "--max-examples", "5", "--no-shrink", "--suppress-health-check", "all"),
            ],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
    assert run.returncode == 0, run.stdout.partition("WARNINGS")[0]
