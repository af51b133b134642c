"""A host that lies: a proxy on loopback, before a real server."""

import asyncio
import hashlib
import hmac
import json
import struct
import threading
from contextlib import suppress

import aiohttp
from aiohttp import web

_PASSED_ON = ("Authorization", "Accept-Language", "Content-Type", "Content-Security-Policy")


def _headers(message):
    return {name: message.headers[name] for name in _PASSED_ON if name in message.headers}


class Host:
    """It is honest until a test replaces `answer` or `log`. `commands` and `heard` are what it was sent."""

    def __init__(self, server):
        self.server, self.commands, self.heard = server, [], []

    def answer(self, command, play):
        """The reply to a command. `play` gives the real server's."""
        return play(command)

    def log(self, entry):
        """An entry of the stream or of a page, or None to hold it back from the stream."""
        return entry

    def told(self, message):
        """What a socket is sent in place of one of the real server's messages."""
        return [message]

    def link(self, member):
        return member.link.replace(self.server.url, self.url)

    @property
    def ids(self):
        return {command["id"] for command in self.commands}

    def __enter__(self):
        ready = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=[self._serve(ready)], daemon=True)
        self._thread.start()
        assert ready.wait(20)
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join(20)

    async def _serve(self, ready):
        self._loop, self._stopping, app = asyncio.get_running_loop(), asyncio.Event(), web.Application()
        app.router.add_route("*", "/{path:.*}", self._relay)
        runner = web.AppRunner(app, shutdown_timeout=0.1, access_log=None)
        await runner.setup()
        async with aiohttp.ClientSession(self.server.url) as self._real:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            self.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
            ready.set()
            await self._stopping.wait()
            await runner.cleanup()

    async def _relay(self, request):
        if request.path.endswith("/ws"):
            return await self._stream(request)
        if request.path.endswith("/commands"):
            return await self._command(request)
        asked = {"headers": _headers(request), "data": await request.read()}
        async with self._real.request(request.method, request.path_qs, **asked) as real:
            body = await real.read()
        if "/entries" in request.path and real.ok:
            page = json.loads(body)
            logged = [self.log(entry) or entry for entry in page.get("entries") or filter(None, [page.get("entry")])]
            body = json.dumps(page | ({"entry": logged[0]} if "entry" in page else {"entries": logged})).encode()
        return web.Response(status=real.status, body=body, headers=_headers(real))

    async def _command(self, request):
        def play(command):
            return self.server.http.post(request.path_qs, json=command, headers=_headers(request)).json()

        self.commands.append(await request.json())
        reply = await asyncio.to_thread(self.answer, await request.json(), play)
        return web.json_response(reply, status=reply.get("status", 200))

    async def _stream(self, request):
        client = web.WebSocketResponse()
        await client.prepare(request)
        async with self._real.ws_connect(request.path) as real:

            async def upwards():
                async for frame in client:
                    self.heard.append(json.loads(frame.data))
                    await real.send_str(frame.data)
                await real.close()

            sending = asyncio.create_task(upwards())
            with suppress(ConnectionError):
                async for frame in real:
                    message = json.loads(frame.data)
                    if "entry" in message:
                        message["entry"] = self.log(message["entry"])
                    for each in self.told(message) if message.get("entry", True) else ():
                        await client.send_json(each)
            sending.cancel()
        return client


def stale(commitment):
    return {"status": 409, "code": "stale_commitment", "detail": "Stale.", "commitment": commitment}


def unsigned(command):
    return {name: value for name, value in command.items() if name != "signature"}


def swapping(**fields):
    """The signature goes, since the real server would refuse it."""
    return lambda command, play: play(unsigned(command) | fields)


def _swapping_args(command, play):
    return play(unsigned(command) | {"args": command["args"] | {"notation": "1d100-50"}})


def _hiding_swapped_args(command, play):
    return _swapping_args(command, play) | {"command": command}


def _telling(change):
    def answer(command, play):
        reply = play(command)
        change(reply["entry"], command)
        return reply

    return answer


def load_the_die(entry, _=None):
    entry["dice"][0]["face"] = entry["dice"][0]["face"] % 100 + 1


