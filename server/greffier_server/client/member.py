"""One member's seat at one table."""

import asyncio
import json
import logging
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from typing import Any, Literal, Self

from greffier_domain import limits
from greffier_domain.support.merge import Json
from greffier_server.client.checking import Memory
from greffier_server.client.device import Device
from greffier_server.client.errors import Alarm, ClientError, HistoryChanged, Refused, Unreachable
from greffier_server.client.feed import Feed
from greffier_server.client.link import Link
from greffier_server.client.outbox import Outbox, position_in
from greffier_server.client.replies import Choice, Entry, Imported, Member, Move, RosterFile, Visibility
from greffier_server.client.transport import Transport
from greffier_server.client.witnessing import Witnessing
from greffier_server.protocol.links import member_link

logger = logging.getLogger(__name__)

_PATIENCE_SECONDS = 60.0
_TO_SHARE = ("log", "results", "statistics", "characters/export")


async def join(invite: str, name: str, *, patience: float = _PATIENCE_SECONDS, server: str | None = None) -> str:
    """Join with an invite link. Gives the new member's own link, which is to be kept."""
    link = Link.read(invite, "invite", server)
    transport = Transport(link, None, patience)
    try:
        body = {"invite": link.secret, "name": name}
        joined = await transport.json("POST", "members", json=body, headers=_idempotency_key())
    finally:
        await transport.close()
    return member_link(link.base, link.campaign, joined["token"])


