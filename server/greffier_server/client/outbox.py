"""Sending a command exactly once, in such a way that the server cannot try several sets of dice unnoticed."""

import asyncio
import logging
from contextlib import suppress

from greffier_domain import limits
from greffier_domain.support.merge import Json
from greffier_server.client.checking import Answer, Memory, Position
from greffier_server.client.errors import Alarm, HistoryChanged, Refused, Unreachable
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
            if id:
                return await self._send_as_given({**command, "id": id}), False
            return await self._send_committed(command)

    async def _send_committed(self, command: Json) -> tuple[Answer, bool]:
        waits = pauses()
        for resends in range(limits.RESENDS + 1):
            held, sent = self._memory.position, self._memory.seal(command)
            try:
                return await self._post(sent, held), not resends
            except Refused as refused:
                self._memory.note_refusal(sent)
                if refused.code != "stale_commitment":
                    raise
                await self._require_cause(sent, held, refused)
                logger.warning("A command is void: the log shows that its member's dice seed had just changed")
                last = refused
            # That command is void for good. Its id must not serve again: the new seed may have been picked to suit it.
            await asyncio.sleep(next(waits) if resends else 0)
        raise last

    async def _require_cause(self, sent: Json, held: Position, refused: Refused) -> None:
        causes = await self._causes_since(held)
        if causes is None:
            raise HistoryChanged(f"entry {held.seq} is no longer in the server's history: was a backup restored?")
        commitments = {self._memory.commitment_in(entry) for entry in causes} - {held.commitment}
        if refused.problem.get("commitment") not in commitments or any(e.command.id == sent["id"] for e in causes):
            seen = {"sent": sent, "refusal": refused.problem, "since": f"{held.seq}:{held.hash}"}
            raise Alarm("stale", {"campaign": self._memory.campaign, "member": self._memory.member, **seen})

    async def _send_as_given(self, sent: Json) -> Answer:
        """It has no commitment, since its entry may be an old one. A new roll must still use the announced seed."""
        held = self._memory.position
        answer = await self._post(sent, held)
        entry = answer.entry
        if entry.proof and entry.seq > held.seq and (used := entry.proof["commitment"]) != held.commitment:
            with suppress(Refused, Unreachable):  # The command is stored, whatever has become of the link since.
                causes = await self._causes_since(held)
                earlier = [self._memory.commitment_in(cause) for cause in causes or () if cause.seq < entry.seq]
                if causes is not None and earlier[-1:] != [used]:
                    raise answer.alarm("dice", commitment=held.commitment)
        return answer

    async def _post(self, sent: Json, held: Position) -> Answer:
        try:
            answer = Answer.read(self._memory, sent, await self._transport.json("POST", "commands", json=sent))
        except Unreachable as error:
            error.command_id = sent["id"]
            raise
        entry = answer.entry
        if "commitment" in sent and entry.seq <= held.seq:  # A new entry in an old place: a backup was restored.
            self._memory.position = Position(entry.seq, entry.hash, entry.next_commitment or held.commitment)
        self._memory.hear(entry)
        answer.check()
        return answer

    async def _causes_since(self, held: Position) -> list[Entry] | None:
        """The later entries that changed the commitment. None if that position is lost: it then starts afresh."""
        causes, after, more = [], held.seq - 1, True
        while more:
            page = await self._transport.json("GET", "entries", params={"after": after, "limit": limits.PAGE_ENTRIES})
            entries, is_first = [Entry.model_validate(entry) for entry in page["entries"]], after < held.seq
            if is_first and [(entry.seq, entry.hash) for entry in entries[:1]] != [(held.seq, held.hash)]:
                self._memory.position = position_in(await self._transport.json("GET", "me"))
                return None
            for entry in entries[is_first:]:
                self._memory.hear(entry)
                if self._memory.commitment_in(entry):
                    causes.append(entry)
            after, more = after + len(entries), bool(page["more"] and entries)
        return causes
