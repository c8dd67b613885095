"""Commands for schedules."""

from itertools import islice

import click

from sepset.cli.display import show, show_list
from sepset.cli.terminal import client, json_option, limit_option, route
from sepset.cli.values import work_in


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def schedules(context: click.Context, as_json: bool) -> None:
    """List schedules, or act on one."""
    if not context.invoked_subcommand:
        columns = "id", "cron", "time_zone", "analysis", "next_run", "paused_because", "last_run.state", "description"
        show_list(client().items(route("schedules")), as_json, *columns)


@schedules.command()
@click.argument("cron")
@click.argument("file")
@click.option("--time-zone", help="The IANA zone in which the cron line is read.  [default: UTC]")
@click.option("--description", help="What it is for.")
def create(cron: str, file: str, **options: str | None) -> None:
    """Run the work in a JSON or YAML file on a cron line, and print the schedule's id.

    FILE has an `analysis` and its `request`, or is a batch.
    """
    work = work_in(file)
    body = {"batch": work} if work.keys() & {"items", "models"} else work
    given = {name: value for name, value in options.items() if value is not None}
    click.echo(client().call("POST", route("schedules"), body | given | {"cron": cron})["id"])


@schedules.command("show")
@click.argument("id")
@json_option
def show_schedule(id: str, as_json: bool) -> None:
    """Describe a schedule."""
    show(client().call("GET", route("schedules", id)), as_json)


@schedules.command()
@click.argument("id")
@limit_option
@json_option
def history(id: str, limit: int, as_json: bool) -> None:
    """List a schedule's runs, and whether each changed the answer."""
    runs = islice(client().items(route("schedules", id, "runs")), limit)
    show_list(runs, as_json, "due", "state", "model", "changed", "job", "error.detail")


@schedules.command()
@click.argument("id")
def run(id: str) -> None:
    """Start a run now, and print its job's id."""
    click.echo(client().call("POST", route("schedules", id, "run"))["id"])


@schedules.command()
@click.argument("id")
def pause(id: str) -> None:
    """Start no more runs."""
    client().call("POST", route("schedules", id, "pause"))


@schedules.command()
@click.argument("id")
def resume(id: str) -> None:
    """Run again from the next time that is due."""
    client().call("POST", route("schedules", id, "resume"))


@schedules.command()
@click.argument("id")
def delete(id: str) -> None:
    """Delete a schedule and its history."""
    client().call("DELETE", route("schedules", id))


COMMANDS = [schedules]
