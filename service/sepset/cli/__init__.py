"""The `sepset` command. Each module here lists its `COMMANDS`, and imports what is slow only when one runs."""

import importlib
import pkgutil

import click

from sepset import __version__


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Keep versioned graphical models, and ask them questions."""


for _module in pkgutil.iter_modules(__path__, f"{__name__}."):
    for _command in getattr(importlib.import_module(_module.name), "COMMANDS", ()):
        main.add_command(_command)
