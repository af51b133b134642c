"""Running the application under uvicorn."""

import logging
import signal
import socket
import sys

import uvicorn

from greffier_domain import limits
from greffier_server.bootstrap import create_app
from greffier_server.cli.collecting import collect_when_quiet
from greffier_server.gateway.shortcut import ShortcutProtocol
from greffier_server.gateway.upgrades import DecliningProtocol
from greffier_server.monitoring import logs
from greffier_server.settings import Settings
from greffier_server.storage.engine.database import Database

logger = logging.getLogger(__name__)

_BACKLOG = 2048
_SHUTDOWN_SECONDS = 10
# While a slow thread holds the GIL, this is how long the event loop waits each time that it needs it back.
_GIL_SWITCH_SECONDS = 0.0001
# macOS says that its hard limit is infinite, and refuses more than OPEN_MAX.
_FILES_ON_MACOS = 10_240


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(settings: Settings, database: Database, listener: socket.socket) -> None:
    """Serve until SIGINT or SIGTERM; commands under way are then stored, and sockets told to resume."""
    logs.configure()
    _allow_more_files()
    config = uvicorn.Config(
        create_app(settings, database),
        interface="asgi3",
        lifespan="on",
        http=DecliningProtocol,
        ws=ShortcutProtocol,
        ws_max_size=limits.FRAME_BYTES,
        ws_per_message_deflate=False,
        log_config=None,
        access_log=False,
        server_header=False,
        backlog=_BACKLOG,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    sys.setswitchinterval(_GIL_SWITCH_SECONDS)
    collect_when_quiet()
    logger.info("Listening on %s, port %d", settings.host, settings.port)
    # uvicorn raises the signal again once it has shut down, which by default would leave the store unclosed.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(0))
    uvicorn.Server(config).run([listener])


def _allow_more_files() -> None:
    """Each socket is an open file, and the usual soft limit is 1,024. Windows has no such limit."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = max(soft, min(hard, _FILES_ON_MACOS)) if sys.platform == "darwin" else hard
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
        logger.info("Up to %d files and sockets may be open", most)
