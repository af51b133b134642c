"""A channel's webhook. Its address is a secret, so no error and no log holds it."""

import ipaddress
import math
import time
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import httpx

from greffier_discord.errors import BLOCKED_CODES, Declined, FatalError, RetryLater
from greffier_discord.text import Json, clipped, plain
from greffier_server.client import Entry

_UNKNOWN_MESSAGE, _UNKNOWN_WEBHOOK = 10_008, 10_015
_SUPPRESS_EMBEDS = 1 << 2
_REPLY_SECONDS = 30
_CAUSE_CHARS = 200


def read_address(text: str) -> httpx.URL:
    with suppress(httpx.InvalidURL):
        url = httpx.URL(text.strip())
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16:
            return url.copy_remove_param("wait")
    raise FatalError("the webhook must be an address such as https://discord.com/api/webhooks/…")


class Webhook:
    def __init__(self, url: httpx.URL) -> None:
        self._url, self._free_at = url, 0.0
        headers = {"User-Agent": f"DiscordBot (greffier, {version('greffier')})"}
        self._http = httpx.AsyncClient(headers=headers, timeout=_REPLY_SECONDS, trust_env=not _is_loopback(url.host))

    async def aclose(self) -> None:
        await self._http.aclose()

    async def post(self, content: str, entry: Entry | None = None, part: int = 0) -> str | None:
        reply = await self._send("POST", self._url.copy_set_param("wait", "true"), content)
        body = _body(reply)
        if reply.is_success:
            return str(body["id"]) if str(body.get("id", "")).isalnum() else None
        if body.get("code") in BLOCKED_CODES and entry:
            raise Declined(_cause(reply))
        if reply.status_code == httpx.codes.NOT_FOUND:
            raise _gone(reply)
        raise FatalError(f"the webhook refuses messages: {_cause(reply)}")

    async def edit(self, message: str, content: str) -> bool:
        url = self._url.copy_with(path=f"{self._url.path.rstrip('/')}/messages/{message}")
        reply = await self._send("PATCH", url, content)
        if reply.is_success or _body(reply).get("code") == _UNKNOWN_MESSAGE:
            return reply.is_success
        raise Declined(_cause(reply))

    async def _send(self, method: str, url: httpx.URL, content: str) -> httpx.Response:
        if (wait := self._free_at - time.monotonic()) > 0:
            raise RetryLater("the webhook has used up its rate", wait)
        body = {"content": content, "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}
        try:
            reply = await self._http.request(method, url, json=body)
        except httpx.RequestError as error:
            raise RetryLater(f"Cannot reach the webhook ({type(error).__name__})") from None
        status, headers = reply.status_code, reply.headers
        if headers.get("X-RateLimit-Remaining") == "0":
            self._free_at = time.monotonic() + (_seconds(headers.get("X-RateLimit-Reset-After")) or 0)
        if status == httpx.codes.TOO_MANY_REQUESTS:
            asked = _seconds(_body(reply).get("retry_after")) or _seconds(headers.get("Retry-After"))
            raise RetryLater("The webhook asks for a slower pace", asked)
        if reply.is_server_error and status != httpx.codes.NOT_IMPLEMENTED:
            raise RetryLater(f"The webhook answers HTTP {status}")
        if status == httpx.codes.UNAUTHORIZED or _body(reply).get("code") == _UNKNOWN_WEBHOOK:
            raise _gone(reply)
        return reply


def _body(reply: httpx.Response) -> Json:
    with suppress(ValueError):
        if isinstance(body := reply.json(), dict):
            return body
    return {}


def _seconds(value: Any) -> float | None:
    with suppress(TypeError, ValueError):
        if 0 < float(value) < math.inf:
            return float(value)
    return None


def _cause(reply: httpx.Response) -> str:
    """Only Discord's own errors have a code. Another server's words may quote the address."""
    body, status = _body(reply), f"HTTP {reply.status_code}"
    is_from_discord = isinstance(body.get("code"), int) and isinstance(body.get("message"), str)
    return f"{clipped(plain(body['message']), _CAUSE_CHARS)} ({status})" if is_from_discord else status


def _gone(reply: httpx.Response) -> FatalError:
    return FatalError(f"the webhook was deleted, or its address is wrong: {_cause(reply)}")


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
