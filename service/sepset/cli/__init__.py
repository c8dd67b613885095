"""The `sepset` command. It imports what is slow only when a subcommand needs it, so that it starts at once."""

import ast
import sys
import traceback
from pathlib import Path
from typing import Any

import click

from sepset import __version__
from sepset.cli import backup, jobs, operate, repository, schedules, tokens
from sepset.cli.terminal import EXIT_ERROR, EXIT_INTERRUPTED, note

_SECTIONS: dict[str, list[click.Command]] = {
    "Keep models and data": repository.COMMANDS,
    "Follow work": [*jobs.COMMANDS, *schedules.COMMANDS],
    "Run the service": [*operate.COMMANDS, *tokens.COMMANDS, *backup.COMMANDS],
}


class _Sepset(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_questions(), *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.commands or cmd_name not in _questions():
            return self.commands.get(cmd_name)
        from sepset.cli.asking import command_for

        return command_for(_questions()[cmd_name])

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in {"Ask": _summaries(), **_SECTIONS}.items():
            with formatter.section(title):
                rows = [
                    (f"{command.name:18}", command.get_short_help_str(formatter.width - 23)) for command in commands
                ]
                formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> Any:
        """Exit code 1 is a verdict, so no failure may end with it."""
        try:
            return super().invoke(ctx)
        except click.exceptions.Exit:
            raise
        except click.ClickException as error:
            error.show()
        except (KeyboardInterrupt, click.Abort):
            sys.exit(EXIT_INTERRUPTED)
        except BrokenPipeError:
            sys.stdout = None  # The reader has gone, and flushing at exit would complain of it.
        except Exception as error:
            _explain(error)
        sys.exit(EXIT_ERROR)


def _explain(error: Exception) -> None:
    from sepset.client import ClientError
    from sepset_core.errors import SepsetError

    if isinstance(error, ClientError | SepsetError):
        note(f"Error: {error}")
    elif isinstance(error, OSError) and error.filename:
        note(f"Error: cannot use {error.filename}: {error.strerror}.")
    else:
        traceback.print_exception(error)


def _summaries() -> list[click.Command]:
    """List the analyses from the client's generated types, since importing them would treble the time of `--help`."""
    stub = ast.parse((Path(__file__).parents[1] / "client" / "questions.pyi").read_bytes())
    methods = [node for node in ast.iter_child_nodes(stub.body[-1]) if isinstance(node, ast.FunctionDef)]
    return [click.Command(method.name.replace("_", "-"), help=ast.get_docstring(method)) for method in methods]


def _questions() -> Any:
    from sepset.analyses import catalog

    return catalog()


@click.group(
    cls=_Sepset,
    commands=[command for commands in _SECTIONS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
@click.version_option(__version__)
def main() -> None:
    """Keep versioned graphical models, and ask them questions.

    Talks to the service that `sepset serve` runs on this machine, or to SEPSET_URL with SEPSET_TOKEN.
    """
