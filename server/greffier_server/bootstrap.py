"""The wiring: the one place that opens the store and puts the server together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from typing import TYPE_CHECKING, Any

from starlette.types import ASGIApp, Receive, Scope, Send

from greffier_domain.journal.games import Games
from greffier_server.installed import installed
from greffier_server.settings import StoreSettings
from greffier_server.storage.engine.database import STORE_VERSION, Database, UnreadableStore, UnusableStore
from greffier_server.storage.engine.sqlite import SQLite
from greffier_server.storage.maintenance.advice import advise, advise_on_empty
from greffier_server.storage.maintenance.backup_folder import BackupFolder, is_automatic_backup
from greffier_server.storage.maintenance.upgrading import upgrade

if TYPE_CHECKING:
    from greffier_server.hosting.host import Host


def open_database(
    location: str | None, *, create: bool = True, read_only: bool = False, games: Games | None = None
) -> Database:
    """From a `--database` value. By default it is read with the installed games, and upgraded if it is older."""
    settings, games = StoreSettings(database=location), games or installed().games
    try:
        with ExitStack() as on_failure:
            database = _connect(settings, games, create=create and not read_only, read_only=read_only)
            on_failure.enter_context(database)
            if database.version < STORE_VERSION and not read_only:
                upgrade(database, BackupFolder.of(settings))
            on_failure.pop_all()
    except UnreadableStore as error:
        raise UnreadableStore(f"{error}.\n{advise(settings, None, games, None)}") from error
    return database


def _connect(settings: StoreSettings, games: Games, *, create: bool, read_only: bool) -> Database:
    if path := settings.path:
        if not create and not (path.exists() and path.stat().st_size):
            raise UnusableStore(f"there is no database at {path}\n{advise_on_empty(settings, games)}".rstrip("\n"))
        if is_automatic_backup(path) and not read_only:
            raise UnusableStore(
                f"{path} is an automatic backup, which a later one will replace: restore it, or copy it"
            )
        return SQLite(path, games, read_only=read_only)
    scheme, _, _ = (url := settings.database or "").partition("://")
    if scheme not in ("postgresql", "postgres"):
        raise UnusableStore(f"“{scheme}://” is unknown: give a file's path, or postgresql://...")
    # Loading libpq is slow, and most tables never need it.
    from greffier_server.storage.engine.postgres import Postgres

    return Postgres(url, games, read_only=read_only)


def create_app(host: "Host", database: Database) -> ASGIApp:
    # These are slow to import, and most commands only open the store.
    from greffier_server.api.app import create_api
    from greffier_server.api.context import Services
    from greffier_server.api.host import for_own_pages
    from greffier_server.application.campaigns import Campaigns
    from greffier_server.application.push.notifier import Notifier
    from greffier_server.application.upkeep import Upkeep
    from greffier_server.gateway.connection import Gateway
    from greffier_server.gateway.seat_requests import keep_gms_told
    from greffier_server.protocol.throttle import Throttles

    settings = host.settings
    admin_key = settings.admin_key or database.admin_key()

    @asynccontextmanager
    async def lifespan(api: Any) -> AsyncIterator[None]:
        throttles, upkeep = Throttles(settings.rate_limit), Upkeep(settings, database, is_a_restart=host.has_restarted)
        await asyncio.to_thread(upkeep.begin)
        async with Campaigns.open(database) as campaigns:
            notifier = Notifier(settings, campaigns)
            api.state.services = Services(
                settings, database.games, campaigns, throttles, admin_key, upkeep, host, notifier
            )
            api.state.gateway = gateway = Gateway(campaigns, throttles, notifier.saw)
            chores = (
                gateway.beat(),
                keep_gms_told(gateway.audiences, database),
                notifier.run(),
                upkeep.run(campaigns.workers),
            )
            tasks = list(map(asyncio.create_task, chores))
            yield
            for task in tasks:
                task.cancel()
        await asyncio.to_thread(upkeep.finish)

    api = create_api(settings, database.games, lifespan)
    http = for_own_pages(api, host)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        # Sockets skip FastAPI, whose layers would wrap every frame.
        await (api.state.gateway if scope["type"] == "websocket" else http)(scope, receive, send)

    return app