def _calling_it(**fields):
    def change(entry, _=None):
        load_the_die(entry)
        entry["dice"][0] |= fields

    return change


def _adding_a_witness(entry, _=None):
    entry["witness"] = {"member": "puppet", "number": 1} | {
        name: entry["signature"][name] for name in ("key", "head", "value")
    }


def _dropping_the_proof(entry, _):
    del entry["proof"]


def with_another_seed(campaign):
    """The d100 does follow from the seed that it reveals, as docs/audit.md works it out."""

    def change(entry, command):
        seed = bytes(32)
        block = hmac.digest(
            seed,
            f"greffier-dice-v1\n{campaign}\n{command['id']}\n{command['signature']['value']}\n0".encode(),
            "sha256",
        )
        entry["dice"][0]["face"] = next(word for word in struct.unpack(">8I", block) if word < 4_294_967_200) % 100 + 1
        entry["proof"] = {"seed": seed.hex(), "commitment": hashlib.sha256(seed).hexdigest()}

    return _telling(change)


LIES = {
    "another id": ("command", swapping(id="gives-100")),
    "another type": ("command", swapping(type="note", args={"text": "1d100"})),
    "other args": ("command", _swapping_args),
    "other args, denied": ("command", _hiding_swapped_args),
    "private": ("command", swapping(visibility="private")),
    "blind": ("command", swapping(visibility="blind")),
    "no signature": ("signature", swapping()),
    "another id under the same signature": ("signature", lambda command, play: play(command | {"id": "gives-100"})),
    "another signature": ("signature", _telling(lambda entry, _: entry["signature"].update(value="0" * 128))),
    "a witness of its own": ("signature", _telling(_adding_a_witness)),
    "a loaded die": ("dice", _telling(load_the_die)),
    "a die said to be entered": ("dice", _telling(_calling_it(source="entered"))),
    "a die said to be kept": ("dice", _telling(_calling_it(from_seq=1))),
    "no proof": ("dice", _telling(_dropping_the_proof)),
    "stale for no cause": ("stale", lambda command, play: stale("0" * 64)),
    "stale with the same commitment": ("stale", lambda command, play: stale(command["commitment"])),
    "a head that it does have": ("stale", lambda *_: {"status": 409, "code": "unknown_head", "detail": "Gone."}),
    "stale after playing it": ("stale", lambda command, play: stale(play(command)["entry"]["next_commitment"])),
}
"""Ways to answer a public roll of 1d100, each with the alarm that it calls for."""


def rewriting(change):
    """For `Host.log`: changes every roll."""

    def log(entry):
        if entry.get("dice"):
            change(entry)
        return entry

    return log


REWRITINGS = {
    "another die": rewriting(load_the_die),
    "another id": rewriting(lambda entry: entry["command"].update(id="gives-100")),
    "other args": rewriting(lambda entry: entry["command"]["args"].update(notation="1d100-50")),
    "no signature": rewriting(lambda entry: entry.pop("signature", None)),
    "a witness of its own": rewriting(_adding_a_witness),
    "another commitment next": rewriting(lambda entry: entry.update(next_commitment="0" * 64)),
}


def _another_past(entry):
    seq, _, _ = entry["signature"]["head"].partition(":")
    entry["signature"]["head"] = f"{seq}:{'0' * 64}"


FORGED_ROLLS = {
    "another die": rewriting(load_the_die),
    "no proof": rewriting(lambda entry: entry.pop("proof")),
    "a better word": rewriting(lambda entry: entry.update(assurance="witnessed")),
    "no signature": rewriting(lambda entry: entry.pop("signature")),
    "a die said to be kept": rewriting(_calling_it(from_seq=1)),
    "a die said to be entered": rewriting(_calling_it(source="entered")),
    "another past": rewriting(_another_past),
}
"""Ways to stream somebody else's signed roll of 1d100."""


def asking(*requests):
    """For `Host.told`: follows each entry with those requests to a witness."""
    return lambda message: [message, *({"type": "sign", "request": each} for each in requests if "entry" in message)]
