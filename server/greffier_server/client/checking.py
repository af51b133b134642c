"""What a client remembers, and checks against the server. `web/src/link/checking.ts` does the same in a browser."""

import secrets
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self, get_args

from greffier_domain import limits
from greffier_domain.journal.signatures import Subject
from greffier_domain.state import STAFF
from greffier_domain.support import proof
from greffier_domain.support.additions import as_asked
from greffier_domain.support.merge import Json
from greffier_domain.support.names import NAMESAKE_NUMBER
from greffier_domain.values import tidied
from greffier_server.client.device import Device
from greffier_server.client.errors import Alarm, AlarmKind
from greffier_server.client.replies import Die, Entry, Member, Visibility

_SECRECY = get_args(Visibility)
_SEALS = ("id", "commitment", "signature")
_NAMES = ("name", "alias")
_STEM_CHARS = limits.NAME_CHARS - len(" (1000)")
_TAKEN_DOWN = "[…"


@dataclass(frozen=True, slots=True)
class Position:
    """An entry of the chain, and the member's commitment just after it."""

    seq: int
    hash: str
    commitment: str


class Memory:
    def __init__(self, campaign: str, me: Member, position: Position, device: Device | None, *, is_live: bool) -> None:
        self.campaign, self.member, self.position, self.device = campaign, me.id, position, device
        self.is_staff, self._is_live = me.role in STAFF, is_live
        self._unsettled: Json | None = None
        self._is_in_doubt = False
        self._verified: deque[tuple[str, Json]] = deque(maxlen=limits.ROLLS_REMEMBERED)

    def start_afresh(self, position: Position) -> None:
        self.position, self._unsettled = position, None
        if self.device:
            self.device.forget_the_past()
            self.device.see(f"{position.seq}:{position.hash}")

    def commitment_in(self, entry: Entry) -> str | None:
        """The member's new one, if this is their own roll, seen or blind, or a renewal of the seeds."""
        if entry.hidden or (entry.author == self.member and entry.proof):
            return entry.next_commitment
        if entry.command.type == "seeds.renew":
            return entry.command.args.get("commitments", {}).get(self.member) or None
        return None

    def hear(self, entry: Entry) -> None:
        """It never moves past entries that it has missed, unless this one settles the commitment."""
        held, commitment = self.position, self.commitment_in(entry)
        if entry.seq == held.seq + 1 or (entry.seq > held.seq and commitment):
            self.position = Position(entry.seq, entry.hash, commitment or held.commitment)
        # With no stream it hears only its own entries, so a secret one as its head would show whose that is.
        if self.device and (self._is_live or entry.visibility == "public"):
            self.device.see(f"{entry.seq}:{entry.hash}")

    def seal(self, command: Json, id: str | None, resends: int) -> Json:
        """The id and the salt are drawn after the commitment is known, or the server could pick a seed to suit them.

        A command that was refused, or that got no answer, is sent again as it was, so that this brings no other dice.
        """
        commitment, last, self._unsettled = self.position.commitment, self._unsettled, None
        if last and (id == last["id"] if id else not self._is_in_doubt):
            unsealed = {name: value for name, value in last.items() if name not in _SEALS}
            if unsealed == command:
                if last["commitment"] == commitment:
                    return last
                resends = max(resends, last.get("signature", {}).get("resent", 0) + 1)
        sealed = {**command, "id": id or secrets.token_urlsafe(16)}
        if self.device:
            subject = Subject(self.campaign, self.member, sealed["id"], sealed["type"])
            with suppress(TypeError):  # What has no canonical JSON goes unsigned, for the server to say what is wrong.
                sealed["signature"] = self.device.sign(subject, {"args": {}, **sealed}, commitment, resends)
        return sealed | {"commitment": commitment}

    def note_unsettled(self, sent: Json, *, is_in_doubt: bool = False) -> None:
        """One that `is_in_doubt` may have been stored, so it is sent again only if its id is asked for."""
        self._unsettled, self._is_in_doubt = sent, is_in_doubt

    def vouch_for(self, sent: Json, entry: Entry) -> None:
        if entry.proof or entry.next_commitment:
            kept: Json = {name: sent[name] for name in ("id", "type", "commitment", "signature") if name in sent}
            self._verified.append((entry.hash, kept))

    def is_verified(self, entry: Entry) -> bool:
        sent = next((sent for hash, sent in reversed(self._verified) if hash == entry.hash), None)
        if not (sent and entry.proof and entry.command.id == sent["id"]):
            return False
        return _is_signed_as(sent, entry, self.is_staff) and _has_the_dice_of(self.campaign, sent, entry)


