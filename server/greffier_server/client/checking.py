"""What a client remembers, and checks against the server. `web/src/link/checking.ts` does the same in a browser."""

import secrets
from collections import deque
from dataclasses import dataclass
from typing import Self, get_args

from greffier_domain import limits
from greffier_domain.support import proof
from greffier_domain.support.additions import as_asked
from greffier_domain.support.merge import Json
from greffier_domain.support.names import NAMESAKE_NUMBER
from greffier_domain.values import tidied
from greffier_server.client.errors import Alarm, AlarmKind
from greffier_server.client.replies import Entry, Visibility

_SECRECY = get_args(Visibility)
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
    def __init__(self, campaign: str, member: str, position: Position) -> None:
        self.campaign, self.member, self.position = campaign, member, position
        self._refused: Json | None = None
        self._verified: deque[tuple[str, Json]] = deque(maxlen=limits.ROLLS_REMEMBERED)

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

    def seal(self, command: Json) -> Json:
        """The id is drawn after the commitment is known, or the server could pick a seed to suit it.

        A command that was refused keeps its id, so that refusing it does not bring other dice.
        """
        sealed, refused, self._refused = {**command, "commitment": self.position.commitment}, self._refused, None
        if refused and refused == {**sealed, "id": refused["id"]}:
            return refused
        return {**sealed, "id": secrets.token_urlsafe(16)}

    def note_refusal(self, sent: Json) -> None:
        self._refused = sent

    def vouch_for(self, sent: Json, entry: Entry) -> None:
        if entry.proof or entry.next_commitment:
            self._verified.append((entry.hash, {name: sent[name] for name in ("id", "type", "commitment")}))

    def is_verified(self, entry: Entry) -> bool:
        sent = next((sent for hash, sent in reversed(self._verified) if hash == entry.hash), None)
        return bool(
            sent and entry.proof and entry.command.id == sent["id"] and _dice_follow(self.campaign, sent, entry)
        )


@dataclass(frozen=True, slots=True)
class Answer:
    """A command as it was sent, and the server's reply."""

    campaign: str
    member: str
    sent: Json
    entry: Entry
    stored: Json | None
    """The command in full, which the server adds when the entry does not show it so."""

    @classmethod
    def read(cls, memory: Memory, sent: Json, reply: Json) -> Self:
        return cls(memory.campaign, memory.member, sent, Entry.model_validate(reply["entry"]), reply.get("command"))

    def check(self) -> None:
        if not self._is_what_was_sent(self.entry):
            raise self.alarm("command")
        if not (self.entry.hidden or _dice_follow(self.campaign, self.sent, self.entry)):
            raise self.alarm("dice")

    def check_against(self, logged: Entry) -> None:
        """`logged` is what the log has in the same place. A blind one may have been revealed between the two."""
        told = self.entry
        if told.hidden:
            is_same = logged.hidden or _dice_follow(self.campaign, self.sent, logged)
        else:
            is_same = told.revealed if logged.hidden else _rolled(logged) == _rolled(told)
        is_same &= (logged.hash, logged.next_commitment) == (told.hash, told.next_commitment)
        if not (is_same and (logged.hidden or self._is_what_was_sent(logged))):
            raise self.alarm("replaced", logged=logged.model_dump(mode="json", exclude_unset=True))

    def alarm(self, kind: AlarmKind, **more: object) -> Alarm:
        entry = self.entry.model_dump(mode="json", exclude_unset=True)
        seen = {"sent": self.sent, "entry": entry, "command": self.stored, **more}
        return Alarm(kind, {"campaign": self.campaign, "member": self.member, **seen})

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
    return entry.proof, [(die.sides, die.face, die.source, die.from_seq) for die in entry.dice]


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


def _dice_follow(campaign: str, sent: Json, entry: Entry) -> bool:
    """From the faces that were entered, or else from the id and from the seed that the commitment stood for."""
    new = [die for die in entry.dice if die.from_seq is None or sent["type"] != "correct"]
    if (faces := sent.get("dice")) is not None:
        # Percentile and Fate dice may be entered as they lie, which is not how they are stored.
        return len(faces) == len(new) and all(
            die.source == "entered" and (die.face == face or isinstance(face, str) or "fate" in (die.marks or ()))
            for die, face in zip(new, faces, strict=True)
        )
    if entry.proof is None:
        return not new
    try:
        seed = bytes.fromhex(entry.proof["seed"])
    except (KeyError, TypeError, ValueError):
        return False
    stream, commitment = proof.words(seed, campaign, sent["id"]), proof.commitment(seed)
    return commitment == entry.proof.get("commitment") == sent.get("commitment", commitment) and all(
        die.source == "server" and 0 < die.sides <= limits.DIE_FACES and die.face == proof.face(stream, die.sides)
        for die in new
    )
