"""A client as a witness: it signs the requests of the server, and checks every entry of the stream."""

import asyncio
import logging
import re

from pydantic import ValidationError

from greffier_domain import limits
from greffier_domain.dice import Die
from greffier_domain.journal.signatures import Signature, Subject, Witness, seq_in, weakest_of
from greffier_domain.support.merge import Json
from greffier_server.client.checking import Memory, dice_follow
from greffier_server.client.device import Device
from greffier_server.client.errors import Alarm
from greffier_server.client.replies import Entry

logger = logging.getLogger(__name__)

_REQUEST = re.compile("[0-9a-f]{64}")


class Witnessing:
    def __init__(self, memory: Memory, device: Device) -> None:
        self._memory, self._device = memory, device
        self._last: Json = {}
        self._awaited: dict[str, asyncio.TimerHandle] = {}
        """Its signatures that are in no entry yet."""
        self.unused: set[str] = set()
        """Those that it has given up waiting for."""
        self._seq = memory.position.seq
        self._hashes = {self._seq: memory.position.hash}
        self._commitments: dict[str, str] = {}

    @property
    def offer(self) -> Json:
        return {"type": "witness", "key": self._device.key}

    def answer(self, request: str) -> Json:
        if request == self._last.get("request"):
            return self._last
        memory, answer = self._memory, {"type": "signed", "request": request}
        if not (
            _REQUEST.fullmatch(request) and (signed := self._device.witness(memory.campaign, memory.member, request))
        ):
            return answer
        value, self._last = signed["value"], answer | signed
        self._awaited[value] = asyncio.get_running_loop().call_later(limits.UNUSED_AFTER_SECONDS, self._give_up, value)
        return self._last

    def close(self) -> None:
        for timer in self._awaited.values():
            timer.cancel()

    def hear(self, entry: Entry) -> None:
        if cause := self._fault(entry):
            seen = {"cause": cause, "entry": entry.model_dump(mode="json", exclude_unset=True)}
            raise Alarm("log", {"campaign": self._memory.campaign, "member": self._memory.member, **seen})
        if entry.witness and (value := entry.witness.get("value", "")):
            self.unused.discard(value)
            if timer := self._awaited.pop(value, None):
                timer.cancel()
        self._note(entry)

    def _give_up(self, value: str) -> None:
        del self._awaited[value]
        self.unused.add(value)
        logger.warning(
            "A roll that this device witnessed is not in the log as witnessed, which makes %d. Its answer came too "
            "late, or the host set the roll aside",
            len(self.unused),
        )

    def _fault(self, entry: Entry) -> str | None:
        if self._hashes.get(entry.seq, entry.hash) != entry.hash:
            return "another entry was in its place"
        if entry.hidden or entry.seq <= self._seq:
            return None
        try:
            signature = Signature.model_validate(entry.signature, extra="ignore") if entry.signature else None
            witness = Witness.model_validate(entry.witness, extra="ignore") if entry.witness else None
            dice = [Die.model_validate(die.model_dump(), extra="ignore") for die in entry.dice]
        except ValidationError:
            return "it is malformed"
        # An entry that is told only in part, as a secret ruling is to whoever contested, has no signature to show.
        if signature and (cause := self._signature_fault(entry, signature, witness)):
            return cause
        keeps_dice = any(die.from_seq is not None for die in dice)
        if keeps_dice and entry.command.type != "correct":
            return "it keeps earlier dice, as only a correction does"
        if not keeps_dice and entry.assurance != weakest_of(dice, signature, witness, None):
            return "it claims signatures that it does not have"
        if entry.proof is None and all(die.source == "entered" or die.from_seq for die in dice):
            return None
        known = self._commitments.get(entry.author) if entry.seq == self._seq + 1 else None
        commitments = {each for each in (known, signature and signature.commitment) if each}
        drawn = [die for die in entry.dice if die.from_seq is None]
        if not all(dice_follow(self._memory.campaign, entry, drawn, each) for each in commitments or [None]):
            return "its dice do not follow from the seed that was committed to"
        return None

    def _signature_fault(self, entry: Entry, signature: Signature, witness: Witness | None) -> str | None:
        subject = Subject(self._memory.campaign, entry.author, entry.command.id, entry.command.type)
        if not signature.is_valid(subject):
            return "its signature does not match"
        if witness and not witness.is_valid(subject.campaign, signature.request(subject)):
            return "its witness's signature does not match"
        for head in (signature.head, *([witness.head] if witness else ())):
            if (seen := self._hashes.get(seq_in(head))) and not head.endswith(f":{seen}"):
                return f"the device that signed it was shown another entry {seq_in(head)}"
        return None

    def _note(self, entry: Entry) -> None:
        if entry.seq <= self._seq:
            return
        # A roll that it cannot see may have used anybody's seed.
        if entry.seq > self._seq + 1 or entry.visibility != "public" or entry.command.type == "seeds.renew":
            self._commitments.clear()
        if entry.next_commitment and not entry.hidden:
            self._commitments[entry.author] = entry.next_commitment
        self._seq, self._hashes[entry.seq] = entry.seq, entry.hash
        if len(self._hashes) > limits.HEADS_REMEMBERED:
            del self._hashes[next(iter(self._hashes))]
