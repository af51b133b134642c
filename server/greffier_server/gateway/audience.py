"""The sockets that follow one table."""

import asyncio
from dataclasses import replace
from typing import Protocol

from greffier_domain.journal.world import World
from greffier_domain.refusals import Refused
from greffier_domain.support.merge import Json
from greffier_projections.visibility import STRANGER, Viewer
from greffier_server.application.durable import Caller, Recorded, no_access
from greffier_server.application.open_campaign import OpenCampaign
from greffier_server.gateway.deliveries import Alike, Deliveries, Recipient, classed, frame
from greffier_server.gateway.layouts import Reading, Watchers
from greffier_server.gateway.presence import Presence


class Listener(Recipient, Protocol):
    caller: Caller
    is_onlooker: bool
    """It reads what a spectator would, and does not show its member as online."""
    watched: frozenset[str]
    """The keys of the layouts that it is kept told of."""

    async def tell_moves(self) -> None:
        """Send them, if they were asked for and have changed."""

    def dismiss(self, why: Refused) -> None:
        """Their access has ended."""


def viewer_of(listener: Listener, world: World) -> Viewer:
    return STRANGER.under(world.register) if listener.is_onlooker else listener.caller.viewer


def _reading(listener: Listener) -> Reading:
    return Reading(listener.caller.viewer.is_staff and not listener.is_onlooker, listener.language)


class Audience:
    def __init__(self, campaign: OpenCampaign) -> None:
        self.campaign = campaign
        self.listeners: list[Listener] = []
        self.presence = Presence()
        self._told_online: list[str] = []
        self._told_seat_requests: dict[Listener, list[Json]] = {}
        self._waited_for: set[str] = set()
        self._telling: asyncio.Task[None] | None = None
        self._classes: list[Alike] | None = None
        """Kept until a socket comes or goes, or someone's access or masks change."""
        self._watchers: Watchers[Recipient] | None = None
        """Kept as long, and until a socket watches other layouts."""
        self._last: Deliveries | None = None

    def add(self, listener: Listener) -> None:
        self.listeners, self._classes = [*self.listeners, listener], None
        self.presence.here[listener.caller.viewer.id] += not listener.is_onlooker
        if not self.tell_presence():
            listener.push(self._presence_frame())

    def remove(self, listener: Listener) -> None:
        if listener in self.listeners:
            self.listeners, self._classes = [other for other in self.listeners if other is not listener], None
            self.presence.here[listener.caller.viewer.id] -= not listener.is_onlooker
            self.tell_presence()

    def access_changed(self) -> None:
        register, self._classes = self.campaign.world.register, None
        for listener in self.listeners:
            if not self.campaign.admits(caller := listener.caller):
                self.remove(listener)
                listener.dismiss(no_access(caller.digest, self.campaign.keyring))
            elif (viewer := caller.viewer.under(register)) is not caller.viewer:
                listener.caller = replace(caller, viewer=viewer)

    def closed(self, why: Refused) -> None:
        listeners, self.listeners, self._classes = self.listeners, [], None
        self.presence.here.clear()
        for listener in listeners:
            listener.dismiss(why)

    def publish(self, recorded: Recorded) -> Deliveries:
        if self._classes is None:
            self._watchers = None
            self._classes = classed(
                [(listener, viewer_of(listener, self.campaign.world)) for listener in self.listeners]
            )
        if self._watchers is None:
            self._watchers = Watchers.of(
                {each: (_reading(each), each.watched) for each in self.listeners if each.watched}
            )
        self._last = Deliveries(recorded, self._classes, self._watchers, self._last)
        return self._last

    def watching_changed(self) -> None:
        self._watchers = None

    def moves_changed(self, members: set[str]) -> None:
        """They are told once the entry has gone out."""
        self._waited_for |= members
        if self._telling is None:
            self._telling = asyncio.create_task(self._tell_moves())

    async def _tell_moves(self) -> None:
        try:
            await asyncio.sleep(0)  # By then the entry has been written to the sockets: see `shortcut.py`.
            while self._waited_for:
                members, self._waited_for = self._waited_for, set()
                for listener in self.listeners:
                    if (viewer := listener.caller.viewer).is_staff or viewer.member in members:
                        await listener.tell_moves()
        finally:
            self._telling = None

    def tell_presence(self) -> bool:
        """Send who is online, if that has changed."""
        online = self.presence.online()
        if online == self._told_online:
            return False
        self._told_online = online
        told = self._presence_frame()
        for listener in self.listeners:
            listener.push(told)
        return True

    def tell_seat_requests(self, requests: list[Json]) -> None:
        """To each GM in person for whom they have changed. A new socket starts from none."""
        if not (requests or self._told_seat_requests):
            return
        register, told, self._told_seat_requests = self.campaign.world.register, self._told_seat_requests, {}
        for listener in self.listeners:
            viewer = listener.caller.viewer
            if viewer.id == viewer.member and register.is_gm(viewer.id) and not listener.is_onlooker:
                if told.get(listener, []) != requests:
                    listener.push(frame({"type": "seat_requests", "requests": requests}))
                if requests:
                    self._told_seat_requests[listener] = requests

    def _presence_frame(self) -> str:
        return frame({"type": "presence", "online": self._told_online})
