"""Running the application under uvicorn."""

import logging
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from eventsourcing.persistence import PersistenceError

from greffier_domain import limits
from greffier_server.bootstrap import create_app, open_database
from greffier_server.cli.collecting import collect_when_quiet
from greffier_server.cli.restoring import restore_for_the_page
from greffier_server.cli.store import SERVED_AT
from greffier_server.gateway.shortcut import ShortcutProtocol
from greffier_server.gateway.upgrades import DecliningProtocol
from greffier_server.hosting.host import Host
from greffier_server.hosting.network import BACKLOG
from greffier_server.monitoring import logs
from greffier_server.settings import FIXED_ADDRESS
from greffier_server.storage.engine.database import Database

logger = logging.getLogger(__name__)

_SHUTDOWN_SECONDS = 10
# While a slow thread holds the GIL, this is how long the event loop waits each time that it needs it back.
_GIL_SWITCH_SECONDS = 0.0001
# macOS says that its hard limit is infinite, and refuses more than OPEN_MAX.
_FILES_ON_MACOS = 10_240


def run(host: Host, listeners: list[socket.socket], greet: Callable[[Database], None]) -> None:
    """Serve until a signal or the host's page ends it. Commands under way are stored, and sockets told to resume."""
    # uvicorn raises the signal again once it has shut down, which by default would leave the store unclosed.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(0))
    with _opened(host) as store:
        host.announce()
        greet(store)
        logs.configure()
        _allow_more_files()
        sys.setswitchinterval(_GIL_SWITCH_SECONDS)
        server = _server(host, store)
        collect_when_quiet()
        server.run(listeners)
    while host.starts_again:
        if host.restore:
            host.restored = restore_for_the_page(host.settings, host.restore)
            host.backups.drop_upload()
        listeners = host.listen_again()
        with _opened(host) as store:
            _server(host, store).run(listeners)


def _opened(host: Host) -> Database:
    store = open_database(host.settings.database)
    with suppress(PersistenceError):  # A store that is full or damaged can still be read.
        host.fixed_address = store.find_setting(FIXED_ADDRESS)
        store.remember(SERVED_AT, host.served_at)
    return store


def _server(host: Host, database: Database) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(host, database),
        interface="asgi3",
        lifespan="on",
        http=DecliningProtocol,
        ws=ShortcutProtocol,
        ws_max_size=limits.FRAME_BYTES,
        ws_per_message_deflate=False,
        log_config=None,
        access_log=False,
        server_header=False,
        backlog=BACKLOG,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    server = uvicorn.Server(config)
    host.interrupt = lambda: setattr(server, "should_exit", True)
    logger.info("Listening on %s, port %d", host.listens_on, host.port)
    return server


def _allow_more_files() -> None:
    """Each socket is an open file, and the usual soft limit is 1,024. Windows has no such limit."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = max(soft, min(hard, _FILES_ON_MACOS)) if sys.platform == "darwin" else hard
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
        logger.info("Up to %d files and sockets may be open", most)
