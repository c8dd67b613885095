import signal
import time

import psutil
import pytest

from tests.kernel_programs import Programs, printed

KERNELS = """
    @kernel
    def shared(x):
        return x + 1

    @kernel
    def left(x):
        return 2 * shared(x)

    @kernel
    def right(x):
        return 3 * shared(x)

    @kernel
    def broken(x):
        return x.no_such_attribute
"""
WARM_UP = """
    import threading, psutil, toys
    from functools import partial
    from sepset.analyses.warming import rehearse_all

    kernels = [getattr(toys, name) for name in os.environ.get("KERNELS", "left right").split()]
    rehearse_all([partial(each, 1) for each in kernels], processes=2)
    print(json.dumps({
        "loaded": [len(each.signatures) for each in kernels],
        "threads": threading.active_count(),
        "children": len(psutil.Process().children()),
    }))
"""
WARM = {"loaded": [1, 1], "threads": 1, "children": 0}


@pytest.fixture
def programs(tmp_path):
    programs = Programs(tmp_path, tmp_path / "cache")
    programs.write(toys=KERNELS)
    return programs


def start_and_hold(programs):
    """Start to warm up, and return once two processes are in the middle of a kernel each."""
    for name in ("left", "right"):
        (programs.folder / f"hold-{name}").touch()
    process = programs.start(WARM_UP)
    while len(programs.journal()) < 2:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.05)
    return process, [psutil.Process(compiler) for _, compiler in programs.journal()]


def release(programs):
    for hold in programs.folder.glob("hold-*"):
        hold.unlink()


def test_a_first_start_compiles_each_kernel_once_in_parallel_and_a_second_only_loads(programs):
    process, compilers = start_and_hold(programs)
    assert {compiler.ppid() for compiler in compilers} == {process.pid}
    release(programs)
    assert printed(process) == WARM
    assert programs.compiled().count("shared") == 1
    journal = programs.journal()
    assert process.pid not in {compiler for _, compiler in journal}
    assert programs.run("    os.fork = None" + WARM_UP) == WARM
    assert programs.journal() == journal


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL, signal.SIGINT])
def test_a_start_that_is_ended_leaves_no_compiler_and_a_sound_cache(programs, number):
    process, _ = start_and_hold(programs)
    process.send_signal(number)
    try:
        # The compilers hold the pipes too, so these close only when all have ended.
        process.communicate(timeout=20)
    finally:
        release(programs)
    assert process.returncode == -number
    assert programs.run(WARM_UP) == WARM


def test_the_work_of_a_compiler_that_is_killed_is_still_done(programs):
    process, compilers = start_and_hold(programs)
    for compiler in compilers:
        compiler.kill()
    release(programs)
    assert printed(process) == WARM


def test_a_kernel_that_cannot_be_compiled_fails_the_start(programs):
    process = programs.start(WARM_UP, KERNELS="left broken")
    _, errors = process.communicate()
    assert process.returncode == 1
    assert "Unknown attribute 'no_such_attribute'" in errors


def test_a_start_without_a_cache_compiles_each_kernel_once(programs):
    programs.cache.touch()
    assert programs.run(WARM_UP) == WARM
    assert programs.compiled() == ["left", "right", "shared"]
