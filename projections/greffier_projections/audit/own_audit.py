"""What can be checked in a member's own file, without the GM.

With entries missing the rules cannot be run again, so this checks hashes, seeds and dice, and needs no game.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import orjson
from pydantic import ConfigDict, ValidationError

from greffier_domain import limits
from greffier_domain.commands.membership import RenewSeeds
from greffier_domain.dice import Die, ServerDice
from greffier_domain.journal.entry import Proof
from greffier_domain.support.merge import Json
from greffier_domain.values import Value
from greffier_projections.audit.campaign_file import CampaignFile, is_withheld
from greffier_projections.audit.receipts import Receipts, receipted_lines
from greffier_projections.audit.seeds import UsedOnce, seed_fault


class _Sent(Value):
    model_config = ConfigDict(extra="ignore")

    id: str = ""
    type: str = ""
    args: Json = {}


class _Line(Value):
    model_config = ConfigDict(extra="ignore")

    author: str | None = None
    """None if the entry is wholly hidden."""
    command: _Sent = _Sent()
    dice: tuple[Die, ...] = ()
    proof: Proof | None = None
    next_commitment: str | None = None
    erased_by: int | None = None


@dataclass
class OwnSummary:
    rolls: int = 0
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
        self.summary = OwnSummary()

    def entries(self) -> Iterator[int]:
        """The seq of each entry once it has been checked. Raises `Unsound` at the first that is not sound."""
        for seq, stored, _ in receipted_lines(self._file, self._receipts):
            try:
                line = _Line.load(orjson.loads(stored))
                cause = self._dice_fault(seq, line)
            except ValidationError as error:
                cause = f"it is malformed at {'.'.join(map(str, error.errors()[0]['loc']))}"
            if cause:
                raise self._file.unsound(cause, seq)
            self._note(seq, line, withheld=is_withheld(stored))
            yield seq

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
        dice = ServerDice.seeded(bytes.fromhex(line.proof.seed), self._file.header.campaign, line.command.id)
        if any(dice.roll(die.sides, die.purpose) != die.face for die in drawn):
            return "its dice do not follow from its seed and its command"
        self.summary.rolls += 1
        return None

    def _note(self, seq: int, line: _Line, *, withheld: bool) -> None:
        if withheld:
            (self.summary.partly_withheld if line.author else self.summary.hidden).append(seq)
        if line.erased_by:
            self.summary.erased_by[seq] = line.erased_by
        if line.next_commitment:
            self._committed[line.author or self._file.header.member or ""] = (line.next_commitment, seq)
        if line.command.type == RenewSeeds.type and isinstance(renewed := line.command.args.get("commitments"), dict):
            self._committed |= {member: (commitment, seq) for member, commitment in renewed.items()}
