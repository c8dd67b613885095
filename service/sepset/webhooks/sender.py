"""The process beside the API that sends messages, so that workers need no way out.

Any number may run at once. Each webhook with work has a task of its own, which sends one message at a time, so a slow
receiver delays no other.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import httpx

from sepset.repository import deliveries
from sepset.repository.deliveries import Message, Outcome
from sepset.repository.webhooks import checked_url
from sepset.settings import Settings
from sepset.store.database import OUTAGES, Database, cause_of
from sepset.supervisor import Duty
from sepset.webhooks.messages import body_of, headers_of
from sepset_core.errors import InvalidRequest

POLL_SECONDS = 0.5
TIMEOUT_SECONDS = 15
"""For a whole try, however slowly the answer's bytes come."""
THREADS = 256
"""For SQL, and for looking up hosts, which may hang."""

log = logging.getLogger(__name__)


def webhook_duties(settings: Settings, database: Database) -> dict[str, Duty]:
    def send(ready: Callable[[], None]) -> None:
        sender = Sender(settings, database)
        ready()
        asyncio.run(sender.run())

    return {"webhooks": send} if settings.webhook_hosts else {}


class Sender:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings, self._database = settings, database
        self._tls = httpx.create_ssl_context()
        self._tasks: dict[str, asyncio.Task[None]] = {}

    async def run(self) -> None:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(THREADS))
        healthy = True
        while True:
            try:
                await self._start_tasks()
                await asyncio.to_thread(deliveries.drop_old, self._database)
                healthy = True
            except OUTAGES as outage:
                if healthy:
                    log.warning("The database failed: %s", cause_of(outage))
                healthy = False
            await asyncio.sleep(POLL_SECONDS)

    async def _start_tasks(self) -> None:
        self._tasks = {webhook_id: task for webhook_id, task in self._tasks.items() if not task.done()}
        for webhook_id in await asyncio.to_thread(deliveries.webhooks_with_work, self._database):
            if webhook_id not in self._tasks:
                self._tasks[webhook_id] = asyncio.create_task(self.drain(webhook_id))

    async def drain(self, webhook_id: str) -> None:
        """Try each of a webhook's messages that is due."""
        lease = TIMEOUT_SECONDS + self._settings.lease_seconds / 2
        try:
            while message := await asyncio.to_thread(deliveries.claim, self._database, webhook_id, lease):
                outcome = await self._send(message)
                await asyncio.to_thread(deliveries.finish, self._database, message, outcome)
                log.info("Webhook %s", outcome.outcome, extra={"webhook": webhook_id, "status": outcome.status})
        except Exception:
            log.exception("A delivery failed, and will be tried again", extra={"webhook": webhook_id})

    async def _send(self, message: Message) -> Outcome:
        if not message.is_allowed:
            return Outcome("withheld", error="The owner has no valid token, or may no longer read what this is about.")
        try:
            url = checked_url(message.url, self._settings.webhook_hosts)
        except InvalidRequest as refusal:
            return Outcome("withheld", error=refusal.detail)
        body = body_of(message, self._settings.public_url)
        # A client for each try shares no cookies among owners. It uses no proxy, follows no redirect and reads no body.
        client = httpx.AsyncClient(verify=self._tls, trust_env=False, follow_redirects=False, timeout=None)
        request = client.stream("POST", url, content=body, headers=headers_of(message, body, int(time.time())))
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS), client, request as response:
                return Outcome("delivered" if response.is_success else "failed", response.status_code)
        except TimeoutError:
            return Outcome("failed", error=f"There was no answer within {TIMEOUT_SECONDS} s.")
        except httpx.ConnectError as error:
            return Outcome("failed", error=f"There was no connection: {error}")
        except httpx.HTTPError:
            # The error may quote what came back, which is not the owner's to read.
            return Outcome("failed", error="The answer broke off, or was not HTTP.")
