"""Where a command's dice come from: a committed seed, real dice, or an earlier roll."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from typing import Literal

from greffier_domain import limits
from greffier_domain.refusals import LIMIT_REACHED, malformed
from greffier_domain.support import proof
from greffier_domain.text import Text
from greffier_domain.values import Value

WRONG_FACE = malformed(
    "wrong_face",
    "le dé n° {index} est un d{sides} : il ne peut pas montrer {face}.",
    "die {index} is a d{sides} and cannot show {face}.",
)
TOO_FEW_DICE = malformed(
    "wrong_dice_count",
    "{given} {given:dé saisi|dés saisis}, mais il faut encore un d{sides} ({purpose:word}).",
    "{given} {given:die|dice} entered, but the rules also draw a d{sides} ({purpose:word}).",
)
TOO_MANY_DICE = malformed(
    "wrong_dice_count",
    "{given} {given:dé saisi|dés saisis}, mais ce jet en demande {needed}.",
    "{given} {given:die|dice} entered, but this roll takes {needed}.",
)
WRONG_FATE = malformed(
    "wrong_face",
    "le dé n° {index} est un dé Fate : il montre -1, 0 ou 1, et non {face}.",
    "die {index} is a Fate die, which shows -1, 0 or 1, not {face}.",
)
_FATE_FACES = {"-": 1, "−": 1, "-1": 1, "−1": 1, "0": 2, "+": 3, "+1": 3, "1": 3}
_PERCENTILE = re.compile(r"([0-9])(?:0 ?\+ ?)?([0-9])")


DieFlag = Literal["fate", "rerolled", "exploded", "dropped", "counted"]


class Die(Value):
    sides: int
    face: int
    purpose: str
    source: Literal["server", "entered"]
    from_seq: int | None = None
    marks: tuple[DieFlag, ...] | None = None
    """Its flags: what a notation made of it."""
    counts_as: int | None = None
    """Where that is not its face: for a Fate die, or one that was raised or lowered to a bound."""

    def as_it_fell(self) -> "Die":
        return self.but(marks=None, counts_as=None) if self.marks or self.counts_as is not None else self


@lru_cache(maxsize=4096)
def _server_die(sides: int, face: int, purpose: str) -> Die:
    return Die(sides=sides, face=face, purpose=purpose, source="server")


class DieNeeded(Exception):
    """A command asked for a die where none may be drawn: in a preview, or when it is decided again."""

    def __init__(self, sides: int) -> None:
        self.sides = sides


class Dice:
    """Gives a command its dice and remembers them. This base class has only the dice that it keeps."""

    in_first_notation = False
    """For the core, in the audit of an entry from before dice had flags, when a `d66` was one die of 66 sides."""

    def __init__(self, kept: Iterable[Die] = ()) -> None:
        self.rolled: list[Die] = []
        self._kept = list(kept)

    def roll(self, sides: int, purpose: str) -> int:
        """One die. A correction keeps dice by `purpose`, so give each role in a roll its own."""
        return self._roll(sides, purpose, self._draw)

    def roll_many(self, count: int, sides: int, purpose: str) -> tuple[int, ...]:
        return tuple([self.roll(sides, purpose) for _ in range(count)])

    def roll_fate(self, purpose: str) -> int:
        """-1, 0 or 1. It is drawn and proved as a d3."""
        value = self._roll(3, purpose, self._draw_fate) - 2
        self.flag([-1], "fate")
        self.count_as(-1, value)
        return value

    def flag(self, ranks: Iterable[int], flag: DieFlag) -> None:
        """The log shows it beside the die. A rank is a place in `rolled`."""
        for rank in () if self.in_first_notation else ranks:
            self.rolled[rank] = self.rolled[rank].but(marks=(*(self.rolled[rank].marks or ()), flag))

    def count_as(self, rank: int, value: int) -> None:
        self.rolled[rank] = self.rolled[rank].but(counts_as=value)

    def has_single(self, sides: int, purpose: str) -> bool:
        """Whether a `d66` or a `d666` is one die here, as it was when this roll was first made."""
        return self.in_first_notation or any((die.sides, die.purpose) == (sides, purpose) for die in self._kept)

    def keep(self, dice: Iterable[Die]) -> None:
        self._kept += dice

    def beside(self, kept: Iterable[tuple[str, int, int]]) -> "Dice":
        """Dice that show these again, each as purpose, sides and face, and that draw any other from here."""
        return _PartlyKept(self, [_server_die(sides, face, purpose) for purpose, sides, face in kept])

    def rewind(self) -> None:
        """For the core: give the same dice again."""
        self._kept, self.rolled = self.rolled + self._kept, []

    def finish(self) -> None:
        """Called once the command has all its dice."""

    def _roll(self, sides: int, purpose: str, draw: Callable[[int, str], Die]) -> int:
        if len(self.rolled) >= limits.DICE_PER_ENTRY:
            raise LIMIT_REACHED(limit=limits.DICE_PER_ENTRY, what=Text("dés par jet", "dice per entry"))
        die = self._take(sides, purpose) if self._kept else None
        self.rolled.append(die or draw(sides, purpose))
        return self.rolled[-1].face

    def _take(self, sides: int, purpose: str) -> Die | None:
        for index, die in enumerate(self._kept):
            if die.purpose == purpose and die.sides == sides:
                return self._kept.pop(index).as_it_fell()
        return None

    def _draw(self, sides: int, purpose: str) -> Die:
        raise DieNeeded(sides)

    def _draw_fate(self, sides: int, purpose: str) -> Die:
        return self._draw(sides, purpose)


class _PartlyKept(Dice):
    def __init__(self, source: Dice, kept: Iterable[Die]) -> None:
        super().__init__(kept)
        self._source = source
        self._ranks: dict[int, int] = {}
        """Where each die that was drawn lies among those of the source."""

    def flag(self, ranks: Iterable[int], flag: DieFlag) -> None:
        super().flag(ranks := list(ranks), flag)
        self._source.flag([self._ranks[rank] for rank in ranks if rank in self._ranks and flag != "fate"], flag)

    def _draw(self, sides: int, purpose: str) -> Die:
        self._source.roll(sides, purpose)
        return self._drawn()

    def _draw_fate(self, sides: int, purpose: str) -> Die:
        self._source.roll_fate(purpose)
        return self._drawn()

    def _drawn(self) -> Die:
        self._ranks[len(self.rolled)] = len(self._source.rolled) - 1
        return self._source.rolled[-1].as_it_fell()


class ServerDice(Dice):
    def __init__(self, face: Callable[[int], int]) -> None:
        super().__init__()
        self._face = face

    @classmethod
    def seeded(cls, seed: bytes, campaign: str, label: str) -> "ServerDice":
        return cls(partial(proof.face, proof.words(seed, campaign, label)))

    def _draw(self, sides: int, purpose: str) -> Die:
        return _server_die(sides, self._face(sides), purpose)


class EnteredDice(Dice):
    def __init__(self, faces: Sequence[int | str]) -> None:
        super().__init__()
        self._faces = faces
        self._used = 0

    def finish(self) -> None:
        if self._used < len(self._faces):
            raise TOO_MANY_DICE(given=len(self._faces), needed=self._used).at("dice")

    def _draw(self, sides: int, purpose: str) -> Die:
        shown = self._next(sides, purpose)
        face = _read_percentile(shown) if isinstance(shown, str) and sides == 100 else shown
        if not isinstance(face, int) or not 1 <= face <= sides:
            raise WRONG_FACE(index=self._used, sides=sides, face=shown).at("dice")
        return Die(sides=sides, face=face, purpose=purpose, source="entered")

    def _draw_fate(self, sides: int, purpose: str) -> Die:
        shown = self._next("F", purpose)
        if str(shown) not in _FATE_FACES:
            raise WRONG_FATE(index=self._used, face=shown).at("dice")
        return Die(sides=sides, face=_FATE_FACES[str(shown)], purpose=purpose, source="entered")

    def _next(self, sides: int | str, purpose: str) -> int | str:
        if self._used == len(self._faces):
            raise TOO_FEW_DICE(given=self._used, sides=sides, purpose=purpose).at("dice")
        self._used += 1
        return self._faces[self._used - 1]


def _read_percentile(shown: str) -> int | None:
    """Two d10 as they lie on the table: "90+0" is 90, "00+2" is 2 and "00+0" is 100."""
    found = _PERCENTILE.fullmatch(shown)
    return (int(found[1]) * 10 + int(found[2]) or 100) if found else None
