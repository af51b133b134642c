"""A bad network, on loopback."""

import asyncio
from contextlib import suppress

_AWAY = b"HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"


class Relay:
    """A bad network between a client and a real server. Each POST meets the next of `faults`."""

    def __init__(self, server):
        self.server, self.faults, self.down, self._writers = server, [], False, []
        self.awake = asyncio.Event()
        """While it is clear, nothing reaches the client, as when a phone sleeps."""
        self.awake.set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self.serve, "127.0.0.1", 0)
        self.port = self._listener.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self.awake.set()
        self.cut()
        self._listener.close()

    def link(self, link):
        return link.replace(self.server.url, f"http://127.0.0.1:{self.port}")

    def cut(self):
        self.down = True
        for writer in self._writers:
            writer.close()

    async def serve(self, from_client, to_client):
        try:
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self.server.port)
        except ConnectionError:
            to_client.close()
            return
        self._writers += to_client, to_server
        fault = None

        async def upwards():
            nonlocal fault
            while not self.down and (data := await from_client.read(1 << 16)):
                if data.startswith(b"POST") and self.faults:
                    fault = self.faults.pop(0)
                if fault == "503":
                    to_client.write(_AWAY)
                    break
                to_server.write(data)

        async def downwards():
            while (data := await from_server.read(1 << 16)) and fault != "lost reply":
                await self.awake.wait()
                to_client.write(data)

        async def run(direction):
            with suppress(ConnectionError):
                await direction()
            to_client.close()
            to_server.close()

        await asyncio.gather(run(upwards), run(downwards))
