"""The audience of each campaign that has sockets here, and who is online on the other processes."""

import time

from greffier_server.application.open_campaign import OpenCampaign
from greffier_server.gateway.audience import Audience, Listener
from greffier_server.storage.engine.hints import Hint, Hints


class Audiences:
    def __init__(self, hints: Hints) -> None:
        self._hints = hints
        self._by_campaign: dict[str, Audience] = {}
        hints.subscribe(self._hear)

    def all(self) -> list[Audience]:
        return list(self._by_campaign.values())

    def sockets_of(self, campaign: OpenCampaign, member: str) -> int:
        audience = self._by_campaign.get(campaign.id)
        return sum(each.caller.viewer.id == member for each in audience.listeners) if audience else 0

    def join(self, campaign: OpenCampaign, listener: Listener) -> None:
        if campaign.follower is None:
            campaign.follower = self._by_campaign[campaign.id] = Audience(campaign)
            self._hints.send(Hint("who", campaign.id))
        self._by_campaign[campaign.id].add(listener)
        if not listener.is_onlooker:
            self._hints.send(Hint("here", campaign.id, listener.caller.viewer.id))

    def watching_changed(self, campaign: OpenCampaign) -> None:
        if audience := self._by_campaign.get(campaign.id):
            audience.watching_changed()

    def leave(self, campaign: OpenCampaign, listener: Listener) -> None:
        member = listener.caller.viewer.id
        if audience := self._by_campaign.get(campaign.id):
            audience.remove(listener)
            if not audience.listeners:
                del self._by_campaign[campaign.id]
                audience.campaign.follower = None
        if not (audience and audience.presence.here[member]):
            self._hints.send(Hint("gone", campaign.id, member))

    def announce(self) -> None:
        """Tell the other processes who is online here, and forget those that they no longer announce."""
        for audience in self._by_campaign.values():
            self._announce(audience)
            audience.presence.forget_the_silent(time.monotonic())
            audience.tell_presence()

    def _announce(self, audience: Audience) -> None:
        for member in +audience.presence.here:
            self._hints.send(Hint("here", audience.campaign.id, member))

    def _hear(self, process: str, hint: Hint) -> None:
        audience = self._by_campaign.get(hint.campaign)
        if audience is None or hint.kind == "moved":
            return
        if hint.kind == "who":
            self._announce(audience)
        elif hint.kind == "here":
            audience.presence.heard(process, hint.member, time.monotonic())
        else:
            audience.presence.left(process, hint.member)
        audience.tell_presence()
