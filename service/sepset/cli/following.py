"""Waiting for a job in a terminal, and handing over what it made."""

import sys
from typing import TYPE_CHECKING, Any

import click

from sepset.cli.display import show
from sepset.cli.terminal import EXIT_DOES_NOT_HOLD, EXIT_ERROR, note, print_json

if TYPE_CHECKING:
    from sepset.client import Job


def followed(job: "Job", cancel: bool) -> "Job":
    """Return the job once it has ended. Ctrl-C cancels it if `cancel`, and otherwise leaves it running."""
    from sepset.client import Unreachable

    again = f"`sepset jobs wait {job.id}`"
    try:
        _watch(job) if sys.stderr.isatty() else job.wait()
    except KeyboardInterrupt:
        note(f"Job {job.id}: {job.cancel()['state']}." if cancel else f"The job goes on; follow it with {again}.")
        raise
    except Unreachable:
        note(f"The job is kept; when the service is back, follow it with {again}.")
        raise
    return job


def _watch(job: "Job") -> None:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TextColumn("{task.fields[left]}")
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("queued", total=1, left="")

        def update(status: dict[str, Any]) -> None:
            left = f"about {status['seconds_left']:,.0f} s left" if status["seconds_left"] else ""
            progress.update(bar, description=status["state"], completed=status["progress"], left=left)

        job.wait(watch=update)


def present(analysis: str, result: dict[str, Any], as_json: bool, only: str | None = None) -> None:
    """Print a result, and exit by its verdict if it has one."""
    from sepset.analyses import catalog

    if only is None:
        show(result, as_json)
    elif only in result:
        print_json(result[only])
    else:
        raise click.UsageError(f"The result has no {only!r}; it has {', '.join(result)}.")
    gate = catalog()[analysis].gate if analysis in catalog() else None
    holds = gate(result) if gate else True
    if holds is None:
        note("Nothing could be tested.")
        sys.exit(EXIT_ERROR)
    if not holds:
        sys.exit(EXIT_DOES_NOT_HOLD)


def write_output(job: "Job", name: str, query: dict[str, str] | None = None) -> None:
    sys.stdout.buffer.writelines(job.output(name, **query or {}))
