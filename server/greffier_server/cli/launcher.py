"""`app`: what a click on the packaged app runs. It needs no terminal, so whatever it has to say goes to the browser."""

import socket
import sys
import time
import traceback
import webbrowser
from contextlib import suppress
from threading import Thread

from greffier_server.bootstrap import open_database
from greffier_server.cli.restoring import restore_for_the_page
from greffier_server.cli.serve import Port, get_ready
from greffier_server.cli.shared import DatabaseOption, Failure
from greffier_server.cli.store import read_settings
from greffier_server.hosting.backups import Restore
from greffier_server.hosting.host import Host
from greffier_server.hosting.running import Running
from greffier_server.hosting.trouble import show_trouble
from greffier_server.protocol.links import admin_link
from greffier_server.settings import Settings
from greffier_server.storage.engine.database import Database, UnreadableStore

_PORTS = 10
"""Tried in turn from the usual one. A browser knows its seats by address, so the choice must not be random."""
_GLANCE_SECONDS = 0.1
_PATIENCE_SECONDS = 300


def app(port: Port = None, database: DatabaseOption = None) -> None:
    try:
        _open(read_settings(port=port, database=database))
    except Exception as error:
        if _has_terminal():
            raise
        from greffier_server.cli.failures import explain

        cause = str(error) if isinstance(error, Failure) else explain(error) or traceback.format_exc()
        print(cause, file=sys.stderr)
        show_trouble(cause)
        sys.exit(1)


def _open(settings: Settings) -> None:
    def greet(store: Database) -> None:
        get_ready(settings, store)
        print(f"Greffier is at {host.local_url}. Quit from its page, or with Ctrl+C.")
        link = admin_link(host.local_url, settings.admin_key or store.admin_key())
        Thread(target=webbrowser.open, args=(link,), daemon=True).start()  # Some browsers only return once closed.

    settings.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    host = Host(settings)
    if host.running and (address := _address_of_another(host.running)):
        with open_database(settings.database, read_only=True) as store:
            key = settings.admin_key or store.find_setting("admin_key")
        webbrowser.open(admin_link(address, key) if key else address)
        return
    with host:
        if not _has_terminal():
            _write_to_a_file(settings)
        try:
            open_database(settings.database).close()
        except UnreadableStore:  # Its file is set aside, so nothing more is lost.
            host.mended_at_start = restore_for_the_page(settings, Restore())
        from greffier_server.cli.run import run  # uvicorn is slow to import, and a second opening does without it.

        run(host, _listen(host), greet)


def _address_of_another(running: Running) -> str | None:
    """None once this process is the one that serves. The other may be starting, or quitting."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not running.take():
        if address := running.local_address():
            return address
        if time.monotonic() > deadline:
            raise Failure("another Greffier has this store open, and does not answer")
        time.sleep(_GLANCE_SECONDS)
    return None


def _listen(host: Host) -> list[socket.socket]:
    first, count = host.port, 1 if "port" in host.settings.model_fields_set else _PORTS
    for host.port in range(first, first + count):
        with suppress(OSError):
            return host.listen()
    raise Failure(f"another program has the port {first}{f', and the {count - 1} after it' * (count > 1)}")


def _has_terminal() -> bool:
    return sys.stdout is not None and sys.stdout.isatty()


def _write_to_a_file(settings: Settings) -> None:
    """The log of the run before is kept, since it may tell of a crash."""
    log = settings.folder / "greffier.log"
    with suppress(OSError):
        log.replace(log.with_name("greffier.previous.log"))
    with suppress(OSError):  # A full disk still lets one read.
        sys.stdout = sys.stderr = log.open("w", buffering=1, encoding="utf-8", errors="replace")
