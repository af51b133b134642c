"""Verifying a campaign: the chain, the receipts, the seeds, and the rules run again on the recorded dice."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from pydantic import ValidationError

from greffier_domain.journal import clerk
from greffier_domain.journal.entry import Entry, SentCommand
from greffier_domain.refusals import GAME_MISSING, Refused
from greffier_domain.support import proof
from greffier_projections.audit.campaign_file import CampaignFile, Unsound
from greffier_projections.audit.scratch_journal import ScratchJournal

_DIGEST = re.compile(r"[0-9a-f]{64}")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z")
_EDITS = ("character.edit", "shared.edit")
_DIFFERENCES = {
    "dice": "its dice do not follow from its seed and its command",
    "events": "the rules, run again on its dice, give other events",
    "result": "the rules, run again on its dice, give another result",
}
COLUMNS = ("rolls", "entered dice", "GM edits", "own edits", "undos", "corrections", "rerolls")
_COUNTED = {"undo": "undos", "correct": "corrections", "reroll": "rerolls"}


@dataclass
class Summary:
    """What the proof cannot vouch for, member by member."""

    names: dict[str, str] = field(default_factory=dict)
    counts: dict[str, Counter[str]] = field(default_factory=dict)

    def count(self, entry: Entry, *, by_gm: bool) -> None:
        self.names[entry.author] = entry.names[entry.author]
        counts = self.counts.setdefault(entry.author, Counter())
        counts["rolls"] += entry.proof is not None
        counts["entered dice"] += sum(die.source == "entered" and not die.from_seq for die in entry.dice)
        if entry.command.type in _EDITS:
            counts["GM edits" if by_gm else "own edits"] += 1
        elif entry.command.type in _COUNTED:
            counts[_COUNTED[entry.command.type]] += 1


class Audit:
    def __init__(self, file: CampaignFile, journal: ScratchJournal, receipts: Mapping[int, str] | None = None) -> None:
        self._file = file
        self._journal = journal
        self._receipts = receipts or {}
        self._seen: set[int] = set()
        self.summary = Summary()

    def entries(self) -> Iterator[Entry]:
        """Each entry once it has been checked. Raises `Unsound` at the first that is not sound."""
        for seq, line in self._file.lines():
            try:
                entry = Entry.from_line(line, self._journal.games)
                cause = self._fault(entry)
            except ValidationError as error:
                problem = error.errors()[0]
                cause = f"it is malformed at {'.'.join(map(str, problem['loc']))}: {problem['msg']}"
            except Refused as refused:
                if refused.refusal is GAME_MISSING:
                    raise
                cause = f"the rules refuse it: {refused}"
            if cause:
                raise self._file.unsound(cause, seq)
            yield entry
        if missing := [seq for seq in self._receipts if seq > self._journal.seq]:
            raise Unsound(f"a receipt names it, but the file ends at entry {self._journal.seq}", seq=min(missing))

    def _fault(self, entry: Entry) -> str | None:
        if self._receipts.get(entry.seq, entry.hash) != entry.hash:
            return "its hash is not the one on the receipt, so this entry or an earlier one was rewritten"
        _ = entry.loaded_events  # Loading them is what finds an unknown event or a missing game.
        if entry.rules_version != entry.games.game_of(entry.rule).version:
            return f"it was played under version {entry.rules_version} of the rules, which this Greffier does not have"
        if (entry.seq == 1) != (entry.command.type == "campaign.create"):
            return "a campaign is created by its first entry, and by no other"
        if not _TIME.fullmatch(entry.at):
            return "its time is not in the stored form"
        if not self._first_time(f"{entry.author}/{entry.command.id}"):
            return "its author had already used this command id"
        return self._seed_fault(entry) or self._rules_fault(entry)

    def _seed_fault(self, entry: Entry) -> str | None:
        if entry.proof is None:
            return None
        if not _DIGEST.fullmatch(entry.proof.seed):
            return "its seed is not 32 bytes in hexadecimal"
        committed, _ = self._journal.head.seeds.get(entry.author, ("", ""))
        if proof.commitment(bytes.fromhex(entry.proof.seed)) != committed:
            return "its seed is not the one that was committed to earlier"
        return None if self._first_time(committed) else "its seed had already been used"

    def _rules_fault(self, entry: Entry) -> str | None:
        world = self._journal.head
        seed = bytes.fromhex(entry.proof.seed) if entry.proof else b""
        stamp = clerk.Stamp(entry.at, entry.salt, seed, entry.next_commitment or "")
        again = clerk.record(world, self._journal, entry.author, SentCommand.parse(entry.command.dump()), stamp)
        if again.hash != entry.hash:
            found, expected = entry.dump(), again.dump()
            different = [name for name in (*_DIFFERENCES, *expected) if found.get(name) != expected.get(name)]
            if different == ["hash"]:
                return "it is not in its stored form"
            return _DIFFERENCES.get(different[0], f"its “{different[0]}” is not what its command gives")
        self._journal.append(again)
        self.summary.count(entry, by_gm=self._journal.head.register.is_gm(entry.member))
        return None

    def _first_time(self, text: str) -> bool:
        # Only a short digest is kept, since there is one for every roll of the campaign.
        key = int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())
        fresh = key not in self._seen
        self._seen.add(key)
        return fresh
