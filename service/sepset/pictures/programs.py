"""Graphviz and the PNG renderer, each run as a child process.

Both hold the interpreter's lock and neither can be interrupted, so in the server's process one picture could stall
every request.
"""

import logging
import resource
import subprocess
import sys

from sepset_core.errors import TooLarge

log = logging.getLogger(__name__)

CPU_SECONDS = 5
WALL_SECONDS = 30
MAX_PNG_PIXELS = 12_000_000


def run_graphviz(engine: str, source: str) -> bytes:
    """Return the layout as JSON, or nothing if Graphviz fails or runs out of time."""
    return _run(source.encode(), "graphviz", engine)


def png_of(svg: bytes, width: float, height: float) -> bytes:
    """Render at twice the size, for dense screens, or at as much as `MAX_PNG_PIXELS` allows."""
    zoom = min(2.0, (MAX_PNG_PIXELS / (width * height)) ** 0.5)
    if png := _run(svg, "resvg", str(zoom)):
        return png
    raise TooLarge(f"The picture could not be made a PNG within {CPU_SECONDS} s; ask for SVG, or for fewer variables.")


def _run(given: bytes, *arguments: str) -> bytes:
    command = [sys.executable, "-P", "-m", __name__, *arguments]
    try:
        return subprocess.run(command, input=given, capture_output=True, timeout=WALL_SECONDS, check=True).stdout
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        log.warning("Drawing failed: %s %s", error, (error.stderr or b"")[-500:])
        return b""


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
