"""What an audit counts: all that the proof cannot vouch for."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from greffier_domain.commands.devices import Enrol
from greffier_domain.journal.entry import Entry
from greffier_domain.state import Register
from greffier_projections.audit.trust import Trust

_EDITS = ("character.edit", "shared.edit")
_COUNTED = {"undo": "undos", "correct": "corrections", "reroll": "rerolls"}


@dataclass
class Summary:
    campaign_name: str = ""
    names: dict[str, str] = field(default_factory=dict)
    counts: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """What each member did by hand."""
    older: list[int] = field(default_factory=list)
    """The entries that were played under older rules, and that today's decide otherwise."""
    erased_by: dict[int, int] = field(default_factory=dict)
    """For each entry that has lost words, the erasure."""
    trust: Trust = field(default_factory=Trust)

    def count(self, entry: Entry, register: Register) -> None:
        """`register` is as the entry leaves it."""
        self.campaign_name = register.name
        self.names[entry.author] = entry.names[entry.author]
        self._count_signatures(entry, register)
        counts = self.counts[entry.author]
        counts["rolls"] += entry.proof is not None
        counts["entered dice"] += sum(die.source == "entered" and not die.from_seq for die in entry.dice)
        if entry.command.type in _EDITS or entry.command.args.get("updates"):
            counts["GM edits" if register.is_staff(entry.member) else "own edits"] += 1
        elif entry.command.type in _COUNTED:
            counts[_COUNTED[entry.command.type]] += 1

    def _count_signatures(self, entry: Entry, register: Register) -> None:
        roll = entry.assurance if entry.has_new_dice else None
        self.trust.count(entry.seq, entry.author, roll, entry.signature, entry.witness)
        if entry.signature and entry.signature.salt is None:
            self.trust.reworded.append(entry.seq)
        if register.is_staff(entry.author):
            self.trust.staff.add(entry.author)
        if entry.command.type == Enrol.type:
            device = register.devices_of(entry.author)[-1]
            self.trust.enrol(entry.seq, entry.author, device.key, relinked=device.relinked)

    def add(self, later: "Summary") -> None:
        """That of the entries that come next."""
        self.campaign_name = later.campaign_name or self.campaign_name
        self.names |= later.names
        for member, counts in later.counts.items():
            self.counts[member].update(counts)
        self.older += later.older
        self.trust.add(later.trust)
        self.erased_by |= later.erased_by
