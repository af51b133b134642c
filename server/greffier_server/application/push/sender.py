"""Posting one message to a push service, and what its answer means. It is slow to import."""

import asyncio
import hashlib
import logging
import time
from collections import defaultdict
from typing import Literal, NamedTuple

import httpx
import orjson
from werkzeug.http import parse_date

from greffier_domain import limits
from greffier_domain.support.merge import Json
from greffier_server.application.push.sealing import Identity, sealed
from greffier_server.application.push.services import service_of
from greffier_server.monitoring import metrics
from greffier_server.settings import Settings
from greffier_server.storage.campaign.subscribers import Subscription
from greffier_server.storage.engine.database import Database

logger = logging.getLogger(__name__)

_NO_CONTACT = "https://localhost"
"""Where the table is, if it has no public address."""


class Answer(NamedTuple):
    outcome: Literal["sent", "gone", "later", "refused", "unanswered"]
    """Only `later` is tried again. One that is `unanswered` may have arrived."""
    seconds: float = 0
    """The pause that the service asks for."""


class Sender:
    def __init__(self, settings: Settings, database: Database) -> None:
        """It blocks."""
        self.identity = Identity(database)
        self._settings = settings
        self._http = httpx.AsyncClient(
            timeout=limits.PUSH_ANSWER_SECONDS, follow_redirects=False, trust_env=not settings.push_stand_in
        )
        # By service, so that a silent one delays no other.
        self._turns = defaultdict[str, asyncio.Semaphore](lambda: asyncio.Semaphore(limits.PUSHES_AT_ONCE))
        self._complaints: dict[str, str] = {}

    async def send(self, subscription: Subscription, message: Json) -> Answer:
        service = service_of(subscription.endpoint, self._settings.push_stand_in)
        if service is None:
            return Answer("refused")
        async with self._turns[service]:
            headers, body = await asyncio.to_thread(self._request, service, subscription, message)
            answer, cause = await self._post(subscription.endpoint, headers, body)
        metrics.PUSHES.labels(answer.outcome).inc()
        if answer.outcome in ("sent", "gone"):
            self._complaints.pop(service, None)
        elif self._complaints.get(service) != cause:  # The rest of the address would tell whose it is.
            self._complaints[service] = cause
            logger.warning("%s did not take a notification: %s", service, cause)
        return answer

    async def close(self) -> None:
        await self._http.aclose()

    def _request(self, service: str, subscription: Subscription, message: Json) -> tuple[dict[str, str], bytes]:
        contact = self._settings.push_contact or subscription.site or _NO_CONTACT
        headers = {
            **self.identity.headers(service, contact, time.time()),
            "Content-Encoding": "aes128gcm",
            "Content-Type": "application/octet-stream",
            "TTL": str(limits.PUSH_KEPT_HOURS * 3600),
            "Urgency": "high",  # Or a phone that sleeps gets it whenever it next wakes.
            # A device that was off gets only the latest for each seat.
            "Topic": hashlib.sha256(f"{subscription.auth} {message['seat']}".encode()).hexdigest()[:32],
        }
        return headers, sealed(orjson.dumps(message), subscription.p256dh, subscription.auth)

    async def _post(self, endpoint: str, headers: dict[str, str], body: bytes) -> tuple[Answer, str]:
        """The reply's body is never read."""
        try:
            async with (
                asyncio.timeout(2 * limits.PUSH_ANSWER_SECONDS),  # To connect, and then to answer.
                self._http.stream("POST", endpoint, headers=headers, content=body) as reply,
            ):
                return _meaning(reply), f"status {reply.status_code}"
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError):
            return Answer("later"), "it cannot be reached"
        except (httpx.HTTPError, TimeoutError):
            return Answer("unanswered"), "it did not answer"


def _meaning(reply: httpx.Response) -> Answer:
    if reply.is_success:
        return Answer("sent")
    if reply.status_code in (404, 410):
        return Answer("gone")
    if reply.status_code != 429 and not reply.is_server_error:
        return Answer("refused")
    pause = reply.headers.get("retry-after", "")
    if pause.isdecimal():
        return Answer("later", float(pause))
    return Answer("later", date.timestamp() - time.time() if (date := parse_date(pause)) else 0)
