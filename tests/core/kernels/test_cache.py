import os
import time

import pytest
from filelock import FileLock

from sepset_core.kernels import cache
from sepset_core.kernels.compiler import kernel
from tests.kernel_programs import Programs, printed

CALLEES = """
    STEP = 1

    @kernel(no_cpython_wrapper=True)
    def callee(x):
        return x + STEP
"""
CALLERS = """
    from callees import callee

    @kernel
    def caller(x):
        return 2 * callee(x)
"""
ASK = "from callers import caller; print(caller(1))"
ENTRY = "caller-" + "a" * 32


@pytest.fixture
def programs(tmp_path):
    programs = Programs(tmp_path / "first", tmp_path / "cache")
    programs.write(callees=CALLEES, callers=CALLERS)
    return programs


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "ROOT", tmp_path)
    monkeypatch.setattr(cache, "FOLDER", tmp_path / "sepset-kernels")
    assert cache.is_writable()
    return tmp_path


def test_installations_share_what_is_the_same_and_nothing_else(programs, tmp_path):
    same, other = (Programs(tmp_path / name, programs.cache) for name in ("same", "other"))
    same.write(callees=CALLEES, callers=CALLERS)
    other.write(callees=CALLEES.replace("STEP = 1", "STEP = 2"), callers=CALLERS)
    assert [each.run(ASK) for each in (programs, other, same)] == [4, 6, 4]
    assert programs.compiled() == other.compiled() == ["callee", "caller"]
    assert same.compiled() == []


def test_processes_that_want_kernels_at_once_compile_each_once(programs):
    hold = programs.folder / "hold-caller"
    hold.touch()
    script = "from callers import caller; open(f'ready-{{os.getpid()}}', 'w'); print(caller({}))"
    processes = [programs.start(script.format(x)) for x in (1, 2, 0.5)]
    while len(list(programs.folder.glob("ready-*"))) < 3 or len(programs.journal()) < 2:
        assert all(process.poll() is None for process in processes)
        time.sleep(0.05)
    hold.unlink()
    assert list(map(printed, processes)) == [4, 6, 3.0]
    assert programs.run("from callers import caller; print([caller(1), caller(0.5)])") == [4, 3.0]
    assert programs.compiled() == ["callee", "callee", "caller", "caller"]


def test_kernels_of_one_name_from_two_processes_stay_apart(programs):
    programs.write(
        adders="""
        def adder(amount):
            @kernel
            def add(x):
                return x + amount
            return add

        one, ten = adder(1), adder(10)

        @kernel
        def both(x):
            return one(x), ten(x)
        """
    )
    assert [programs.run(f"import adders; print(adders.{name}(0))") for name in ("one", "ten")] == [1, 10]
    assert programs.run("import adders; print(list(adders.both(0)))") == [1, 10]


def test_a_constant_that_changes_in_a_process_does_not_reach_the_cache(programs):
    script = """
        import callees, callers
        from sepset_core.kernels import cache
        with cache.deferring(may_compile=False):
            try:
                callers.caller(1)
            except cache.Deferred:
                callees.STEP = 100
        print(callers.caller(1))
    """
    assert [programs.run(script), programs.run(ASK)] == [202, 4]


def test_a_folder_that_cannot_be_written_costs_one_line(programs):
    programs.cache.touch()
    output, errors = programs.start(ASK).communicate()
    assert output == "4\n"
    assert errors.startswith(f"Cannot keep compiled kernels in {programs.cache}/sepset-kernels: Not a directory.")
    assert errors.count("\n") == 1


def test_a_kernel_for_kernels_alone_refuses_a_call_from_python(root):
    inner = kernel(no_cpython_wrapper=True)(lambda x: x + 1)
    assert kernel(lambda x: inner(x))(1) == 2
    with pytest.raises(TypeError, match="Only kernels"):
        inner(1)


@pytest.mark.parametrize("kept", [0, 10, -1])
def test_a_damaged_entry_is_missing(root, kept):
    cache.write(ENTRY, b"code")
    assert cache.read(ENTRY) == b"code"
    file = cache.FOLDER / ENTRY
    file.write_bytes(file.read_bytes()[:kept])
    assert cache.read(ENTRY) is None


def test_a_process_that_never_finishes_an_entry_holds_up_nobody_for_long(root, monkeypatch):
    monkeypatch.setattr(cache, "PATIENCE_SECONDS", 0.1)
    with cache.claim(ENTRY), cache.claim(ENTRY):
        cache.write(ENTRY, b"code")
    assert cache.read(ENTRY) == b"code"


def aged(path, days=15):
    path.parent.mkdir(exist_ok=True)
    path.touch()
    for each in (path, path.parent):
        os.utime(each, (time.time() - days * 86_400,) * 2)
    return path


def test_what_is_out_of_use_is_removed_and_nothing_else(root):
    cache.write(ENTRY, b"code")
    used = aged(cache.FOLDER / ENTRY)
    cache.read(ENTRY)
    unused = [aged(cache.FOLDER / f"old-{'b' * 32}{ending}") for ending in ("", ".lock", f".{'c' * 16}.part")]
    unused.append(aged(root / f"ball-{'0' * 20}" / "ball.roll-99.py311.1.nbc").parent)
    kept = [
        used,
        aged(cache.FOLDER / f"recent-{'b' * 32}", days=13),
        aged(cache.FOLDER / "notes.txt"),
        aged(root / f"ball-{'1' * 20}" / "notes.txt"),
        aged(root / f"ball-{'2' * 20}" / "ball.roll-99.py311.nbi", days=0),
        aged(root / f"theirs-{'0' * 20}" / "theirs.f-1.py311.nbi"),
        aged(root / f"ball_{'0' * 40}" / "ball.f-1.py311.nbi"),
    ]
    cache.remove_unused()
    assert [path for path in unused + kept if path.exists()] == kept


def test_the_first_release_keeps_its_folders_while_it_starts(root):
    file = aged(root / f"ball-{'0' * 20}" / "ball.roll-99.py311.nbi")
    with FileLock(root / "compiling.lock"):
        cache.remove_unused()
    assert file.exists()
