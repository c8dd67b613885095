"""Waking workers through Celery. Each analysis has a task and a queue, and a message names the job that it is about.

A message only has a worker look in SQL, so one that is lost or repeated does no harm.
"""

import logging
import secrets
import ssl
import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from queue import SimpleQueue
from urllib.parse import parse_qsl, urlencode, urlsplit

from celery import Celery
from sqlalchemy import select

from sepset.jobs import embedded_transport
from sepset.jobs.records import BATCH
from sepset.settings import BadSetting, Settings
from sepset.store.database import Database, upsert
from sepset.store.tables.jobs import installation

MAX_WAKE_UPS = 64
"""In each queue."""
TIMEOUT_SECONDS = 3

# The options of a rediss:// URL that say what is verified, each with its default first.
_VERIFICATION = {
    "ssl_cert_reqs": ("required", "none", "CERT_REQUIRED", "CERT_NONE"),
    "ssl_check_hostname": ("true", "false", "True", "False"),
}

log = logging.getLogger(__name__)


class Broker:
    """Make it before a fork if you like, but use it only afterwards."""

    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings, self._database = settings, database
        self._url = _verifying(settings.broker_url) or "sqlite://embedded"
        self._wanted: SimpleQueue[Mapping[str, Sequence[str]]] = SimpleQueue()
        self._started = threading.Lock()

    @cached_property
    def app(self) -> Celery:
        app = Celery("sepset", set_as_current=False, fixups=[])
        if self._settings.broker_url:
            # Redis that is frozen, and not dead, blocks a client for ever unless it has timeouts.
            options = {
                "global_keyprefix": f"sepset:{installation_id(self._database)}:",
                "socket_timeout": TIMEOUT_SECONDS,
                "socket_connect_timeout": TIMEOUT_SECONDS,
                "socket_keepalive": True,
                "priority_steps": [0],
                "ack_emulation": False,
            }
        else:
            self._settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            options = {"file": str(self._settings.home / "broker.sqlite")}
            app.conf.update(broker_transport=f"{embedded_transport.__name__}:Transport")
        app.conf.update(
            # Unlike `broker_url`, these do not yield to a CELERY_BROKER_URL that was set for another program.
            broker_read_url=self._url,
            broker_write_url=self._url,
            broker_transport_options=options,
            broker_connection_max_retries=None,
            broker_connection_retry_on_startup=True,
            accept_content=["json"],
            task_serializer="json",
            task_default_queue=BATCH,
            task_ignore_result=True,
            task_publish_retry=False,
            worker_enable_remote_control=False,
            worker_prefetch_multiplier=1,
        )
        return app

    def wake(self, jobs: Mapping[str, Sequence[str]]) -> None:
        """Call this after a commit, with each analysis's jobs, once for each waiting part.

        A thread does the publishing, so that no caller ever waits for the broker.
        """
        self._wanted.put(jobs)
        if self._started.acquire(blocking=False):
            threading.Thread(target=self._publish, name="publisher", daemon=True).start()

    def _publish(self) -> None:
        connection, healthy = None, True
        while True:
            wanted = defaultdict[str, list[str]](list)
            while not wanted or not self._wanted.empty():
                for analysis, job_ids in self._wanted.get().items():
                    wanted[analysis] += job_ids
            try:
                connection = connection or self.app.connection_for_write().ensure_connection(max_retries=0)
                for analysis, job_ids in wanted.items():
                    self._send(connection.default_channel, analysis, job_ids)
                healthy = True
            except Exception as error:
                if healthy:
                    log.warning("The broker cannot be reached, so jobs may start a second late: %s", error)
                if connection:
                    connection.collect()
                connection, healthy = None, False

    def _send(self, channel: "embedded_transport.Channel", analysis: str, job_ids: Sequence[str]) -> None:
        # Messages that lie unread will wake the next workers to fall idle, so the queue stays short.
        for job_id in job_ids[unread(channel, analysis) : MAX_WAKE_UPS]:
            names, producer = {"job": job_id, "analysis": analysis}, self.app.amqp.Producer(channel)
            self.app.send_task(task_of(analysis), kwargs=names, queue=analysis, producer=producer, ignore_result=True)


def task_of(analysis: str) -> str:
    return f"sepset.{analysis}"


def _verifying(url: str) -> str:
    """Have a rediss:// URL verify the server's chain and name, unless it says otherwise.

    Kombu verifies nothing by default, nor when it does not know an option's value. The defaults go in the URL because
    any TLS option there makes it drop all of `broker_use_ssl`.
    """
    parts = urlsplit(url)
    if parts.scheme != "rediss":
        return url
    options = dict(parse_qsl(parts.query))
    for name, values in _VERIFICATION.items():
        if options.setdefault(name, values[0]) not in values:
            raise BadSetting(f"{name} in SEPSET_BROKER_URL must be {values[0]} or {values[1]}.")
    if options["ssl_cert_reqs"] in ("none", "CERT_NONE"):
        options["ssl_check_hostname"] = "false"  # a name cannot be checked without the chain
    try:
        context = ssl.create_default_context(cafile=options.get("ssl_ca_certs"))
        if "ssl_certfile" in options:
            context.load_cert_chain(options["ssl_certfile"], options.get("ssl_keyfile"), options.get("ssl_password"))
    except OSError as error:
        files = ", ".join(options[name] for name in ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile") if name in options)
        raise BadSetting(f"Cannot load the certificates in SEPSET_BROKER_URL ({files}): {error.strerror}.") from None
    return parts._replace(query=urlencode(options)).geturl()


def installation_id(database: Database) -> str:
    with database.writing() as connection:
        connection.execute(
            upsert(connection, installation).values(only=1, id=secrets.token_hex(8)).on_conflict_do_nothing()
        )
        found: str = connection.execute(select(installation.c.id)).scalar_one()
    return found


def unread(channel: "embedded_transport.Channel", queue: str) -> int:
    # A passive declaration looks for the queue without the installation's prefix, and so never finds it.
    return int(channel.queue_declare(queue).message_count)
