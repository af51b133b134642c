"""What can be checked in a member's own file, without the GM.

With entries missing the rules cannot be run again, so this checks hashes, signatures and dice, and needs no game.
"""

import re
from collections.abc import Iterator, KeysView
from dataclasses import dataclass, field

import orjson
from pydantic import ConfigDict, ValidationError

from greffier_domain import limits
from greffier_domain.commands.configuration import CreateCampaign
from greffier_domain.commands.devices import Enrol
from greffier_domain.commands.membership import Join, RenewLink, RenewSeeds
from greffier_domain.dice import Die, ServerDice
from greffier_domain.journal.entry import Proof, SentCommand
from greffier_domain.journal.signatures import Assurance, Hex32, Signature, Witness, dice_label, weakest_of
from greffier_domain.state import STAFF
from greffier_domain.values import Value
from greffier_projections.audit.campaign_file import CampaignFile, is_withheld
from greffier_projections.audit.receipts import Receipts, receipted_lines
from greffier_projections.audit.seeds import UsedOnce, seed_fault
from greffier_projections.audit.signatures import Signatures, command_fault
from greffier_projections.audit.trust import Trust

_KEY = re.compile("[0-9a-f]{64}")


class _Line(Value):
    model_config = ConfigDict(extra="ignore")

    hash: Hex32
    author: str | None = None
    """None if the entry is wholly hidden."""
    command: SentCommand = SentCommand(id="hidden", type="hidden")
    dice: tuple[Die, ...] = ()
    proof: Proof | None = None
    next_commitment: str | None = None
    signature: Signature | None = None
    witness: Witness | None = None
    kept: Assurance | None = None
    names: dict[str, str] = {}
    erased_by: int | None = None


@dataclass
class OwnSummary:
    rolls: int = 0
    names: dict[str, str] = field(default_factory=dict)
    trust: Trust = field(default_factory=Trust)
    hidden: list[int] = field(default_factory=list)
    partly_withheld: list[int] = field(default_factory=list)
    uncommitted: list[int] = field(default_factory=list)
    """Rolls whose seed may have been committed to in a hidden entry."""
    erased_by: dict[int, int] = field(default_factory=dict)


class OwnAudit:
    def __init__(self, file: CampaignFile, receipts: Receipts) -> None:
        self._file = file
        self._receipts = receipts
        self._committed: dict[str, tuple[str, int]] = {}
        """Each member's last known commitment, and the seq at which it was made."""
        self._used = UsedOnce()
        self._signatures = Signatures()
        self._relinked: set[str] = set()
        self.summary = OwnSummary()

    def entries(self) -> Iterator[int]:
        """The seq of each entry once it has been checked. Raises `Unsound` at the first that is not sound."""
        for seq, stored, _ in receipted_lines(self._file, self._receipts):
            withheld = is_withheld(stored)
            try:
                line = _Line.load(orjson.loads(stored))
                cause = self._signature_fault(line, withheld=withheld) or self._dice_fault(seq, line)
            except ValidationError as error:
                cause = f"it is malformed at {'.'.join(map(str, error.errors()[0]['loc']))}"
            if cause:
                raise self._file.unsound(cause, seq)
            self._note(seq, line, withheld=withheld)
            yield seq

    def _signature_fault(self, line: _Line, *, withheld: bool) -> str | None:
        author, signature, witness = line.author, line.signature, line.witness
        if author is None:
            return None
        subject = line.command.subject(self._file.header.campaign, author)
        if (cause := self._signatures.fault(subject, signature, witness)) or signature is None:
            return cause
        if not {(author, signature.key), *([(witness.member, witness.key)] if witness else ())} <= self._devices:
            return "it is signed by a device that was never enrolled"
        if witness and (author not in (staff := self.summary.trust.staff) or witness.member in staff):
            return "only a roll by staff has a witness, who is a player"
        if line.proof and line.proof.commitment != signature.commitment:
            return "its seed is not the one that its author signed for"
        return None if withheld else command_fault(line.command, signature, is_erased=bool(line.erased_by))

    @property
    def _devices(self) -> KeysView[tuple[str, str]]:
        return self.summary.trust.devices.keys()

    def _dice_fault(self, seq: int, line: _Line) -> str | None:
        drawn = [die for die in line.dice if die.source == "server" and die.from_seq is None]
        if not drawn:
            return None
        if (
            line.proof is None
            or not all(1 <= die.sides <= limits.DIE_FACES for die in drawn)
            or len(drawn) > limits.DICE_PER_ENTRY
        ):
            return "its dice do not follow from its seed and its command"
        committed, since = self._committed.get(line.author or "", ("", 0))
        # A hidden entry tells its author their next commitment, and nobody else.
        may_have_changed = line.author != self._file.header.member and any(
            since < seq for seq in self.summary.hidden[-1:]
        )
        if may_have_changed and committed != line.proof.commitment:
            committed = line.proof.commitment
            self.summary.uncommitted.append(seq)
        if cause := seed_fault(line.proof.seed, committed, self._used):
            return cause
        label = dice_label(line.command.id, line.signature, line.witness)
        dice = ServerDice.seeded(bytes.fromhex(line.proof.seed), self._file.header.campaign, label)
        if line.proof.commitment != committed or any(dice.roll(die.sides, die.purpose) != die.face for die in drawn):
            return "its dice do not follow from its seed and its command"
        self.summary.rolls += 1
        return None

    def _note(self, seq: int, line: _Line, *, withheld: bool) -> None:
        self._signatures.note(line.hash, line.signature, is_hidden=line.author is None)
        if withheld:
            (self.summary.partly_withheld if line.author else self.summary.hidden).append(seq)
        if line.erased_by:
            self.summary.erased_by[seq] = line.erased_by
        if line.next_commitment:
            self._committed[line.author or self._file.header.member or ""] = (line.next_commitment, seq)
        if line.command.type == RenewSeeds.type and isinstance(renewed := line.command.args.get("commitments"), dict):
            self._committed |= {member: (commitment, seq) for member, commitment in renewed.items()}
        if line.author:
            self._count(seq, line.author, line, withheld=withheld)
        elif line.witness and (whose := (line.witness.member, line.witness.key)) in self._devices:
            self.summary.trust.devices[whose].witnessed += 1

    def _count(self, seq: int, author: str, line: _Line, *, withheld: bool) -> None:
        trust, kind, args = self.summary.trust, line.command.type, line.command.args
        self.summary.names |= line.names
        if kind == RenewLink.type:
            self._relinked.add(str(args.get("member")))
        if kind == CreateCampaign.type or (kind == Join.type and args.get("seat") in STAFF):
            trust.staff.add(author)
        if kind == Enrol.type and _KEY.fullmatch(key := str(args.get("key"))):
            trust.enrol(seq, author, key, relinked=author in self._relinked)
        is_a_roll = any(die.from_seq is None for die in line.dice)
        roll = weakest_of(line.dice, line.signature, line.witness, line.kept) if is_a_roll else None
        trust.count(seq, author, roll, line.signature, line.witness)
        if line.signature and line.signature.salt is None and not withheld:
            trust.reworded.append(seq)
