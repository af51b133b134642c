"""`serve`, `demo`, and the link that holds the admin key."""

import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import segno
import typer
from eventsourcing.persistence import PersistenceError

from greffier_server.application.demo import demos_of, stage_demo
from greffier_server.bootstrap import open_database
from greffier_server.cli.games import warn_of_games_left_out
from greffier_server.cli.shared import DatabaseOption, Failure, LinkPortOption, counted, harmless
from greffier_server.cli.store import read_settings, served_at
from greffier_server.hosting import cloudflared
from greffier_server.hosting.host import Host
from greffier_server.hosting.network import lan_addresses
from greffier_server.hosting.tunnel import Status
from greffier_server.installed import installed
from greffier_server.protocol import links
from greffier_server.settings import Settings
from greffier_server.storage.campaign.keyring import new_token
from greffier_server.storage.campaign.opening import renew_seeds_of_a_backup
from greffier_server.storage.engine.database import BACKED_UP_AT, Database
from greffier_server.storage.maintenance.advice import advise_on_empty
from greffier_server.storage.maintenance.backup_folder import BackupFolder

_ADDRESS_SECONDS = 20
"""`cloudflared` gives up asking for an address after 15."""

Address = Annotated[
    str | None, typer.Option(envvar="GREFFIER_HOST", help="The address to listen on. Default: 127.0.0.1.")
]
Port = Annotated[int | None, typer.Option(envvar="GREFFIER_PORT", help="Default: 8765. 0 picks a free port.")]
Lan = Annotated[
    bool, typer.Option("--lan", envvar="GREFFIER_LAN", help="Listen on the local network, for players' phones.")
]
Online = Annotated[
    bool, typer.Option("--online", envvar="GREFFIER_ONLINE", help="Get a public address, through cloudflared.")
]
PublicUrl = Annotated[
    str | None, typer.Option(envvar="GREFFIER_PUBLIC_URL", metavar="URL", help="What links start with, behind a proxy.")
]


def serve(
    host: Address = None,
    port: Port = None,
    database: DatabaseOption = None,
    lan: Lan = False,
    online: Online = False,
    public_url: PublicUrl = None,
) -> None:
    settings = read_settings(host=host, port=port, database=database, public_url=public_url)

    def welcome(hosting: Host, store: Database) -> str:
        base = hosting.served_at
        if settings.admin_key:
            print(f"Greffier is at {base} and asks for your GREFFIER_ADMIN_KEY to create a campaign.")
        elif not sys.stdout.isatty():
            print(f"Greffier is at {base}. {_how_to_ask(settings)}")
        else:
            print("Greffier is ready. Open this link to create a campaign, and keep it to yourself:")
            print(f"\n    {links.admin_link(base, store.admin_key())}\n")
        return base

    _run(settings, lan, online, welcome)


def demo(
    system: Annotated[
        str | None, typer.Option(envvar="GREFFIER_SYSTEM", metavar="KEY", help="The game. Default: the first.")
    ] = None,
    host: Address = None,
    port: Port = None,
    database: Annotated[
        str | None, typer.Option(metavar="PATH_OR_URL", help="Keep the demo here. By default it is thrown away.")
    ] = None,
    lan: Lan = False,
    online: Online = False,
) -> None:
    games = installed().games
    demos = demos_of(games)
    game, script = demos.get(system or "") or demos[games.system(system or min(games.systems, default="")).key]
    title = game.title.en if script.moves is game.demo else f"“{script.title}”"

    def welcome(hosting: Host, store: Database) -> str:
        base, staged = hosting.public_url or hosting.local_url, stage_demo(store, game, script)
        invite = links.invite_link(base, staged.campaign, staged.player_invite)
        print(f"A demo of {title} is ready (--system picks among {', '.join(demos)}).\n")
        print(f"    As the GM:       {links.member_link(base, staged.campaign, staged.gm_token)}")
        print(f"    As a player:     {links.member_link(base, staged.campaign, staged.player_token)}")
        print(f"    Invite others:   {invite}")
        if not settings.admin_key:
            shown = (
                links.admin_link(hosting.served_at, store.admin_key()) if sys.stdout.isatty() else _how_to_ask(settings)
            )
            print(f"    A new campaign:  {shown}")
        print("" if database else "\nNothing here outlives the demo. For a campaign that lasts, run: greffier serve")
        return invite

    with tempfile.TemporaryDirectory(prefix="greffier-demo-", ignore_cleanup_errors=True) as scratch:
        location = database or str(Path(scratch) / "demo.sqlite3")
        settings = read_settings(host=host, port=port, database=location, backups=None if database else "off")
        _run(settings, lan, online, welcome)


