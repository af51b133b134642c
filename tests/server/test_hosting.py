"""What the server meets on a real host: monitors, other people's HTTP clients, stalled sockets and few files."""

import asyncio
import resource
import socket
import subprocess
from contextlib import asynccontextmanager
from http.client import HTTPResponse

import orjson
import pytest
import uvicorn
from prometheus_client import REGISTRY
from websockets.asyncio.client import connect

from greffier_domain import limits
from greffier_server.gateway.outbox import Outbox
from greffier_server.gateway.shortcut import ShortcutProtocol
from tests.serving import GREFFIER, Server


def reply_on(link, method="POST"):
    reply = HTTPResponse(link, method=method)
    reply.begin()
    return reply.status, reply.read()


def offering_h2c(gm, id, framing, connection="Upgrade, HTTP2-Settings"):
    body = orjson.dumps({"id": id, "type": "roll", "args": {"notation": "3d1"}})
    header, framed = {
        "length": (f"Content-Length: {len(body)}", body),
        "chunks": ("Transfer-Encoding: chunked", b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)),
    }[framing]
    lines = [f"POST {gm.path}/commands HTTP/1.1", "Host: localhost", f"Authorization: Bearer {gm.token}", header]
    lines += [f"Connection: {connection}", "Upgrade: h2c", "HTTP2-Settings: AAMAAABkAAQCAAAAAAIAAAAA"]
    return "\r\n".join([*lines, "\r\n"]).encode(), framed


@pytest.mark.parametrize("framing", ["length", "chunks"])
def test_a_post_that_offers_http2_keeps_its_body(sqlite_server, framing):
    gm, replies = sqlite_server.campaign("ardri"), []
    with socket.create_connection(("127.0.0.1", sqlite_server.port), timeout=20) as link:
        link.sendall(b"".join(offering_h2c(gm, "together", framing)))
        replies.append(reply_on(link))
        head, body = offering_h2c(gm, "apart", framing, "Upgrade, close")
        link.sendall(head)
        gm.state()  # By now the server has read the head alone.
        link.sendall(body)
        replies.append(reply_on(link))
    assert [(status, orjson.loads(body)["entry"]["result"]["total"]) for status, body in replies] == [(200, 3)] * 2


@pytest.mark.parametrize("sent", [b"nonsense\r\n\r\n", b"CONNECT localhost:1 HTTP/1.1\r\nHost: localhost\r\n\r\n"])
def test_what_is_no_request_for_this_server_gets_400(sqlite_server, sent):
    with socket.create_connection(("127.0.0.1", sqlite_server.port), timeout=20) as link:
        link.sendall(sent)
        assert reply_on(link)[0] == 400


def test_head_answers_as_get_does_without_the_body(sqlite_server):
    gm = sqlite_server.campaign("ardri")
    public = ["/", "/healthz", "/readyz", "/api/v1/systems", "/service-worker.js", f"/c/{gm.campaign}"]
    expected = dict.fromkeys([*public, f"{gm.path}/state", f"{gm.path}/export"], 200)
    for path, status in (expected | {"/nothing": 404, "/metrics": 401, f"{gm.path}/commands": 405}).items():
        # A stray body would be read as the start of the next reply on this connection.
        head, get = (
            sqlite_server.http.request(method, path, headers={"Authorization": f"Bearer {gm.token}"})
            for method in ("HEAD", "GET")
        )
        assert (path, head.status_code, head.headers["content-type"]) == (path, status, get.headers["content-type"])
    assert sqlite_server.http.head(f"{gm.path}/state").status_code == 401


class ServerWithFewFiles(Server):
    def _launch(self, args, **options):
        return subprocess.Popen(
            ["sh", "-c", 'ulimit -Sn 64; ulimit -Hn 900; exec "$@"', "-", *GREFFIER, *args], **options
        )


def test_the_limit_of_open_files_is_raised_at_start_and_logged(new_store):
    with ServerWithFewFiles(new_store("sqlite")) as server:
        assert resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE) == (900, 900)
        assert "Up to 900 files and sockets may be open" in server.output()


@asynccontextmanager
async def impatient_server(app):
    config = uvicorn.Config(
        app, ws=ShortcutProtocol, ws_ping_interval=0.2, ws_ping_timeout=0.2, lifespan="off", log_config=None
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        server = uvicorn.Server(config)
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield server, f"ws://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = server.force_exit = True
            await serving


async def test_a_socket_that_stalls_past_the_keepalive_is_closed_and_counted(caplog):
    async def flood(scope, receive, send):
        await receive()
        await send({"type": "websocket.accept"})
        await Outbox(send).run(["x" * limits.MIB] * 16)

    before = REGISTRY.get_sample_value("greffier_slow_sockets_total")
    async with impatient_server(flood) as (server, url):
        client = await connect(url, proxy=None, compression=None, max_size=None)
        client.transport.pause_reading()
        async with asyncio.timeout(20):
            while server.server_state.connections or server.server_state.tasks:  # noqa: ASYNC110
                await asyncio.sleep(0.02)
        client.transport.abort()
    assert (REGISTRY.get_sample_value("greffier_slow_sockets_total") - before, caplog.messages) == (1, [])
