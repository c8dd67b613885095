"""A start takes its port and its home at once, and one that cannot work ends with its cause."""

import errno
import fcntl
import os
import signal
import socket
import sys

import psutil
import pytest

from sepset.address import advertised, advertised_url
from sepset.http_server import listen
from sepset.settings import BadSetting
from tests.service.jobs.drill import PROGRAM
from tests.serving import eventually, free_port, running, serving, started


def drill_after(code):
    return (sys.executable, "-c", f"import runpy; {code}; runpy.run_module('{PROGRAM[-1]}', run_name='__main__')")


STUCK_WARMING_UP = drill_after("import time, sepset_workers.group as g; g.prepare_to_fork = lambda _: time.sleep(600)")


def last_words(home, *arguments, program=PROGRAM):
    with running(*arguments, home=home, program=program) as process:
        assert process.wait(120) == 2
    log = (home / "log").read_text()
    assert "Sepset is listening" not in log
    return log.splitlines()[-1]


def test_the_port_and_the_home_are_held_while_the_kernels_load(tmp_path):
    port, other_home = free_port(), tmp_path / "other"
    other_home.mkdir()
    with running("serve", "--port", str(port), home=tmp_path, program=STUCK_WARMING_UP):
        url = eventually(lambda: advertised_url(tmp_path / "address"))
        with pytest.raises(OSError, match="already in use"):
            socket.create_server(("127.0.0.1", port), reuse_port=True)
        assert "already in use" in last_words(other_home, "serve", "--port", str(port))
        assert f"The service at {url} runs from" in last_words(tmp_path, "serve", "--port", str(free_port()))
        assert advertised_url(tmp_path / "address") == url


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("import sepset.http_server as h; h.serve_http = lambda *_: 1 / 0", "api-1 process cannot start: ZeroDivision"),
        (
            "import os, sepset_workers.worker as w; w.reclaim = lambda *_: os.kill(os.getpid(), 9)",
            "worker-1 process cannot start: it was ended by SIGKILL",
        ),
    ],
)
def test_a_process_that_keeps_failing_as_it_starts_ends_the_service(fault, cause, tmp_path):
    arguments = ("serve", "--port", str(free_port()), "--api-processes", "1", "--workers", "1")
    assert cause in last_words(tmp_path, *arguments, program=drill_after(fault))
    assert not (tmp_path / "address").exists()


def test_a_server_that_cannot_lay_out_says_so_as_it_starts(tmp_path, monkeypatch):
    (tmp_path / "pygraphviz.py").write_text("raise ImportError('libX11.so.6: cannot open shared object file')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with serving(tmp_path, workers=0, program=PROGRAM):
        assert "on a circle: ImportError: libX11.so.6" in (tmp_path / "log").read_text()


def test_a_request_waits_for_an_api_that_is_being_replaced(tmp_path):
    with serving(tmp_path, "--api-processes", "1", workers=0, program=PROGRAM) as api:
        eventually(lambda: "Sepset is listening" in (tmp_path / "log").read_text())
        for _ in range(4):
            child = psutil.Process(started(tmp_path, "api-1")[-1])
            child.kill()
            child.wait(30)
            assert api.http.get("/readyz").is_success


def test_a_worker_that_outlives_its_service_holds_neither_the_port_nor_the_home(tmp_path):
    port = free_port()
    with serving(tmp_path, workers=1, port=port, program=PROGRAM) as killed:
        eventually(lambda: "Sepset is listening" in (tmp_path / "log").read_text())
        os.kill(started(tmp_path, "worker-1")[-1], signal.SIGSTOP)
        killed.process.kill()
        killed.http.close()
        eventually(lambda: not advertised_url(tmp_path / "address"))
        with serving(tmp_path, workers=0, port=port, program=PROGRAM) as api:
            assert advertised_url(tmp_path / "address") == api.url


def test_a_home_is_held_under_the_locking_rules_of_nfs(tmp_path, monkeypatch):
    flock = fcntl.flock

    def as_on_nfs(file, operation):
        """By flock(2), an exclusive lock there needs a file that is open for writing."""
        if not isinstance(file, int) and operation & fcntl.LOCK_EX and not file.writable():
            raise OSError(errno.EBADF, "Bad file descriptor")
        flock(file, operation)

    monkeypatch.setattr(fcntl, "flock", as_on_nfs)
    path = tmp_path / "address"
    path.write_text("http://killed")
    assert advertised_url(path) == ""
    with advertised(path, "http://first"):
        assert advertised_url(path) == "http://first"
        with pytest.raises(BadSetting, match="http://first"), advertised(path, "http://second"):
            pass


def test_a_malformed_host_is_refused_with_its_cause():
    with pytest.raises(BadSetting, match="no host's name"):
        listen("127.0..1", 0)
