"""The websocket gateway: hello, resume, then commands in and entries out. It is a plain ASGI application."""

import asyncio
import re
from collections.abc import Callable
from itertools import count
from typing import Annotated, Any

from eventsourcing.persistence import PersistenceError
from pydantic import ConfigDict
from starlette.datastructures import Headers
from starlette.types import Message, Receive, Scope, Send

from greffier_domain import limits
from greffier_domain.refusals import Refusal, Refused, malformed
from greffier_domain.support.json_input import read_json
from greffier_domain.support.merge import Json
from greffier_domain.text import Language, Text
from greffier_domain.values import Between, Value
from greffier_projections.layouts.pieces import layouts, require_layout
from greffier_projections.layouts.seen import Seen
from greffier_projections.views.move_tracker import MoveTracker
from greffier_projections.views.moves import moves_view
from greffier_server.application.campaigns import Campaigns
from greffier_server.application.durable import Caller
from greffier_server.application.open_campaign import OpenCampaign
from greffier_server.gateway import witnessing
from greffier_server.gateway.audience import viewer_of
from greffier_server.gateway.audiences import Audiences
from greffier_server.gateway.deliveries import frame
from greffier_server.gateway.outbox import SHORTCUT, Outbox
from greffier_server.gateway.presence import ANNOUNCE_SECONDS
from greffier_server.gateway.resume import Hello, Watch, greeting
from greffier_server.monitoring import metrics
from greffier_server.protocol.problems import STORE_AWAY, UNKNOWN_CAMPAIGN, preferred_language, problem
from greffier_server.protocol.throttle import Throttles
from greffier_server.protocol.wire import read_command
from greffier_server.storage.campaign.journal import LATEST
from greffier_server.storage.engine.damage import refusal_for
from greffier_server.storage.queries.reading import Reader

NOT_A_COMMAND = malformed(
    "unknown_message",
    'Après « hello », un message a la forme {"type": "command", "command": …}.',
    'After “hello”, a message has the form {"type": "command", "command": …}.',
)
NO_HELLO = Refusal(
    "no_hello",
    Text("Il faut dire « hello » dans les {limit} secondes.", "Say “hello” within {limit} seconds."),
    "unreadable",
)
TOO_MANY_SOCKETS = Refusal(
    "too_many_sockets",
    Text(
        "La limite de {limit} connexions par membre est atteinte. Fermez un onglet.",
        "The limit of {limit} sockets per member is reached. Close a tab.",
    ),
    "too_fast",
)
_PATH = re.compile(r"/api/v1/campaigns/([^/]+)/ws")
_TRY_AGAIN = 1013


class Looked(Value):
    """The member has touched a table that showed this entry. An open socket alone says nothing of that."""

    model_config = ConfigDict(extra="ignore")

    seq: Annotated[int, Between(0, LATEST)]


class Gateway:
    def __init__(
        self, campaigns: Campaigns, throttles: Throttles, saw: Callable[[str, str, int], None] = lambda *_: None
    ) -> None:
        self.saw = saw
        """Takes a campaign, a member, and the entry up to which they need no notification."""
        self.campaigns = campaigns
        self.throttles = throttles
        self.audiences = Audiences(campaigns.hints)
        self._connections: set[Connection] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await receive()
        await send({"type": "websocket.accept"})
        write_now = scope.get("extensions", {}).get(SHORTCUT, {}).get("write")
        connection = Connection(self, scope, receive, Outbox(send, write_now))
        self._connections.add(connection)
        try:
            with metrics.SOCKETS.track_inprogress():
                await connection.serve()
        finally:
            self._connections.discard(connection)

    async def beat(self) -> None:
        """One timer for all sockets, rather than one each."""
        for second in count():
            await asyncio.sleep(1)
            if second % ANNOUNCE_SECONDS == 0:
                self.audiences.announce()
            for connection in self._connections:
                connection.tick()


