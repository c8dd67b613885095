"""Generate a TypeScript and a Python client with their generators' defaults, and work through each.

`make test-clients` installs the generators and runs this.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from sepset.analyses import catalog
from sepset.analyses.data.example_data import example_dataset
from sepset.encoding import to_json
from sepset.repository.changes import Intent
from sepset.repository.collections import DATASETS
from sepset.repository.pushes import push
from sepset.repository.tokens import ADMIN
from sepset.settings import Settings
from sepset.store.database import Database

HERE = Path(__file__).parent
DESCRIPTION, TOOLS = HERE.parents[1] / "openapi.yaml", HERE.parents[1] / ".venv" / "generators"
EXAMPLES = json.loads(to_json({name: definition.examples[0] for name, definition in catalog().items()}))


@pytest.fixture
def run(tmp_path):
    path = os.pathsep.join([str(TOOLS / "bin"), str(TOOLS / "node_modules" / ".bin"), os.environ["PATH"]])

    def run(*command, **options):
        environment = os.environ | {"PATH": path, "PYTHONPATH": str(tmp_path)}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr

    return run


def test_typescript(embedded_api, tmp_path, run):
    (tmp_path / "node_modules").symlink_to(TOOLS / "node_modules")
    for name in ("package.json", "task.ts"):
        shutil.copy(HERE / name, tmp_path)
    lines = ['import createClient from "openapi-fetch";', 'import type { paths } from "./sepset.js";']
    for name, example in EXAMPLES.items():
        lines.append(f'createClient<paths>().POST("/v1/analyses/{name}/answer", {{ body: {json.dumps(example)} }});')
    (tmp_path / "examples.ts").write_text("\n".join(lines))
    run("openapi-typescript", DESCRIPTION, "--output", "sepset.d.ts")
    run("tsc", "--strict", "--target", "es2022", "--module", "nodenext", "task.ts", "examples.ts")
    script = 'import { work } from "./task.js"; await work(...process.argv.slice(1));'
    run("node", "--input-type", "module", "--eval", script, embedded_api.url, embedded_api.token)


def test_python(embedded_api, run):
    database = Database(Settings(home=embedded_api.home))
    push(database, DATASETS, "example", example_dataset(), Intent(ADMIN))
    database.engine.dispose()
    # A warning says that a route, an answer or a schema was left out.
    run("openapi-python-client", "generate", "--path", DESCRIPTION, "--meta", "none", "--fail-on-warning")
    run("python", HERE / "task.py", embedded_api.url, embedded_api.token, input=json.dumps(EXAMPLES))