class Client:
    """Use as `async with Client(link) as table`.

    Each request is tried for `patience` seconds. With `live=False` no socket is opened, so there is no `state` and
    no `entries`. `waiting=True` makes it follow this member's moves too. With `view="players"`, `state`, `entries`
    and `entry` give what a spectator would get. `server` is where to reach the server, if not at the link's address.

    It signs its commands unless `sign=False`. With `witness=True` it also checks every entry and, with a player's
    link, signs the rolls of staff.
    """

    me: Member
    lost_history: HistoryChanged | None = None
    """If, on opening, the server no longer had the last entry that an earlier run saw."""

    def __init__(
        self,
        link: str,
        *,
        language: Literal["fr", "en"] | None = None,
        patience: float = _PATIENCE_SECONDS,
        live: bool = True,
        waiting: bool = False,
        view: Literal["mine", "players"] = "mine",
        server: str | None = None,
        sign: bool = True,
        witness: bool = False,
    ) -> None:
        if witness and not (sign and live and view == "mine"):
            raise ClientError("a witness signs, is live, and has its member's own view")
        self._sign, self._witness = sign, witness
        self._device: Device | None = None
        self._witnessing: Witnessing | None = None
        self._link = Link.read(link, "token", server)
        self._language, self._patience, self._live, self._waiting, self._view = language, patience, live, waiting, view
        self._feed: Feed | None = None

    async def __aenter__(self) -> Self:
        self._transport = Transport(self._link, self._language, self._patience)
        try:
            await self._sit_down()
            if self._live:
                how: Json = {"waiting": self._waiting, "view": self._view}
                self._feed = Feed(self._link, self._language, self._hear, self._witnessing, **how)
                await self._reach(1)
                self._opened_at = self._feed.seq
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._feed:
            await self._feed.close()
        if self._witnessing:
            self._witnessing.close()
        if self._device and self._device.is_enrolled:
            if self._feed and isinstance(self._feed.failure, HistoryChanged):  # Once is enough to be told.
                self._device.forget_the_past()
            self._device.save()
        await self._transport.close()

    async def _sit_down(self) -> None:
        device = Device(self._link) if self._sign else None  # Before `me`, since another program may be ahead of that.
        me = await self.get("me")
        position, self.me = position_in(me), Member.model_validate(me)
        self._device = device
        signer, is_live = device if self.me.role != "spectator" else None, self._live and self._view == "mine"
        self._memory = Memory(self.campaign, self.me, position, signer, is_live=is_live)
        self._outbox = Outbox(self._transport, self._memory)
        if device is None:
            return
        device.find_itself(me["devices"])
        head = f"{position.seq}:{position.hash}"
        self.lost_history = await self._outbox.lost([] if head in device.pins else device.pins)
        if self.lost_history:
            device.save()
            if self._witness:
                raise self.lost_history
            logger.warning("Since this device last ran, %s", self.lost_history)
        device.see(head)
        if self._witness:
            self._witnessing = Witnessing(self._memory, device)
        if is_live:  # Now, so that its own stream does not begin with that.
            with suppress(*(() if self._witness else (Refused, Unreachable))):  # It can still read.
                await self._outbox.enrol(insists=self._witness)

    @property
    def fingerprint(self) -> str | None:
        """Of this device, as `greffier verify` prints it. None if it does not sign."""
        return self._device.fingerprint if self._device else None

    @property
    def unused_signatures(self) -> int:
        """How many rolls it has witnessed in this run that are not in the log as witnessed."""
        return len(self._witnessing.unused) if self._witnessing else 0

    @property
    def campaign(self) -> str:
        """Its id."""
        return self._link.campaign

    @property
    def state(self) -> Json:
        """What `GET /state` gives, as of `seq`. It is replaced rather than changed, so a copy may be kept."""
        return self._following.state

    @property
    def seq(self) -> int:
        return self._following.seq

    async def send(
        self,
        type: str,
        args: Json | None = None,
        *,
        visibility: Visibility = "public",
        to: Sequence[str] | None = None,
        dice: Sequence[int | str] | None = None,
        on_behalf_of: str | None = None,
        id: str | None = None,
    ) -> Entry:
        """Play a command exactly once. Give an `id` only to make that hold across runs of your own program.

        Raises `Alarm` if the entry is not that command's, or if its dice are not those that the server was bound to.
        """
        faces = None if dice is None else list(dice)
        command = _given(type=type, args=args, visibility=visibility, dice=faces, on_behalf_of=on_behalf_of)
        command |= {"to": list(to)} if to else {}
        as_on_the_wire = json.loads(json.dumps(command))
        answer, is_beyond_choice = await self._outbox.send(as_on_the_wire, id)
        logged = await self._as_logged(answer.entry)
        if self._feed and isinstance(alarm := self._feed.failure, Alarm) and alarm.kind == "log":
            raise alarm
        if logged:
            answer.check_against(logged)
            if is_beyond_choice:
                self._memory.vouch_for(answer.sent, logged)
        return answer.entry

    def verified(self, entry: Entry) -> bool:
        """Whether this client sent that roll, and found that the server could not have chosen its dice."""
        return self._memory.is_verified(entry)

    async def preview(
        self, type: str, args: Json | None = None, *, visibility: Visibility = "public", to: Sequence[str] | None = None
    ) -> Json:
        """Who would see a command, its odds, or all that an amendment would change. Stores nothing."""
        command = _given(id="preview", type=type, args=args, visibility=visibility, to=list(to) if to else None)
        return await self._transport.json("POST", "preview", json=command)

    async def form(self, type: str, args: Json | None = None, **more: Any) -> Json:
        """A command's arguments, with their options and the values to open with. `more` is as in `POST C/form`."""
        return await self._transport.json("POST", "form", json=_given(type=type, args=args, **more))

    async def entries(self, after: int | None = None) -> AsyncIterator[Entry]:
        """Every entry after that one, once and in order, for ever. By default, those since the client was opened."""
        feed = self._following
        seq = self._opened_at if after is None else after
        while True:
            await feed.reach(seq + 1)
            behind = feed.seq - seq
            for entry in [feed.recent[-behind]] if behind <= len(feed.recent) else await self._page(seq, behind):
                seq = entry.seq
                yield entry

    async def entry(self, seq: int) -> Entry:
        """As it reads now."""
        return Entry.model_validate((await self.get(f"entries/{seq}", view=self._view))["entry"])

    async def systems(self) -> Json:
        """The server's games and the core, as `GET /api/v1/systems` describes them."""
        return await self._transport.json("GET", f"{self._link.base}/api/v1/systems")

    async def moves(self) -> list[Move]:
        """What this member can do now."""
        return [Move.model_validate(move) for move in (await self.get("waiting"))["moves"]]

    async def digest(self, after: int) -> Json:
        """What changed for this member since that entry: their sheets, duels, amended rolls, rulings and moves."""
        return await self._transport.json("GET", "digest", params={"after": after})

    async def play(self, choice: Choice, /, **args: Any) -> Entry:
        """Send a move's choice, with the arguments that it `needs`."""
        return await self.send(choice.command.type, choice.command.args | args)

    async def waiting(self) -> AsyncIterator[list[Move]]:
        """This member's moves, now and whenever they change, for ever. A slow reader gets only the latest."""
        feed, told = self._following, None
        if not self._waiting:
            raise ClientError("this needs a client that was opened with `waiting=True`")
        while True:
            await feed.until(lambda: feed.moves != told)  # noqa: B023
            told = feed.moves
            yield told or []

    async def get(self, path: str, **params: str | int) -> Any:
        """Any route under the campaign, such as `get("entries", character=id)`: its JSON, its text or its bytes."""
        if self._view == "players" and path.strip("/") in _TO_SHARE:
            params.setdefault("view", self._view)
        return await self._transport.content(f"./{path.lstrip('/')}", params=params or None)

    async def add_bot(self, name: str) -> str:
        """The link of a new bot, which has this member's rights."""
        added = await self._transport.json("POST", "bots", json={"name": name}, repeatable=False)
        return member_link(self._link.base, self._link.campaign, added["token"])

    async def import_roster(
        self,
        file: bytes,
        *,
        system: str | None = None,
        preview: bool = False,
        hidden: bool = False,
        offstage: bool = False,
        update: bool = False,
        owners: bool = True,
        encoding: str | None = None,
        choose: Sequence[str] = (),
        seen: int | None = None,
    ) -> Imported:
        params = _given(system=system, preview=preview, hidden=hidden, offstage=offstage)
        params |= _given(update=update, owners=owners, encoding=encoding, choose=list(choose), seen=seen)
        request: Json = {"content": file, "params": params, "headers": _idempotency_key()}
        return Imported.model_validate(await self._transport.json("POST", "characters/import", **request))

    async def export_roster(
        self,
        format: Literal["csv", "xlsx", "json"],
        *,
        system: str | None = None,
        view: Literal["mine", "players"] | None = None,
    ) -> RosterFile:
        params = _given(system=system, format=format, view=view or self._view)
        reply = await self._transport.request("GET", "characters/export", params=params)
        file = RosterFile(reply.content)
        file.left_out = int(reply.headers.get("Greffier-Left-Out", 0))
        return file

    @property
    def _following(self) -> Feed:
        if self._feed is None:
            raise ClientError("this needs a live client, inside its `async with`")
        return self._feed

    async def _reach(self, seq: int) -> None:
        try:
            async with asyncio.timeout(self._patience):
                await self._following.reach(seq)
        except TimeoutError:
            raise Unreachable(f"cannot open a websocket to {self._link.base}") from None

    def _hear(self, entry: Entry) -> None:
        if self._witnessing:
            self._witnessing.hear(entry)
        if self._device and entry.command.type == "device.enrol" and entry.author == self.me.id:
            self._device.meet(entry.command.args["key"], relinked=bool(entry.events[0]["data"].get("relinked")))
        if self._view == "mine":  # The players' view leaves out this member's secret rolls.
            self._memory.hear(entry)
        if self._witnessing and self._memory.device:  # It may well be killed, rather than closed.
            self._memory.device.save()

    async def _as_logged(self, entry: Entry) -> Entry | None:
        """What the stream has in its place, or else for a roll what the server stores there."""
        with suppress(ClientError):  # The command is stored, whatever has become of the link since.
            if feed := self._feed:
                await self._reach(entry.seq)
                if self._view == "mine" and (behind := feed.seq - entry.seq) < len(feed.recent):
                    return feed.recent[-1 - behind]
            if entry.dice or entry.next_commitment:
                return Entry.model_validate((await self.get(f"entries/{entry.seq}"))["entry"])
        return None

    async def _page(self, after: int, count: int) -> list[Entry]:
        while True:
            with suppress(Unreachable):
                page = await self.get("entries", after=after, limit=min(count, limits.PAGE_ENTRIES), view=self._view)
                break
        if not page["entries"]:
            raise HistoryChanged(str(after + 1), campaign=self.campaign)
        return [Entry.model_validate(entry) for entry in page["entries"]]


def _given(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _idempotency_key() -> dict[str, str]:
    return {"Idempotency-Key": secrets.token_urlsafe(24)}