class Connection:
    caller: Caller

    def __init__(self, gateway: Gateway, scope: Scope, receive: Receive, outbox: Outbox) -> None:
        self._gateway = gateway
        self._scope = scope
        self._receive = receive
        self._outbox = outbox
        self._campaign: OpenCampaign | None = None
        self._greeted_at = 0
        self._wants_moves = False
        self._moves: Json | None = None
        self._wish = preferred_language(Headers(scope=scope).get("accept-language"))
        self.language: Language = self._wish or "en"
        self.is_lean = self.is_onlooker = False
        self.watched = frozenset[str]()
        self.push = outbox.push

    async def serve(self) -> None:
        listening = None
        try:
            try:
                campaign, frames = await self._greet()
                listening = asyncio.create_task(self._listen(campaign))
            except (Refused, PersistenceError) as failure:
                self._turn_away(refusal_for(failure))
                frames = []
            await self._outbox.run(frames)
        finally:
            self._leave()
            if listening:
                await listening  # A command that is being stored is seen through.

    def dismiss(self, why: Refused) -> None:
        self._turn_away(why)

    async def tell_moves(self) -> None:
        def news(tracker: MoveTracker) -> tuple[Json, str | None]:
            moves = moves_view(tracker, viewer_of(self, tracker.world), self.language)
            return moves, None if moves == self._moves else frame({"type": "waiting", **moves})

        if self._campaign and self._wants_moves and not self._outbox.closing:
            self._moves, told = await self._campaign.read_moves(news)
            if told:
                self.push(told)

    def tick(self) -> None:
        self._outbox.quiet_seconds += 1
        if self._campaign and self._outbox.quiet_seconds >= limits.HEARTBEAT_SECONDS:
            self.push(frame({"type": "heartbeat", "seq": max(self._campaign.published, self._greeted_at)}))

    async def _greet(self) -> tuple[OpenCampaign, list[str]]:
        try:
            async with asyncio.timeout(limits.HELLO_SECONDS):
                hello = Hello.parse(_read(await self._receive()))
        except TimeoutError:
            raise NO_HELLO(limit=limits.HELLO_SECONDS) from None
        hello.require_whole_position()
        self.watched = frozenset(map(require_layout, hello.layouts))
        self.is_lean, self.is_onlooker = hello.lean, hello.view == "players"
        self._wish = preferred_language(hello.lang) or self._wish
        self.language = self._wish or "en"
        campaign = await self._admit(hello.token)
        if hello.waiting:
            await campaign.track_moves()
            self.caller = await campaign.authenticate(hello.token)  # That may have taken a while.
        self.language = self._wish or campaign.world.register.options.language
        if self._gateway.audiences.sockets_of(campaign, self.caller.viewer.id) >= limits.SOCKETS_PER_MEMBER:
            raise TOO_MANY_SOCKETS(limit=limits.SOCKETS_PER_MEMBER)
        # No `await` comes between subscribing and reading the head, so no entry is missed or sent twice.
        self._campaign, world, reader = (
            campaign,
            campaign.world,
            Reader(campaign.journal, viewer_of(self, campaign.world), self.language),
        )
        self._gateway.audiences.join(campaign, self)
        self._greeted_at, self._wants_moves = world.seq, hello.waiting
        await self.tell_moves()
        return campaign, await asyncio.to_thread(lambda: list(greeting(hello, reader, world)))

    async def _admit(self, token: str) -> OpenCampaign:
        path = _PATH.fullmatch(self._scope["path"])
        if path is None:
            raise UNKNOWN_CAMPAIGN()
        campaign = await self._gateway.campaigns.get(path[1])
        await campaign.refresh()
        try:
            self.caller = await campaign.authenticate(token)
        except Refused:
            self._gateway.throttles.failed_logins.take((self._scope.get("client") or ("",))[0])
            raise
        return campaign

    async def _listen(self, campaign: OpenCampaign) -> None:
        self._witnessing = witnessing.Witnessing(campaign.witnesses, self.caller.viewer.id, self.push)
        try:
            while not self._outbox.closing and (message := await self._receive())["type"] == "websocket.receive":
                await self._answer(campaign, message)
        finally:
            self._witnessing.end()
            self._outbox.close(1011, "")  # The client is gone and hears nothing, or a bug brought us here.

    async def _answer(self, campaign: OpenCampaign, message: Message) -> None:
        command: Any = None
        try:
            data = _read(message)
            if isinstance(data, dict) and data.get("type") == "watch":
                await self._watch(campaign, data)
                return
            if isinstance(data, dict) and data.get("type") == "seen":
                self._gateway.throttles.commands.take((campaign.id, self.caller.viewer.id, "seen"))
                seq = Looked.parse(data).seq
                if not self.is_onlooker:
                    self._gateway.saw(campaign.id, self.caller.viewer.id, min(seq, campaign.world.seq))
                await asyncio.sleep(0)
                return
            if isinstance(data, dict) and data.get("type") in witnessing.MESSAGES:
                if not self._witnessing.is_awaited(data):
                    self._gateway.throttles.commands.take((campaign.id, self.caller.viewer.id, "witness"))
                self._witnessing.take(data)
                await asyncio.sleep(0)
                return
            command = data.get("command") if isinstance(data, dict) and data.get("type") == "command" else None
            self._gateway.throttles.commands.take((campaign.id, self.caller.viewer.id))
            if command is None:
                raise NOT_A_COMMAND()
            posted = read_command(command, campaign.world.games)
            entry = await campaign.submit(self.caller, *posted)
            self.push(frame({"type": "result", "id": posted.sent.id, "seq": entry.seq}))
        except (Refused, PersistenceError) as failure:
            identity = command.get("id") if isinstance(command, dict) else None
            self._complain(refusal_for(failure, of_a_command=True), identity)
            await asyncio.sleep(0)  # Thousands of bad frames can arrive in one read, and none has had to wait.

    async def _watch(self, campaign: OpenCampaign, data: Json) -> None:
        self._gateway.throttles.commands.take((campaign.id, self.caller.viewer.id, "layouts"))
        wanted = frozenset(map(require_layout, Watch.parse(data).layouts))
        # No `await` comes between reading the head and watching, so every later entry brings what it changes.
        world, added, self.watched = campaign.world, wanted - self.watched, wanted
        self._gateway.audiences.watching_changed(campaign)
        viewer = viewer_of(self, world).anonymous()

        def told() -> str:
            found = layouts(sorted(added), Seen(world, viewer), self.language)
            return frame({"type": "layouts", "seq": world.seq, "layouts": found})

        # A socket has one such read at a time, so it needs no place in its member's line.
        self.push(await self._gateway.campaigns.workers.briefly(told))
        await asyncio.sleep(0)

    def _complain(self, refused: Refused, identity: object = None) -> int:
        document = problem(refused, self.language)
        metrics.REFUSALS.labels(document["status"]).inc()
        self.push(frame({"type": "error", "id": identity if isinstance(identity, str) else None, **document}))
        return int(document["status"])

    def _turn_away(self, refused: Refused) -> None:
        status = self._complain(refused)
        self._outbox.close(_TRY_AGAIN if refused.refusal is STORE_AWAY else 4000 + status, refused.code)

    def _leave(self) -> None:
        if self._campaign:
            self._gateway.audiences.leave(self._campaign, self)


def _read(message: Message) -> Any:
    return read_json(message.get("bytes") or (message.get("text") or "").encode())
