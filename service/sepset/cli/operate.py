"""Commands that run the service, and so use its database directly.

Each imports its own part of the service, which is slow to load, and which must load after `configured` has begun.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click
import orjson

from sepset.host import cores

if TYPE_CHECKING:
    from sepset.settings import Settings

USUAL_MOST_API_PROCESSES = 4
"""More could use up the 100 connections that PostgreSQL allows by default."""


@contextmanager
def configured() -> Iterator["Settings"]:
    """Yield the settings, and turn what an operator can put right into a plain message."""
    from sqlalchemy.exc import DBAPIError

    from sepset.settings import BadSetting, Settings
    from sepset.store.database import OUTAGES, cause_of

    # BLAS and Arrow read this as they load, and would otherwise start a thread for each of the host's cores.
    os.environ.setdefault("OMP_NUM_THREADS", str(cores()))
    try:
        yield (settings := Settings.from_environment())
    except BadSetting as error:
        raise click.ClickException(str(error)) from None
    except (*OUTAGES, DBAPIError) as error:
        where = "that SEPSET_DATABASE_URL names" if settings.database_url else f"in {settings.home}"
        raise click.ClickException(f"Cannot use the database {where}: {cause_of(error)}") from None
    except OSError as error:
        raise click.ClickException(f"Cannot use {error.filename or 'a file'}: {error.strerror}.") from None


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
@click.option(
    "--api-processes",
    default=lambda: min(cores(), USUAL_MOST_API_PROCESSES),
    show_default=f"one for each core, up to {USUAL_MOST_API_PROCESSES}",
    type=click.IntRange(1, 256),
    help="Processes that answer requests.",
)
@click.option("--workers", default=2, show_default=True, type=click.IntRange(0), help="Worker processes; 0 for none.")
@click.option("--examples", is_flag=True, help="Store the example models.")
def serve(host: str, port: int, api_processes: int, workers: int, examples: bool) -> None:
    """Migrate the database, then run the API and workers."""
    with configured() as settings:
        from sepset.serving import run_service

        run_service(settings, host, port, api_processes, workers, examples)


@click.command()
@click.option("--workers", default=2, show_default=True, type=click.IntRange(1), help="Worker processes.")
@click.option("--only", multiple=True, metavar="ANALYSIS", help="Take only this analysis's jobs; may be repeated.")
@click.option("--except", "but", multiple=True, metavar="ANALYSIS", help="Leave its jobs to others; may be repeated.")
def worker(workers: int, only: tuple[str, ...], but: tuple[str, ...]) -> None:
    """Run workers and the sweeper, with no API."""
    with configured() as settings:
        from sepset_workers.group import run_workers

        run_workers(settings, workers, only, but)


@click.command()
def migrate() -> None:
    """Upgrade the database to this release."""
    from sepset.store import migration
    from sepset.store.database import Database

    with configured() as settings:
        migration.migrate(Database(settings))


@click.command()
def openapi() -> None:
    """Print the API's description."""
    import yaml

    from sepset.application import described_app
    from sepset.encoding import to_json

    # Going through JSON leaves plain values, none of them shared, so that the YAML has no tags or anchors.
    description = orjson.loads(to_json(described_app().extensions["api"].description()))
    click.echo(yaml.safe_dump(description, sort_keys=False, allow_unicode=True, width=120), nl=False)


COMMANDS = [serve, worker, migrate, openapi]
