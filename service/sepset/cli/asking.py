"""A subcommand for each analysis, made from its definition."""

import inspect
from typing import Any

import click

from sepset.analyses.definition import Analysis
from sepset.cli.display import show
from sepset.cli.following import followed, present, write_output
from sepset.cli.options import parameters_for
from sepset.cli.terminal import client, json_option

_GATE_HELP = "Exits with 0 if it holds, 1 if it does not, and 2 on an error or if nothing could be tested."


def command_for(definition: type[Analysis]) -> click.Command:
    def run(
        as_json: bool, only: str | None, dry_run: bool, detach: bool, output: str | None = None, **request: Any
    ) -> None:
        service = client()
        if dry_run:
            show(service.estimate(definition.name, **request), as_json)
        elif detach:
            click.echo(service.submit(definition.name, **request).id)
        elif output:
            write_output(followed(service.submit(definition.name, **request), cancel=True), output)
        else:
            outcome = service.start(definition.name, request)
            result = outcome if isinstance(outcome, dict) else followed(outcome, cancel=True).result()
            present(definition.name, result if as_json or only else _echoed(result, request), as_json, only)

    own = [
        click.Option(["--dry-run"], is_flag=True, help="Say what it would cost, and do not run it."),
        click.Option(["--detach"], is_flag=True, help="Queue it, print its job's id, and leave."),
        click.Option(["--only"], metavar="FIELD", help="Print one field of the result, as JSON."),
    ]
    if definition.outputs:
        words = "Write this to standard output, in place of the result."
        own.append(click.Option(["--output"], type=click.Choice(list(definition.outputs)), help=words))
    parameters = parameters_for(definition)
    about = [inspect.cleandoc(definition.__doc__ or "").replace("`", "")]
    if any(parameter.name == "model" for parameter in parameters):
        about.append("A model is NAME, NAME@VERSION, NAME@ALIAS, or a file, which is not stored.")
    words = "\n\n".join([*about, _GATE_HELP] if definition.gate else about)
    return json_option(click.Command(definition.name, callback=run, params=[*parameters, *own], help=words))


def _echoed(result: dict[str, Any], request: dict[str, Any]) -> dict[str, Any]:
    """Put each statement beside its verdict, where the service left it out to save room."""
    if not request.get("statements") or "results" not in result:
        return result
    pairs = zip(request["statements"], result["results"], strict=True)
    return result | {"results": [each if "x" in each else {"statement": asked} | each for asked, each in pairs]}
