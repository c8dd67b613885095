"""Commands for tokens, most of which need an admin's."""

from datetime import UTC, datetime, timedelta

import click

from sepset.cli.display import show_list
from sepset.cli.terminal import client, json_option, note, print_json, route


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def tokens(context: click.Context, as_json: bool) -> None:
    """List tokens, or create or revoke one."""
    if not context.invoked_subcommand:
        show_list(client().items(route("tokens")), as_json, "id", "name", "role", "kind", "valid", "created", "expires")


@tokens.command()
@click.argument("name")
@click.option("--role", default="reader", show_default=True, help="reader, writer or admin.")
@click.option("--days", type=click.FloatRange(0, 36_500, min_open=True), help="Expire after this many days.")
@json_option
def create(name: str, role: str, days: float | None, as_json: bool) -> None:
    """Print a new token that acts for NAME. It cannot be shown again."""
    expiry = {"expires": (datetime.now(UTC) + timedelta(days)).isoformat()} if days else {}
    issued = client().call("POST", route("tokens"), {"name": name, "role": role, **expiry})
    if as_json:
        print_json(issued)
    else:
        note(f"Revoke it with `sepset tokens revoke {issued['id']}`.")
        click.echo(issued["token"])


@tokens.command()
@click.argument("id")
def revoke(id: str) -> None:
    """End a token at once."""
    client().call("DELETE", route("tokens", id))


COMMANDS = [tokens]