@dataclass(frozen=True, slots=True)
class Answer:
    """A command as it was sent, and the server's reply."""

    campaign: str
    member: str
    sent: Json
    entry: Entry
    stored: Json | None
    """The command in full, which the server adds when the entry does not show it so."""
    is_staff: bool
    is_given: bool
    """A program gave its id, so the entry may be that of an earlier try, from any device or from none."""

    @classmethod
    def read(cls, memory: Memory, sent: Json, reply: Json, *, is_given: bool) -> Self:
        entry = Entry.model_validate(reply["entry"])
        return cls(memory.campaign, memory.member, sent, entry, reply.get("command"), memory.is_staff, is_given)

    @property
    def is_as_signed(self) -> bool:
        """Whether the entry comes from this very sending."""
        return "commitment" in self.sent and _is_signed_as(self.sent, self.entry, self.is_staff)

    def check(self) -> None:
        if not self._is_what_was_sent(self.entry):
            raise self.alarm("command")
        if not (self.is_as_signed or self.is_given) or (self.entry.witness and not self.is_staff):
            raise self.alarm("signature")
        if not (self.entry.hidden or self._has_its_dice(self.entry)):
            raise self.alarm("dice")

    def check_against(self, logged: Entry) -> None:
        """`logged` is what the log has in the same place. A blind one may have been revealed between the two."""
        told = self.entry
        if told.hidden:
            is_same = logged.hidden or self._has_its_dice(logged)
        else:
            is_same = told.revealed if logged.hidden else _rolled(logged) == _rolled(told)
        is_same &= (logged.hash, logged.next_commitment) == (told.hash, told.next_commitment)
        is_same &= logged.signature == told.signature and (self.is_staff or not logged.witness)
        if not (is_same and (logged.hidden or self._is_what_was_sent(logged))):
            raise self.alarm("replaced", logged=logged.model_dump(mode="json", exclude_unset=True))

    def alarm(self, kind: AlarmKind, **more: object) -> Alarm:
        entry = self.entry.model_dump(mode="json", exclude_unset=True)
        seen = {"sent": self.sent, "entry": entry, "command": self.stored, **more}
        return Alarm(kind, {"campaign": self.campaign, "member": self.member, **seen})

    def _has_its_dice(self, entry: Entry) -> bool:
        sent = self.sent if self.is_as_signed else {**self.sent, "commitment": None}
        return _has_the_dice_of(self.campaign, sent, entry)

    def _is_what_was_sent(self, entry: Entry) -> bool:
        sent, shown = self.sent, entry.command
        stored = self.stored or {**shown.model_dump(), "visibility": entry.visibility, "to": getattr(entry, "to", None)}
        args, kept = sent.get("args", {}), stored.get("args")
        if _envelope(stored) != _envelope(sent) or not isinstance(kept, dict):
            return False
        if not _is_alike(args, as_asked(sent["type"], args, kept)):
            return False
        return entry.hidden or (
            (entry.author, shown.id, shown.type) == (self.member, sent["id"], sent["type"])
            and sent.get("on_behalf_of") in (None, entry.on_behalf_of or entry.author)
            and entry.visibility in _SECRECY[_SECRECY.index(sent["visibility"]) :]
            and _is_part_of(args, as_asked(sent["type"], args, shown.args))
        )


def _rolled(entry: Entry) -> tuple[object, ...]:
    return (
        entry.proof,
        entry.witness and entry.witness.get("value"),
        [(die.sides, die.face, die.source, die.from_seq) for die in entry.dice],
    )


def _envelope(command: Json) -> tuple[object, ...]:
    return command.get("id"), command.get("type"), command.get("visibility"), set(command.get("to") or ())


def _is_alike(sent: object, stored: object, field: str = "") -> bool:
    """But for a number that tells namesakes apart, and for words that were masked or erased since."""
    if isinstance(sent, dict) and isinstance(stored, dict):
        return sent.keys() == stored.keys() and all(_is_alike(sent[key], stored[key], key) for key in sent)
    if isinstance(sent, list) and isinstance(stored, list):
        return len(sent) == len(stored) and all(map(_is_alike, sent, stored))
    if isinstance(sent, str) and isinstance(stored, str) and sent != stored:
        kept, is_taken_down, _ = stored.partition(_TAKEN_DOWN)
        if is_taken_down:
            return tidied(kept).rstrip(" #") in tidied(sent)
        return field in _NAMES and _stem(sent) == _stem(stored)
    return sent == stored


def _stem(name: str) -> str:
    return NAMESAKE_NUMBER.sub("", tidied(name))[:_STEM_CHARS]


def _is_part_of(sent: Json, shown: Json) -> bool:
    """With a hidden character, a player is shown only some arguments, parts of their lists and maps, and an alias."""
    return all(
        field in sent and (field in _NAMES or isinstance(value, dict | list) or _is_alike(sent[field], value))
        for field, value in shown.items()
    )


def _is_signed_as(sent: Json, entry: Entry, is_staff: bool) -> bool:
    """A witness's signature feeds the dice, so one on a player's roll could only be the host's doing."""
    return entry.signed_with == sent.get("signature", {}).get("value", "") and (is_staff or not entry.witness)


def _has_the_dice_of(campaign: str, sent: Json, entry: Entry) -> bool:
    """The faces that were entered, or else those of the seed that the commitment stood for."""
    new = [die for die in entry.dice if die.from_seq is None or sent["type"] != "correct"]
    if (faces := sent.get("dice")) is not None:
        # Percentile and Fate dice may be entered as they lie, which is not how they are stored.
        return len(faces) == len(new) and all(
            die.source == "entered" and (die.face == face or isinstance(face, str) or "fate" in (die.marks or ()))
            for die, face in zip(new, faces, strict=True)
        )
    return dice_follow(campaign, entry, new, sent.get("commitment"))


def dice_follow(campaign: str, entry: Entry, drawn: Sequence[Die], commitment: str | None) -> bool:
    """From the entry's seed, id and signatures. With no `commitment`, any seed will do."""
    if entry.proof is None:
        return not drawn
    try:
        seed = bytes.fromhex(entry.proof["seed"])
        signatures = [signed["value"] for signed in (entry.signature, entry.witness) if signed]
        stream = proof.words(seed, campaign, "\n".join([entry.command.id, *signatures]))
    except (KeyError, TypeError, ValueError):
        return False
    return proof.commitment(seed) == entry.proof.get("commitment") == (commitment or proof.commitment(seed)) and all(
        die.source == "server" and 0 < die.sides <= limits.DIE_FACES and die.face == proof.face(stream, die.sides)
        for die in drawn
    )