def admin_link(
    database: DatabaseOption = None,
    port: LinkPortOption = None,
    renew: Annotated[bool, typer.Option("--renew", help="Replace the key, if others may have seen it.")] = False,
) -> None:
    settings = read_settings(port=port)
    if renew and settings.admin_key:
        raise Failure("the admin key is your GREFFIER_ADMIN_KEY: change that, then restart the server")
    with open_database(database, create=False, read_only=not renew) as store:
        key = settings.admin_key or store.settings().get("admin_key")
        if not key:
            raise Failure("this store has no admin key: it was never served, or only with GREFFIER_ADMIN_KEY set")
        if renew:
            store.remember("admin_key", key := new_token())
            print("Restart the server: until then, it takes the old key and not this one.", file=sys.stderr)
        print(links.admin_link(served_at(settings, store, for_the_host=True), key))


def _how_to_ask(settings: Settings) -> str:
    """What stands for the admin key in a file or a service's log, which others may read."""
    return f"For the link that creates a campaign, run: {settings.command('admin-link')}"


def _run(settings: Settings, lan: bool, online: bool, welcome: Callable[[Host, Database], str]) -> None:
    from greffier_server.cli.run import run  # uvicorn is slow to import, and the other commands do without it.

    def greet(store: Database) -> None:
        get_ready(settings, store)
        if online:
            print("Opening a tunnel through Cloudflare…")
            host.go_online().has_answered.wait(_ADDRESS_SECONDS)
        for_phones = welcome(host, store)
        if online:
            print(_tunnel_news(host.go_online().status))
        elif lan:
            print(f"Phones on this network can reach {for_phones} (if they cannot, give --public-url).")
            segno.make(for_phones).terminal(compact=True)
        elif links.is_local(host.public_url or host.local_url):
            print("These links work on this computer only. Add --lan for phones on your network, or --online.")
        print("Press Ctrl+C to stop.")

    if online and not cloudflared.find():
        raise Failure(cloudflared.how_to_install())
    if lan and not (settings.public_url or lan_addresses()):
        raise Failure("this computer seems to be on no network; give its address with --public-url")
    warn_of_games_left_out()
    with Host(settings, lan=lan) as host:
        try:
            listeners = host.listen()
        except OSError as error:
            raise Failure(
                f"cannot listen on {host.listens_on}, port {host.port}: {error}. Try another --port."
            ) from None
        run(host, listeners, greet)


def _tunnel_news(status: Status) -> str:
    if status.address:
        return f"Online at {status.address}. Invites lead there, and the address changes with each run."
    return f"Not online yet, and still trying: {harmless(status.cause or 'Cloudflare has not answered')}"


def get_ready(settings: Settings, store: Database) -> None:
    with suppress(PersistenceError):  # Damage is told once the server runs, with what mends it.
        _tell_of_backups(settings, store)
    if not settings.admin_key:
        store.admin_key()  # It must exist by the time that `admin-link` is named.


def _tell_of_backups(settings: Settings, store: Database) -> None:
    folder = BackupFolder.of(settings)
    for campaign, length in (folder.gone_back(store) if folder else {}).items():
        store.remember(BACKED_UP_AT + campaign, str(length))
    if renewed := renew_seeds_of_a_backup(store):
        print(f"This store is a backup, or an earlier copy, so the dice seeds of {counted(renewed)} were renewed.")
        print("Links that were revoked since it was made work again. To renew them:")
        print(*(f"  {settings.command('link', campaign, '--all')}" for campaign in renewed), sep="\n")
    if not folder and not settings.backups:
        print("This database gets no automatic backup until GREFFIER_BACKUPS names a folder for them.")
    if (
        folder
        and not store.campaigns()
        and not folder.latest(store)
        and (advice := advise_on_empty(settings, store.games))
    ):
        print(f"This store is empty. {advice}")
