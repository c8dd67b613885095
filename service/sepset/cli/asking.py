"""A subcommand for each analysis, made from its entry in the catalog."""

from typing import Any

import click

from sepset.catalog import Entry
from sepset.cli.display import show
from sepset.cli.following import awaited, followed, present, write_output
from sepset.cli.options import parameters_for
from sepset.cli.terminal import client, json_option

_EXIT_CODES = "Exits with 0 if it passes, 1 if it does not, and 2 on an error or if nothing could be tested."


def command_for(entry: Entry) -> click.Command:
    def run(
        as_json: bool, only: str | None, dry_run: bool, detach: bool, output: str | None = None, **request: Any
    ) -> None:
        service = client()
        if dry_run:
            show(service.estimate(entry.name, **request), as_json)
        elif detach:
            click.echo(service.submit(entry.name, **request).id)
        elif output:
            write_output(followed(service.submit(entry.name, **request), cancel=True), output)
        else:
            answer = awaited(service.start(entry.name, request))
            if not (as_json or only):
                answer = answer._replace(result=_echoed(answer.result, request))
            present(entry.name, answer, as_json, only)

    own = [
        click.Option(["--dry-run"], is_flag=True, help="Say what it would cost, and do not run it."),
        click.Option(["--detach"], is_flag=True, help="Queue it, print its job's id, and leave."),
        click.Option(["--only"], metavar="FIELD", help="Print one field of the result, as JSON."),
    ]
    if entry.outputs:
        words = "Write this to standard output, in place of the result."
        own.append(click.Option(["--output"], type=click.Choice(entry.outputs), help=words))
    parameters = parameters_for(entry)
    about = [entry.description]
    if any(parameter.name == "model" for parameter in parameters):
        about.append("A model is NAME, NAME@VERSION, NAME@ALIAS, or a file, which is not stored.")
    for parameter in parameters:
        if parameter.nargs == -1:
            shape = entry.request["properties"][parameter.name]
            about.append(f"{parameter.human_readable_name}: {shape['description']}")
    words = "\n\n".join([*about, _EXIT_CODES] if entry.can_pass else about)
    return json_option(click.Command(entry.name, callback=run, params=[*parameters, *own], help=words.replace("`", "")))


def _echoed(result: dict[str, Any], request: dict[str, Any]) -> dict[str, Any]:
    """Put each statement beside its answer, where the service left it out to save room."""
    if not request.get("statements") or "results" not in result:
        return result
    pairs = zip(request["statements"], result["results"], strict=True)
    return result | {"results": [each if "x" in each else {"statement": asked} | each for asked, each in pairs]}
