"""Small programs of kernels in temporary folders, run as processes of their own on one cache."""

import json
import os
import subprocess
import sys
from textwrap import dedent

# Each kernel that is compiled leaves a line in the journal, and then waits while the file `hold-NAME` exists.
_PRELUDE = """
import json, os, pathlib, time
from numba.core import event

class Journal(event.Listener):
    def on_start(self, started):
        function = started.data["dispatcher"].py_func
        if not function.__module__.startswith("numba"):
            with open("journal", "a") as journal:
                journal.write(f"{function.__name__} {os.getpid()}\\n")
            while pathlib.Path(f"hold-{function.__name__}").exists():
                time.sleep(0.02)

    def on_end(self, ended):
        pass

event.register("numba:compile", Journal())
"""


class Programs:
    def __init__(self, folder, cache):
        self.folder, self.cache = folder, cache
        folder.mkdir(exist_ok=True)

    def write(self, **modules):
        for name, source in modules.items():
            (self.folder / f"{name}.py").write_text(
                f"from sepset_core.kernels.compiler import kernel\n{dedent(source)}"
            )

    def start(self, script, **environment):
        return subprocess.Popen(
            [sys.executable, "-B", "-c", _PRELUDE + dedent(script)],
            cwd=self.folder,
            env=os.environ | {"NUMBA_CACHE_DIR": str(self.cache)} | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, script, **environment):
        return printed(self.start(script, **environment))

    def journal(self):
        """The name of each kernel that has been compiled, with its process."""
        file = self.folder / "journal"
        lines = file.read_text().splitlines() if file.exists() else []
        return [(name, int(process)) for name, process in map(str.split, lines)]

    def compiled(self):
        return sorted(name for name, _ in self.journal())


def printed(process):
    output, errors = process.communicate(timeout=120)
    assert process.returncode == 0, errors
    return json.loads(output)
