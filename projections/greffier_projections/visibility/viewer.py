"""Someone who reads, and what they may be shown."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar, cast

from greffier_domain import limits
from greffier_domain.commands.masked_words import is_one_of
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import Mark, sight_now
from greffier_domain.notation.expression import relabelled
from greffier_domain.state import STAFF, CharacterState, Contest, Mask, Register, Sight
from greffier_domain.support.pacing import give_way
from greffier_domain.values import by_identity, tidied

T = TypeVar("T")

MASK = "[…]"
_BEFORE_A_LABEL = re.compile(r"\W")


@by_identity
def _masked_everywhere(register: Register) -> frozenset[str]:
    """All the viewers of a table share one set."""
    return frozenset().union(*(mask.everywhere for mask in register.masks.values()))


@dataclass(frozen=True, slots=True)
class Viewer:
    id: str
    member: str
    """Whose secrets they may read: their own, or a bot's sponsor's."""
    is_staff: bool
    masked: frozenset[str] = frozenset()
    masks: Mapping[str, Mask] = field(default_factory=dict, compare=False)

    @classmethod
    def of(cls, register: Register, member: str) -> "Viewer":
        found = register.members[member]
        return cls(member, found.sponsor or member, found.role in STAFF).under(register)

    def under(self, register: Register) -> "Viewer":
        """The same viewer, with the masks of that moment."""
        if self.is_staff or register.masks is self.masks or not (register.masks or self.masks):
            return self
        return replace(self, masked=_masked_everywhere(register), masks=register.masks)

    def anonymous(self) -> "Viewer":
        """One who has the same rank, and no secret of their own."""
        return Viewer("", "", self.is_staff, self.masked, self.masks)

    def within(self, seq: int) -> "Viewer":
        """The same viewer, reading that entry."""
        mask = self.masks.get(str(seq)) if self.masks else None
        return replace(self, masked=self.masked.union(mask.there_only)) if mask else self

    def mask(self, data: T) -> T:
        """JSON, or one text, without the words that are masked."""
        return cast(T, self._masked(data)) if self.masked else data

    def would_mask(self, data: object) -> bool:
        return bool(self.masked) and self._masked(data) != GM._masked(data)

    def sees(self, sight: Sight) -> bool:
        return self.is_staff or sight.admits(self.member) or sight.admits(self.id)

    def sees_entry(self, entry: Entry, marks: Sequence[Mark] = ()) -> bool:
        return self.is_staff or entry.visibility == "public" or self.sees(sight_now(entry.sight, marks))

    def is_told_ruling(self, entry: Entry) -> bool:
        """Whoever contested a secret entry learns how that was settled, and no more."""
        return self.member in (entry.contesters or ())

    def knows(self, character: CharacterState) -> bool:
        return self.is_staff or not character.offstage

    def sees_sheet(self, character: CharacterState) -> bool:
        return self.is_staff or not (character.hidden or character.offstage)

    def sees_down(self, character: CharacterState) -> bool:
        """Whether it is out of the fight, for all they know."""
        return character.sheet.is_down if self.is_staff else character.is_known_down

    def name_of(self, character: CharacterState) -> str:
        """For a character that they know."""
        return character.name if self.is_staff else self.mask(character.known_as)

    def sees_duel(self, fighters: Sequence[CharacterState | None], sights: Sequence[Sight] | None) -> bool:
        """In lists and standings. `sights` are those of its entries, or None if one of them is public."""
        if not all(fighter and self.knows(fighter) for fighter in fighters):
            return False
        is_in_it = any(fighter and fighter.owner == self.member for fighter in fighters)
        return sights is None or is_in_it or any(map(self.sees, sights))

    def sees_contest(self, contest: Contest) -> bool:
        return self.is_staff or contest.visibility == "public" or contest.member == self.member

    def _masked(self, data: object) -> object:
        if isinstance(data, dict):
            give_way()
            return {name: self._masked(value) for name, value in data.items()}
        if isinstance(data, list | tuple):
            return [self._masked(item) for item in data]
        if not isinstance(data, str):
            return data
        if (text := tidied(data)) in self.masked:
            return self._in_place_of(text)
        if is_one_of(text, self.masked):
            return MASK
        return relabelled(data, self._label) if self._may_end_in_a_masked_label(text) else data

    def _may_end_in_a_masked_label(self, text: str) -> bool:
        """It spares nearly every text the cost of being read as a notation."""
        ends = (text[found.end() :] for found in _BEFORE_A_LABEL.finditer(text))
        return len(text) <= limits.NOTATION_CHARS and any(is_one_of(end, self.masked) for end in ends)

    def _label(self, label: str) -> str:
        return MASK if is_one_of(label, self.masked) else label

    def _in_place_of(self, text: str) -> str:
        """A notation that is masked for its label keeps its dice."""

        def masked_with_it(label: str) -> str:
            words = (mask.everywhere + mask.there_only for mask in self.masks.values())
            return MASK if any(text in each and label in each for each in words) else label

        return dice if (dice := relabelled(text, masked_with_it)) != text else MASK


GM = Viewer("", "", is_staff=True)
STRANGER = Viewer("", "", is_staff=False)
