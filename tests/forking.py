"""`greffier` processes forked from one that has already imported the code.

Imports take over a second, and the tests start hundreds of processes. A fork has its own pid, environment, files and
signals, and reads its settings afresh. So it does its games, if a PYTHONPATH may bring others. The demo and
`.ci/installs` cover a start from nothing.
"""

import multiprocessing
import os
import sys
from importlib.metadata import entry_points

from greffier_server.cli.index import COMMANDS

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(
    [
        "anyio._backends._asyncio",
        "greffier_projections.audit.helper_process",
        "greffier_server.api.app",
        *(f"greffier_server.cli.{place.partition(':')[0]}" for place, _ in COMMANDS.values()),
        "greffier_server.cli.failures",
        "greffier_server.cli.run",
        "greffier_server.client",
        "greffier_server.gateway.connection",
        "greffier_server.storage.engine.postgres",
        "httpcore",
        "uvicorn.lifespan.on",
        "uvloop",
        *(game.module for game in entry_points(group="greffier.games")),
        # These two are found only from the checkout's root. The forks do without them, a little more slowly.
        "tests.forking",
        "tests.preloaded",
    ]
)


class Fork:
    """Runs the command line with its output added to two files. Its methods are those of `subprocess.Popen`."""

    def __init__(self, args, env, stdout, stderr):
        self._process = CONTEXT.Process(target=_run, args=(args, env, stdout.name, stderr.name), daemon=True)
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def send_signal(self, signal):
        if self.poll() is None:
            os.kill(self.pid, signal)

    def wait(self, timeout):
        self._process.join(timeout)
        if self.poll() is None:
            self._process.kill()
            raise TimeoutError(f"greffier was still running after {timeout} s")
        return self.poll()


def _run(args, env, stdout, stderr):
    from greffier_server.cli import main
    from greffier_server.installed import installed

    multiprocessing.current_process().daemon = False  # A daemon may not start the helpers of an audit.
    for descriptor, path in ((1, stdout), (2, stderr)):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), descriptor)
    if "PYTHONPATH" in os.environ or "PYTHONPATH" in env:
        installed.cache_clear()
    os.environ.clear()
    os.environ.update(env)
    sys.path[:0] = filter(None, env.get("PYTHONPATH", "").split(os.pathsep))
    sys.argv = ["greffier", *args]
    main()
