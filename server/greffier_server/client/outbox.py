"""Sending a command exactly once, in such a way that the server cannot try several sets of dice unnoticed."""

import asyncio
import logging
from contextlib import suppress

from greffier_domain import limits
from greffier_domain.journal.signatures import PINNED_DIGITS, seq_in
from greffier_domain.support.merge import Json
from greffier_server.client.checking import Answer, Memory, Position
from greffier_server.client.errors import Alarm, AlarmKind, HistoryChanged, Refused, Unreachable
from greffier_server.client.replies import Entry
from greffier_server.client.transport import Transport, pauses

logger = logging.getLogger(__name__)


def position_in(me: Json) -> Position:
    """Takes it out of a reply to `GET me`."""
    return Position(me.pop("seq"), me.pop("hash"), me.pop("commitment"))


class Outbox:
    def __init__(self, transport: Transport, memory: Memory) -> None:
        self._transport, self._memory = transport, memory
        self._turn = asyncio.Lock()

    async def send(self, command: Json, id: str | None) -> tuple[Answer, bool]:
        """The checked answer, and whether the server had no way to choose its dice."""
        async with self._turn:  # A roll uses up the commitment, so the next command must wait for the new one.
            await self.enrol()
            if id and not self._memory.device:  # With no signature, a commitment would prove nothing of such an id.
                return await self._post({**command, "id": id}, self._memory.position, is_given=True), False
            return await self._send_committed(command, id)

    async def enrol(self, *, insists: bool = True, is_needed: bool = False) -> None:
        device = self._memory.device
        if device and (is_needed or not device.is_enrolled):
            device.save()
            me = await self._transport.json("POST", "devices", json={"key": device.key}, repeatable=insists)
            device.find_itself(me["devices"])
            device.see(f"{me['seq']}:{me['hash']}")

    async def lost(self, pins: list[str]) -> HistoryChanged | None:
        """If the journal no longer has one of those entries. The client then starts afresh."""
        for pin in pins:
            page = await self._transport.json("GET", "entries", params={"after": seq_in(pin) - 1, "limit": 1})
            logged: Json = next(iter(page["entries"]), {})
            signed = logged.get("signature", {}).get("value", "")[:PINNED_DIGITS]
            if pin.partition(":")[2] not in (logged.get("hash"), signed):
                return await self._start_afresh(pin, logged=logged)
        return None

    async def _send_committed(self, command: Json, id: str | None) -> tuple[Answer, bool]:
        waits = pauses()
        for resends in range(limits.RESENDS + 1):
            held, sent = self._memory.position, self._memory.seal(command, id, resends)
            try:
                answer = await self._post_enrolled(sent, held, is_given=id is not None)
                return answer, answer.is_as_signed and not (resends or sent.get("signature", {}).get("resent"))
            except Refused as refused:
                self._memory.note_unsettled(sent)
                if refused.code == "bad_signature":
                    raise self._unexplained(sent, held, refused, "signature") from None
                if refused.code == "unknown_head":
                    pins = [sent["signature"][name] for name in ("head", "follows") if name in sent["signature"]]
                    raise await self.lost(pins) or self._unexplained(sent, held, refused) from None
                if refused.code != "stale_commitment":
                    raise
                await self._require_cause(sent, held, refused, is_given=id is not None)
                logger.warning("A command is void: the log shows that its member's dice seed had just changed")
                last = refused
            # That command is void for good. Its dice must not come from anything that the server has seen: the new seed
            # may have been picked to suit it.
            await asyncio.sleep(next(waits) if resends else 0)
        raise last

    async def _require_cause(self, sent: Json, held: Position, refused: Refused, *, is_given: bool) -> None:
        causes = await self._causes_since(held)
        if causes is None:
            raise await self._start_afresh(f"{held.seq}:{held.hash}", sent=sent)
        commitments = {self._memory.commitment_in(entry) for entry in causes} - {held.commitment}
        value = sent.get("signature", {}).get("value")
        was_played = any(e.signed_with == value or (e.command.id == sent["id"] and not is_given) for e in causes)
        if refused.problem.get("commitment") not in commitments or was_played:
            raise self._unexplained(sent, held, refused)

    def _unexplained(self, sent: Json, held: Position, refused: Refused, kind: AlarmKind = "stale") -> Alarm:
        seen = {"sent": sent, "refusal": refused.problem, "since": f"{held.seq}:{held.hash}"}
        return Alarm(kind, {"campaign": self._memory.campaign, "member": self._memory.member, **seen})

    async def _post_enrolled(self, sent: Json, held: Position, *, is_given: bool) -> Answer:
        try:
            return await self._post(sent, held, is_given=is_given)
        except Refused as refused:
            if refused.code != "unknown_device":
                raise
        await self.enrol(is_needed=True)  # Newer devices have pushed it out.
        return await self._post(sent, held, is_given=is_given)

    async def _post(self, sent: Json, held: Position, *, is_given: bool) -> Answer:
        try:
            reply = await self._transport.json("POST", "commands", json=sent)
        except Unreachable as error:
            self._memory.note_unsettled(sent, is_in_doubt=True)
            error.command_id = sent["id"]
            raise
        answer = Answer.read(self._memory, sent, reply, is_given=is_given)
        entry = answer.entry
        # A new entry in an old place: the history has gone back. An honest server would have refused a signed head.
        if not is_given and (head := sent.get("signature", {}).get("head")) and entry.seq <= seq_in(head):
            raise await self._start_afresh(head, sent=sent, entry=reply["entry"])
        if not (is_given or "signature" in sent) and entry.seq <= held.seq:
            self._memory.position = Position(entry.seq, entry.hash, entry.next_commitment or held.commitment)
        self._memory.hear(entry)
        answer.check()
        if not answer.is_as_signed:
            if "signature" in sent and entry.seq > held.seq and not entry.signature:
                raise answer.alarm("signature")
            await self._require_announced_seed(answer, held)
        elif self._memory.device and entry.visibility == "public":  # Naming a secret one would show whose it is.
            self._memory.device.see(f"{entry.seq}:{entry.hash}", f"{entry.seq}:{entry.signed_with[:PINNED_DIGITS]}")
        return answer

    async def _require_announced_seed(self, answer: Answer, held: Position) -> None:
        """The entry of an id that a program gave may be an old one. A new roll must still use the announced seed."""
        entry = answer.entry
        if entry.proof and entry.seq > held.seq and (used := entry.proof["commitment"]) != held.commitment:
            with suppress(Refused, Unreachable):  # The command is stored, whatever has become of the link since.
                causes = await self._causes_since(held)
                earlier = [self._memory.commitment_in(cause) for cause in causes or () if cause.seq < entry.seq]
                if causes is None:
                    await self._start_afresh(f"{held.seq}:{held.hash}")
                elif earlier[-1:] != [used]:
                    raise answer.alarm("dice", commitment=held.commitment)

    async def _causes_since(self, held: Position) -> list[Entry] | None:
        """The later entries that changed the commitment. None if that position is lost."""
        causes, after, more = [], held.seq - 1, True
        while more:
            page = await self._transport.json("GET", "entries", params={"after": after, "limit": limits.PAGE_ENTRIES})
            entries, is_first = [Entry.model_validate(entry) for entry in page["entries"]], after < held.seq
            if is_first and [(entry.seq, entry.hash) for entry in entries[:1]] != [(held.seq, held.hash)]:
                return None
            for entry in entries[is_first:]:
                self._memory.hear(entry)
                if self._memory.commitment_in(entry):
                    causes.append(entry)
            after, more = after + len(entries), bool(page["more"] and entries)
        return causes

    async def _start_afresh(self, pin: str, **seen: object) -> HistoryChanged:
        self._memory.start_afresh(position_in(await self._transport.json("GET", "me")))
        return HistoryChanged(pin, campaign=self._memory.campaign, member=self._memory.member, **seen)
