"""Looking at each campaign that has subscribers, when its journal has moved or a time has come.

Every process does so, and reaches the same plan. The one whose write to a subscriber goes through makes the posts.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from typing import TYPE_CHECKING
from uuid import UUID

from eventsourcing.persistence import PersistenceError

from greffier_domain import limits
from greffier_domain.refusals import Refused
from greffier_domain.support.merge import Json
from greffier_projections.visibility import Viewer
from greffier_server.application.campaigns import Campaigns
from greffier_server.application.open_campaign import OpenCampaign
from greffier_server.application.push.timing import Post, having_seen, plan, retry_of
from greffier_server.application.push.waits import Forum, Lately, Wait, message, waits_of
from greffier_server.protocol.problems import UNKNOWN_CAMPAIGN
from greffier_server.settings import Settings
from greffier_server.storage.campaign.subscribers import Held, Subscriber, Subscribers, subscribed_campaigns

if TYPE_CHECKING:
    from greffier_server.application.push.sender import Sender

logger = logging.getLogger(__name__)

_TICK_SECONDS = 2
_REST_FACTOR = 4
"""It rests this many times as long as it has worked, up to a few ticks."""
_LONGEST_REST_SECONDS = 10


@dataclass(slots=True)
class _Watched:
    subscribers: int = 0
    head: int = 0
    """0 until it has been looked at, and after a failure."""
    again_at: float = 0
    lately: Lately = field(default_factory=Lately)


class Notifier:
    def __init__(self, settings: Settings, campaigns: Campaigns) -> None:
        self.settings, self._campaigns, self._database = settings, campaigns, campaigns.database
        self.posts: set[asyncio.Task[None]] = set()
        """Those under way."""
        self._watched: dict[str, _Watched] = {}
        self._seen: dict[str, dict[str, int]] = {}
        """By campaign and member, the entry that their table showed when they last touched it, until that is stored."""
        self._sender: Sender | None = None
        self._loading = asyncio.Lock()

    async def run(self) -> None:
        try:
            rest = 0.0
            while self.settings.push:
                await asyncio.sleep(max(_TICK_SECONDS, min(rest, _LONGEST_REST_SECONDS)))
                start = time.monotonic()
                try:
                    with suppress(PersistenceError):  # The store is away, which play reports.
                        await self.step(time.time)
                except Exception:
                    logger.exception("Nobody can be notified")
                    await asyncio.sleep(limits.PUSH_RETRY_SECONDS)
                rest = _REST_FACTOR * (time.monotonic() - start)
        finally:
            await self.close()

    async def close(self) -> None:
        for post in self.posts:
            post.cancel()
        if self._sender:
            await self._sender.close()

    async def step(self, clock: Callable[[], float]) -> None:
        counts = await asyncio.to_thread(subscribed_campaigns, self._database)
        self._watched = {campaign: self._watched.get(campaign) or _Watched() for campaign in counts}
        self._seen = {campaign: seen for campaign, seen in self._seen.items() if campaign in counts}
        heads = {UUID(campaign): watched.head for campaign, watched in self._watched.items()}
        moved = {stream.hex for stream in await asyncio.to_thread(self._database.moved, heads)} if heads else set()
        for campaign, watched in self._watched.items():
            has_news = campaign in moved or campaign in self._seen or watched.subscribers != counts[campaign]
            if watched.again_at <= clock() or (has_news and watched.head):
                watched.subscribers = counts[campaign]
                await self._try_looking(campaign, watched, clock)

    def saw(self, campaign: str, member: str, seq: int) -> None:
        if self.settings.push:
            seen = self._seen.setdefault(campaign, {})
            seen[member] = max(seq, seen.get(member, 0))

    async def sender(self) -> "Sender":
        """Most servers never need it."""

        def load() -> "Sender":
            from greffier_server.application.push.sender import Sender

            return Sender(self.settings, self._database)

        async with self._loading:
            self._sender = self._sender or await asyncio.to_thread(load)
            return self._sender

    async def waits(
        self, campaign: OpenCampaign, members: Iterable[str], lately: Lately | None = None
    ) -> dict[str, list[Wait]]:
        """Without `lately`, rulings and reminders are left out."""
        world, journal = campaign.world, campaign.journal

        def read() -> Forum:
            if lately:
                lately.follow(world, journal)
            return Forum.read(world, journal)

        forum, found = await self._campaigns.workers.decide(read), {}
        for member in members:
            viewer = Viewer.of(world.register, member)
            moves = (await campaign.moves(viewer, world.register.options.language))["moves"]
            found[member] = waits_of(viewer, moves, forum, lately or Lately())
        return found

    async def _try_looking(self, campaign: str, watched: _Watched, clock: Callable[[], float]) -> None:
        subscribers = Subscribers(self._database, campaign)
        try:
            await self._look(subscribers, watched, clock)
        except Exception as failure:  # One campaign's trouble must not silence the others.
            watched.head, watched.again_at = 0, clock() + limits.PUSH_RETRY_SECONDS
            if isinstance(failure, Refused) and failure.refusal is UNKNOWN_CAMPAIGN:
                await asyncio.to_thread(subscribers.drop_all)
            elif not isinstance(failure, Refused | PersistenceError):
                logger.exception("The members of campaign %s cannot be notified", campaign)

    async def _look(self, subscribers: Subscribers, watched: _Watched, clock: Callable[[], float]) -> None:
        # They are read first, so the campaign is at least as recent as it was for whichever process wrote them.
        rows = await asyncio.to_thread(subscribers.read)
        campaign = await self._campaigns.get(subscribers.campaign)
        await campaign.refresh()
        seen, watched.again_at, world = self._seen.pop(campaign.id, {}), inf, campaign.world
        admitted = {
            member: found
            for member, (_, found) in rows.items()
            if found and member in world.register.members and campaign.keyring.holders.get(found.link) == member
        }
        waits, now = await self.waits(campaign, admitted, watched.lately), clock()

        changes: dict[str, tuple[Held, Subscriber | None]] = {
            member: (held, None) for member, held in rows.items() if member not in admitted
        }
        posts: dict[str, list[Post]] = {}
        for member, subscriber in admitted.items():
            if subscriber.heard > world.seq:  # The campaign was restored.
                subscriber = subscriber.but(heard=world.seq)
            if member in seen:
                subscriber = having_seen(subscriber, waits[member], seen[member], now)
            played_at = watched.lately.played_at.get(member, 0)
            subscriber, posts[member], again_at = plan(
                subscriber, waits[member], played_at, now, self.settings.push_delay
            )
            watched.again_at = min(watched.again_at, again_at)
            if subscriber != admitted[member]:
                changes[member] = rows[member], subscriber

        stored = await asyncio.to_thread(subscribers.swap, changes) if changes else set()
        watched.head = world.seq
        for member in changes.keys() - stored:  # Another process came first, and may not have known all this.
            watched.again_at = 0
            if member in seen:
                self.saw(campaign.id, member, seen[member])
        for member in stored:
            for post in posts.get(member, ()):
                told = message(campaign.world, member, post.kinds, post.subscription.language)
                task = asyncio.create_task(self._send(subscribers, post, told, clock))
                self.posts.add(task)
                task.add_done_callback(self.posts.discard)

    async def _send(self, subscribers: Subscribers, post: Post, told: Json, clock: Callable[[], float]) -> None:
        with suppress(PersistenceError):
            outcome, pause = await (await self.sender()).send(post.subscription, told)
            retry = retry_of(post, pause, clock()) if outcome == "later" else None

            def answered(subscriber: Subscriber | None) -> Subscriber | None:
                left = tuple(
                    each.but(retry=retry) if each.id == post.subscription.id else each
                    for each in (subscriber.subscriptions if subscriber else ())
                    if retry or each.id != post.subscription.id
                )
                return subscriber.but(subscriptions=left) if subscriber and left else None

            if retry or outcome == "gone":
                await asyncio.to_thread(subscribers.amend, told["seat"], answered)
                if watched := self._watched.get(subscribers.campaign):
                    watched.subscribers = 0  # Which makes the next step look, and find that time.
