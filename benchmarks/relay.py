"""The limit: the same web server, passing a frame of an entry's size to a table's sockets, and storing nothing."""

import sys
from collections import defaultdict

import uvicorn

ENTRY = '{"type":"entry","entry":"' + "x" * 1400 + '"}'
tables = defaultdict(list)


async def relay(scope, receive, send):
    await receive()
    await send({"type": "websocket.accept"})
    await receive()
    table = tables[scope["path"]]
    table.append(send)
    await send({"type": "websocket.send", "text": '{"type":"state"}'})
    while (await receive())["type"] == "websocket.receive":
        for other in table:
            await other({"type": "websocket.send", "text": ENTRY})
    table.remove(send)


if __name__ == "__main__":
    options = {"ws": "websockets-sansio", "ws_per_message_deflate": False, "lifespan": "off", "log_level": "error"}
    uvicorn.run(relay, host="127.0.0.1", port=int(sys.argv[1]), **options)
