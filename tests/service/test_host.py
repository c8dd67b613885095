"""Limits are read from the files that the kernel shows, laid out here as each kind of host has them."""

import pytest

from sepset import host

GIB = 1 << 30
HOSTS = {
    "container, version 2": ("0::/", {"cpu.max": "50000 100000", "memory.max": GIB, "memory.high": "max"}),
    "systemd unit in a limited slice": (
        "0::/work.slice/sepset.service",
        {
            "work.slice/cpu.max": "100000 100000",
            "work.slice/memory.max": 2 * GIB,
            "work.slice/sepset.service/cpu.max": "max 100000",
            "work.slice/sepset.service/memory.max": "max",
            "work.slice/sepset.service/memory.high": GIB,
        },
    ),
    "container, version 1": (
        "5:memory:/docker/abc\n4:cpu,cpuacct:/docker/abc\n1:name=systemd:/docker/abc\n0::/",
        {
            "cpu,cpuacct/cpu.cfs_quota_us": 80000,
            "cpu,cpuacct/cpu.cfs_period_us": 100000,
            "memory/memory.limit_in_bytes": GIB,
        },
    ),
}


def lay_out(root, membership, files):
    for path, text in {"proc/self/cgroup": membership, **{f"sys/fs/cgroup/{k}": v for k, v in files.items()}}.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(f"{text}\n")
    return root


@pytest.mark.parametrize("kind", HOSTS)
def test_the_tightest_limit_of_a_cgroup_or_those_above_it_counts(kind, tmp_path):
    lay_out(tmp_path, *HOSTS[kind])
    assert (host.cores(tmp_path), host.memory(tmp_path)) == (1, GIB)


def test_a_cgroup_without_limits_has_the_whole_machine(tmp_path):
    files = {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000, "memory/memory.limit_in_bytes": 2**63 - 4096}
    unlimited, no_cgroups = lay_out(tmp_path / "a", "2:cpu:/\n1:memory:/", files), tmp_path / "b"
    assert host.cores(unlimited) == host.cores(no_cgroups) >= 1
    assert host.memory(unlimited) == host.memory(no_cgroups) > GIB
