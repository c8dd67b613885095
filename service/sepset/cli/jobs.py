"""Commands for jobs and batches."""

import sys
from itertools import islice
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl

import click

from sepset.cli.display import show, show_list
from sepset.cli.following import followed, present, write_output
from sepset.cli.terminal import EXIT_ERROR, EXIT_NOT_PASSED, client, json_option, limit_option
from sepset.cli.values import work_in

if TYPE_CHECKING:
    from sepset.client import Job


@click.group(invoke_without_command=True)
@click.option("--state", help="Only jobs that are queued, running, succeeded, failed or cancelled.")
@click.option("--analysis", help="Only jobs of this analysis.")
@click.option("--passed/--not-passed", default=None, help="Only jobs whose result passed, or did not.")
@limit_option
@json_option
@click.pass_context
def jobs(context: click.Context, /, limit: int, as_json: bool, **filters: str | bool | None) -> None:
    """List jobs, newest first, or act on one."""
    if not context.invoked_subcommand:
        found = (job.status for job in islice(client().jobs(**filters), limit))
        show_list(found, as_json, "id", "analysis", "model", "state", "passed", "progress", "created", "owner")


@jobs.command("show")
@click.argument("id")
@json_option
def show_job(id: str, as_json: bool) -> None:
    """Describe a job."""
    show(client().job(id).status, as_json)


@jobs.command()
@click.argument("id")
@json_option
def wait(id: str, as_json: bool) -> None:
    """Wait for a job and print its result. Ctrl-C leaves it running."""
    _finish(followed(client().job(id), cancel=False), as_json)


@jobs.command()
@click.argument("id")
def cancel(id: str) -> None:
    """Stop a job, and print its state."""
    click.echo(client().job(id).cancel()["state"])


@jobs.command()
@click.argument("id")
@click.argument("name")
def output(id: str, name: str) -> None:
    """Write a job's pages or file to standard output. NAME may have a query, as in 'image?point=2'."""
    name, _, query = name.partition("?")
    write_output(followed(client().job(id), cancel=False), name, dict(parse_qsl(query)))


@click.command()
@click.argument("file")
@click.option("--detach", is_flag=True, help="Queue it, print its job's id, and leave.")
@json_option
def batch(file: str, detach: bool, as_json: bool) -> None:
    """Run the analyses in a JSON or YAML file as one job.

    Exits with 2 if any item had an error, and otherwise with 1 if any did not pass.
    """
    job = client().batch(**work_in(file))
    if detach:
        click.echo(job.id)
    else:
        _finish(followed(job, cancel=True), as_json)


def _finish(job: "Job", as_json: bool) -> None:
    present(job.status["analysis"], job.answer(), as_json)
    if job.status["parts"]["failed"]:
        sys.exit(EXIT_ERROR)
    if job.status["passed"] is False:
        sys.exit(EXIT_NOT_PASSED)


COMMANDS = [jobs, batch]
