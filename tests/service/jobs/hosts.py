"""Hosts on one machine: network namespaces, joined by a bridge that is in a namespace of its own."""

import contextlib
import os
import secrets
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from ctypes import CDLL, get_errno
from pathlib import Path

_CLONE_NEWNET = 0x40000000


def can_make_hosts():
    return os.geteuid() == 0 and shutil.which("ip") and not subprocess.run(["unshare", "--net", "true"]).returncode


def _ip(*arguments):
    subprocess.run(["ip", *arguments], check=True)


class Network:
    """Nothing here has a route to anywhere else."""

    def __init__(self, stack):
        self._stack, self._prefix, self._hosts = stack, f"sepset-{secrets.token_hex(3)}", 0
        self.switch = self._namespace("switch")
        _ip("-n", self.switch, "link", "add", "bridge", "up", "type", "bridge")

    def host(self, name):
        self._hosts += 1
        host = Host(self, name, self._namespace(name), f"10.0.0.{self._hosts}")
        _ip("-n", self.switch, "link", "add", name, "type", "veth", "peer", "name", "eth0", "netns", host.namespace)
        _ip("-n", self.switch, "link", "set", name, "master", "bridge", "up")
        _ip("-n", host.namespace, "address", "add", f"{host.address}/24", "dev", "eth0")
        for link in ("lo", "eth0"):
            _ip("-n", host.namespace, "link", "set", link, "up")
        return host

    def _namespace(self, name):
        _ip("netns", "add", namespace := f"{self._prefix}-{name}")
        self._stack.callback(_ip, "netns", "delete", namespace)
        return namespace


class Host:
    def __init__(self, network, name, namespace, address):
        self._network, self._name, self.namespace, self.address = network, name, namespace, address

    def call(self, function, *arguments):
        """Call a function on this host. The sockets and the processes that it makes stay there."""

        def inside():
            with Path("/run/netns", self.namespace).open() as namespace:
                if CDLL(None, use_errno=True).setns(namespace.fileno(), _CLONE_NEWNET):
                    raise OSError(get_errno(), "setns")
            return function(*arguments)

        with ThreadPoolExecutor(1) as thread:
            return thread.submit(inside).result()

    @contextlib.contextmanager
    def cut_off(self):
        """Its packets vanish, and no connection is told."""
        _ip("-n", self._network.switch, "link", "set", self._name, "nomaster")
        try:
            yield
        finally:
            _ip("-n", self._network.switch, "link", "set", self._name, "master", "bridge")
