"""One run of Greffier on its host's machine. It outlives the server, which stops for a moment to change where it
listens or to restore a backup, while the tunnel and the bot go on.

The server listens twice. Its own port may have a tunnel or a proxy in front, whose requests come from loopback and need
not carry any header that says so. The second port, for the controls, is on loopback and new each time, so that nothing
points at it: only a program on this machine reaches it.
"""

import logging
import socket
from collections.abc import Callable
from threading import Lock
from typing import Self

from greffier_domain.refusals import Refusal
from greffier_domain.support.merge import Json
from greffier_domain.text import Text
from greffier_server.hosting import cloudflared, network
from greffier_server.hosting.backups import Backups, Restore
from greffier_server.hosting.bot import Bot
from greffier_server.hosting.running import Running
from greffier_server.hosting.tunnel import Status, Tunnel
from greffier_server.protocol.links import is_local, is_quick_tunnel
from greffier_server.settings import Settings

logger = logging.getLogger(__name__)

NO_NETWORK = Refusal(
    "no_network",
    Text(
        "Cet ordinateur n’est relié à aucun réseau. Connectez-le au Wi-Fi des téléphones, puis réessayez.",
        "This computer is on no network. Connect it to the phones’ Wi-Fi, then try again.",
    ),
)
NO_CLOUDFLARED = Refusal(
    "cloudflared_missing",
    Text(
        "cloudflared n’est pas installé sur cet ordinateur. Installez-le, puis réessayez.",
        "cloudflared is not installed on this computer. Install it, then try again.",
    ),
)
STOPPING = Refusal(
    "stopping",
    Text(
        "Greffier est déjà en train de s’arrêter ou de redémarrer. Réessayez dans un instant.",
        "Greffier is already stopping or starting again. Try again in a moment.",
    ),
)


class Host:
    def __init__(self, settings: Settings, *, lan: bool = False) -> None:
        self.settings = settings
        self.running = Running(settings.path) if settings.path else None
        self.backups, self.bot = Backups(settings), Bot(settings.folder / "discord")
        self.listens_on, self.port = network.EVERYWHERE if lan else settings.host, settings.port
        self.controls_port = 0
        self.fixed_address: str | None = None
        self.interrupt: Callable[[], None] = lambda: None
        """Makes the server stop. It then starts again if `starts_again`, after any `restore`."""
        self.is_stopping = self.starts_again = self.has_restarted = False
        self.restore: Restore | None = None
        self.restored: Json | None = None
        self.mended_at_start: Json | None = None
        self.lan_failure: str | None = None
        self._is_lan_wanted, self._changing = lan, Lock()
        self._tunnel: Tunnel | None = None
        self._lan_addresses: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.go_offline()
        self.bot.stop()
        self.backups.drop_upload()
        if self.running:
            self.running.release()

    @property
    def local_url(self) -> str:
        return network.own_url(self.listens_on, self.port)

    @property
    def lan_urls(self) -> list[str]:
        return [f"http://{address}:{self.port}" for address in self._lan_addresses]

    @property
    def served_at(self) -> str:
        """As the flags have it. The admin key goes there, and never through the tunnel."""
        return self.settings.public_url or self._lan_url or self.local_url

    @property
    def _lan_url(self) -> str | None:
        return next(iter(self.lan_urls), None) if self._is_lan_wanted else None

    @property
    def public_url(self) -> str | None:
        """What links start with. None for the address of each request."""
        tunnel = self._tunnel
        return (tunnel and tunnel.status.address) or self.settings.public_url or self.fixed_address or self._lan_url

    @property
    def can_change_lan(self) -> bool:
        return self.settings.host == network.LOOPBACK

    def listen(self) -> list[socket.socket]:
        """The server's port, then that of the controls."""
        listener = network.listen(self.listens_on, self.port)
        controls = network.listen(network.LOOPBACK, 0)
        self.port, self.controls_port = listener.getsockname()[1], controls.getsockname()[1]
        self._look_at_the_network()
        return [listener, controls]

    def listen_again(self) -> list[socket.socket]:
        self.is_stopping, self.starts_again, self.has_restarted, self.restore = False, False, True, None
        try:
            return self.listen()
        except OSError as error:
            if self.listens_on != network.EVERYWHERE:
                raise
            self.listens_on, self._is_lan_wanted, self.lan_failure = network.LOOPBACK, False, str(error)
            return self.listen()

    def is_temporary(self, address: str) -> bool:
        tunnel = self._tunnel
        return is_quick_tunnel(address) or bool(tunnel and tunnel.status.address == address)

    def announce(self) -> None:
        """To a second opening of the app, and to the commands that print links."""
        if self.running and self.running.take():
            tunnel = self._tunnel
            address, process = (tunnel.status.address, tunnel.process) if tunnel else (None, None)
            self.running.tell(self.local_url, address, process)

    def set_lan(self, is_wanted: bool) -> None:
        if is_wanted and not network.lan_addresses():
            raise NO_NETWORK()
        if (wanted := network.EVERYWHERE if is_wanted else network.LOOPBACK) != self.listens_on:
            self.start_again()
        self.listens_on, self._is_lan_wanted, self.lan_failure = wanted, is_wanted, None

    def start_again(self, restore: Restore | None = None) -> None:
        self.quit()
        self.starts_again, self.restore = True, restore
        if restore:
            self.restored = None

    def quit(self) -> None:
        if self.is_stopping:
            raise STOPPING()
        self.is_stopping = True
        self.interrupt()

    def go_online(self) -> Tunnel:
        with self._changing:
            if self._tunnel is None:
                if not (program := cloudflared.find()):
                    raise NO_CLOUDFLARED()
                self._tunnel = Tunnel(program, self.local_url, self._hear_tunnel)
                self._tunnel.open()
            return self._tunnel

    def go_offline(self) -> None:
        """It blocks."""
        with self._changing:
            if tunnel := self._tunnel:
                self._tunnel = None
                tunnel.close()
                self.announce()

    def status(self) -> Json:
        """It blocks."""
        self._look_at_the_network()  # A laptop changes networks.
        tunnel = self._tunnel
        online: Json = {"state": "off"} if cloudflared.find() else {"state": "missing", **cloudflared.installer()}
        return {
            "controls": network.own_url(network.LOOPBACK, self.controls_port),
            "local_url": self.local_url,
            "public_url": self.public_url,
            "fixed_address": self.settings.public_url or self.fixed_address,
            "can_fix_address": not self.settings.public_url,
            "lan": {
                "is_on": self.listens_on in (network.EVERYWHERE, "::") or not is_local(self.local_url),
                "can_change": self.can_change_lan,
                "urls": self.lan_urls,
                "cause": self.lan_failure,
            },
            "online": tunnel.status._asdict() if tunnel else online,
            "bot": self.bot.status(),
            "restored": self.restored,
            "mended_at_start": self.mended_at_start,
        }

    def _look_at_the_network(self) -> None:
        self._lan_addresses = network.lan_addresses() if self.listens_on == network.EVERYWHERE else []

    def _hear_tunnel(self, before: Status, status: Status) -> None:
        if status.state == "online":
            if before.state == "dropped" or before.cause:
                moved = " That is a new address: send your players a new invite." * status.has_moved
                logger.warning("The tunnel is up, at %s%s", status.address, moved)
        elif before.state == "online":
            logger.warning("The tunnel has dropped, and is being brought back.")
        elif status.state == "connecting" and status.cause and not before.cause:
            logger.warning("The tunnel is not up yet: %s", status.cause)
        self.announce()
