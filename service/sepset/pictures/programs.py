"""Graphviz and the PNG renderer, each run as a child process.

Both hold the interpreter's lock and neither can be interrupted, so in the server's process one picture could stall
every request.
"""

import logging
import resource
import signal
import subprocess
import sys

from sepset_core.errors import TooLarge

log = logging.getLogger(__name__)

CPU_SECONDS = 5
WALL_SECONDS = 30
MAX_PNG_PIXELS = 12_000_000


class DrawingFailed(Exception):
    """A program failed or ran out of time. The message is the cause, in one line."""


def run_graphviz(engine: str, source: str) -> bytes:
    """Return the layout as JSON, or raise `DrawingFailed`."""
    return _run(source.encode(), "graphviz", engine)


def why_layout_fails() -> str | None:
    """Lay out one edge, and return the cause if that fails. It starts no thread, so its caller may fork."""
    try:
        run_graphviz("dot", 'digraph { node [label=""]; a -> b }')
    except DrawingFailed as failure:
        return str(failure)
    return None


def png_of(svg: bytes, width: float, height: float) -> bytes:
    """Render at twice the size, for dense screens, or at as much as `MAX_PNG_PIXELS` allows."""
    zoom = min(2.0, (MAX_PNG_PIXELS / (width * height)) ** 0.5)
    try:
        return _run(svg, "resvg", str(zoom))
    except DrawingFailed as failure:
        log.warning("A picture could not be made a PNG: %s", failure)
        raise TooLarge(
            f"The picture could not be made a PNG within {CPU_SECONDS} s; ask for SVG, or for fewer variables."
        ) from None


def _run(given: bytes, *arguments: str) -> bytes:
    command = [sys.executable, "-P", "-m", __name__, *arguments]
    try:
        done = subprocess.run(command, input=given, capture_output=True, timeout=WALL_SECONDS)
    except subprocess.TimeoutExpired:
        raise DrawingFailed(f"it did not finish within {WALL_SECONDS} s") from None
    if done.returncode < 0:
        raise DrawingFailed(f"it was ended by a signal ({signal.strsignal(-done.returncode)})")
    if done.returncode:
        last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise DrawingFailed(last_line or f"it ended with status {done.returncode}")
    return done.stdout


def _main(program: str, option: str) -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    given = sys.stdin.buffer.read().decode()
    if program == "graphviz":
        from pygraphviz import AGraph

        sys.stdout.buffer.write(AGraph(string=given).draw(format="json0", prog=option))
    else:
        from resvg_py import svg_to_bytes

        sys.stdout.buffer.write(svg_to_bytes(given, zoom=float(option), sans_serif_family="DejaVu Sans"))


if __name__ == "__main__":
    _main(*sys.argv[1:])
