"""What an audit counts of the rolls and of the devices that signed them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from greffier_domain.journal.signatures import Assurance, Signature, Witness, seq_in


@dataclass
class DeviceRecord:
    enrolled: int = 0
    """The first entry that did it."""
    relinked: bool = False
    rolls: int = 0
    resent: int = 0
    witnessed: int = 0
    asked: int = 0
    """How many requests it had signed as a witness, by its own count."""
    covers: int = 0
    """The latest head that it signed."""
    last: int = 0
    """The latest entry that it signed as the author."""

    @property
    def unused(self) -> int:
        return max(self.asked - self.witnessed, 0)

    def add(self, later: "DeviceRecord") -> None:
        self.enrolled, self.relinked = self.enrolled or later.enrolled, self.relinked or later.relinked
        self.asked, self.covers = max(self.asked, later.asked), max(self.covers, later.covers)
        self.last = max(self.last, later.last)
        self.rolls += later.rolls
        self.resent += later.resent
        self.witnessed += later.witnessed


@dataclass
class Trust:
    rolls: dict[str, Counter[Assurance]] = field(default_factory=lambda: defaultdict(Counter))
    """By author."""
    devices: dict[tuple[str, str], DeviceRecord] = field(default_factory=lambda: defaultdict(DeviceRecord))
    """By member and key."""
    staff: set[str] = field(default_factory=set)
    signatures: int = 0
    reworded: list[int] = field(default_factory=list)
    """The signed entries whose command has lost words."""

    def enrol(self, seq: int, member: str, key: str, *, relinked: bool) -> None:
        self.devices[member, key].add(DeviceRecord(enrolled=seq, relinked=relinked))

    def count(
        self, seq: int, author: str, roll: Assurance | None, signature: Signature | None, witness: Witness | None
    ) -> None:
        """`roll` is None for an entry with no new dice."""
        if roll:
            self.rolls[author][roll] += 1
        if signature:
            self.signatures += 1 + (witness is not None)
            device = self.devices[author, signature.key]
            device.covers = max(device.covers, seq_in(signature.head))
            device.last = seq
            device.rolls += roll is not None
            device.resent += bool(roll and signature.resent)
        if witness:
            given = DeviceRecord(witnessed=1, asked=witness.number, covers=seq_in(witness.head))
            self.devices[witness.member, witness.key].add(given)

    def add(self, later: "Trust") -> None:
        for author, rolls in later.rolls.items():
            self.rolls[author].update(rolls)
        for whose, device in later.devices.items():
            self.devices[whose].add(device)
        self.staff |= later.staff
        self.signatures += later.signatures
        self.reworded += later.reworded

    def furthest_player(self) -> tuple[int, str]:
        """The latest head that a player signed, and that player. Staff may be the host, who could sign another past."""
        covered = ((each.covers, member) for (member, _), each in self.devices.items() if member not in self.staff)
        return max(covered, default=(0, ""))
