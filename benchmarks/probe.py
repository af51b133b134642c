"""`greffier`, with a timer on its event loop that writes down how long it was kept from running.

A hold is the CPU time that the whole process spends between two ticks, or the time that passes if that is less. So it
counts a side thread that keeps the interpreter to itself, and not the time that a busy machine gives to others.
"""

import asyncio
import sys
from pathlib import Path
from time import perf_counter, process_time

import uvicorn

from greffier_server.cli import main

TICK_SECONDS, NOTED_SECONDS = 0.001, 0.003


class Probe:
    def __init__(self, notes):
        self._notes, self._last = notes, None

    def tick(self):
        now = perf_counter(), process_time()
        if self._last and (held := min(now[0] - self._last[0], now[1] - self._last[1])) > NOTED_SECONDS:
            self.note(held)
        self._last = now
        asyncio.get_running_loop().call_later(TICK_SECONDS, self.tick)

    def note(self, held):
        print(f"{1000 * held:.1f}", file=self._notes, flush=True)


def serve(kind=Probe):
    """The first argument is the file of notes."""
    with Path(sys.argv.pop(1)).open("a") as notes:
        main_loop = uvicorn.Server.main_loop

        async def probed(server):
            kind(notes).tick()
            await main_loop(server)

        uvicorn.Server.main_loop = probed
        main()


if __name__ == "__main__":
    serve()
