"""A stand-in for `cloudflared`: `python cloudflared.py FOLDER ARGS...`. It speaks to loopback alone.

It prints the kinds of lines that the real one does, and serves its address with TLS, under a name that the tests'
browser maps to loopback. The file `network` says what the network is like: see `tests/hosting.py`.
"""

import asyncio
import json
import os
import re
import ssl
import sys
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlsplit

FOLDER, ARGS = Path(sys.argv[1]), sys.argv[2:]
ORIGIN = urlsplit(ARGS[ARGS.index("--url") + 1])
REQUEST_LINE = re.compile(rb"\A([A-Z]+ \S+ HTTP/1\.1\r\n)")
FORWARDED = rb"\1X-Forwarded-For: 192.0.2.7\r\nX-Forwarded-Proto: https\r\nCf-Connecting-Ip: 192.0.2.7\r\n"
EDGE = "connIndex=0 event=0 ip=192.0.2.1"
links = set()


def log(level, text):
    print(f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ} {level} {text}", file=sys.stderr, flush=True)


def network():
    """It does not outlive its folder."""
    with suppress(OSError):
        return (FOLDER / "network").read_text() or "up"
    return "up" if FOLDER.exists() else "crash"


def is_passable():
    return network() == "up" or (network() == "no udp" and "http2" in ARGS)


async def relay(reader, writer, change):
    with suppress(OSError):
        while data := await reader.read(1 << 16):
            writer.write(change(data))
    writer.close()


async def forward(reader, writer):
    with suppress(OSError):
        if is_passable():
            answers, requests = await asyncio.open_connection("127.0.0.1", ORIGIN.port)
            links.update((writer, requests))
            await asyncio.gather(
                relay(reader, requests, lambda data: REQUEST_LINE.sub(FORWARDED, data)), relay(answers, writer, bytes)
            )
    writer.close()


async def main():
    with (FOLDER / "runs").open("a") as runs:
        print(json.dumps({"pid": os.getpid(), "args": ARGS}), file=runs)
    log("INF", "A notice that names the terms (https://www.cloudflare.com/website-terms/), and a guide.")
    if network() == "down":
        sys.exit('failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": no such host')
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(FOLDER / "tunnel.pem")
    server = await asyncio.start_server(forward, "127.0.0.1", 0, ssl=context)
    address = f"https://four-words-{os.getpid()}.tunnel.test:{server.sockets[0].getsockname()[1]}"
    for line in ("+" + "-" * 74 + "+", *(f"|  {text:70}  |" for text in ("Your quick Tunnel:", address))):
        log("INF", line)
    was = None
    while (now := network()) != "crash":
        if now != was and is_passable():
            log("INF", f"Registered tunnel connection {EDGE} protocol=quic")
        elif now != was:
            while links:
                links.pop().close()
            if now == "forgotten":
                log("ERR", f'Register tunnel error from server side error="Unauthorized: Tunnel not found" {EDGE}')
            log("INF", f"Retrying connection in up to 2s {EDGE}")
            log("ERR", f'Failed to dial a quic connection error="timeout: no recent network activity" {EDGE}')
        was = now
        await asyncio.sleep(0.05)
    with suppress(OSError):
        (FOLDER / "network").unlink()
    os._exit(1)


if __name__ == "__main__":
    asyncio.run(main())
