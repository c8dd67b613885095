"""Waiting for a job in a terminal, and handing over what it made."""

import sys
from typing import TYPE_CHECKING, Any

import click

from sepset.catalog import entries
from sepset.cli.display import show
from sepset.cli.terminal import EXIT_ERROR, EXIT_NOT_PASSED, note, print_json

if TYPE_CHECKING:
    from sepset.client import Answer, Job


def followed(job: "Job", cancel: bool) -> "Job":
    """Return the job once it has ended. Ctrl-C cancels it if `cancel`, and otherwise leaves it running."""
    from sepset.client import Unreachable  # Slow to load.

    again = f"`sepset jobs wait {job.id}`"
    try:
        if sys.stderr.isatty():
            _watch(job)
        else:
            job.wait()
    except KeyboardInterrupt:
        note(f"Job {job.id}: {job.cancel()['state']}." if cancel else f"The job goes on; follow it with {again}.")
        raise
    except Unreachable:
        note(f"The job is kept; when the service is back, follow it with {again}.")
        raise
    return job


def awaited(outcome: "Answer | Job") -> "Answer":
    """Return an answer that came at once, or follow the job that gives it. Ctrl-C cancels the job."""
    from sepset.client import Job  # Slow to load.

    return followed(outcome, cancel=True).answer() if isinstance(outcome, Job) else outcome


def _watch(job: "Job") -> None:
    from rich.console import Console  # Slow to load.
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TextColumn("{task.fields[left]}")
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("queued", total=1, left="")

        def update(status: dict[str, Any]) -> None:
            left = f"about {status['seconds_left']:,.0f} s left" if status["seconds_left"] else ""
            progress.update(bar, description=status["state"], completed=status["progress"], left=left)

        job.wait(watch=update)


def present(analysis: str, answer: "Answer", as_json: bool, only: str | None = None) -> None:
    """Print a result, and exit by whether it passed if it is of a kind that can."""
    result = answer.result
    if only is None:
        show(result, as_json)
    elif only in result:
        print_json(result[only])
    else:
        raise click.UsageError(f"The result has no {only!r}; it has {', '.join(result)}.")
    if answer.can_pass:
        _exit_unless(answer.passed)
    elif analysis in entries() and entries()[analysis].can_pass:
        raise click.ClickException(
            "The service did not say whether this passed. Upgrade it, or have its proxy forward Sepset-Passed."
        )


def _exit_unless(passed: bool | None) -> None:
    if passed is None:
        note("Nothing could be tested.")
        sys.exit(EXIT_ERROR)
    if not passed:
        sys.exit(EXIT_NOT_PASSED)


def write_output(job: "Job", name: str, query: dict[str, str] | None = None) -> None:
    sys.stdout.buffer.writelines(job.output(name, **query or {}))
