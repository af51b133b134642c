"""The d100 under a characteristic, which every attack and defence rolls."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Literal, get_args

from greffier_domain.dice import Dice
from greffier_domain.entry_parts import JudgedDie, by_success
from greffier_domain.events import SheetRoll
from greffier_domain.rules import Odds
from greffier_domain.text import Text, same
from greffier_domain.values import Between, Json, Overt
from greffier_games.aube.options import Options
from greffier_games.aube.sheet import Sheet

Outcome = Literal["critical_success", "success", "failure", "critical_failure"]
Modifier = Annotated[int, Between(-100, 100)]


class D100Rolled(SheetRoll[Sheet]):
    against = same("[{threshold}]")
    verdict = Text("{outcome:word}[{automatic:?} automatique]", "[{automatic:?}automatic ]{outcome:word}")

    attack: str
    characteristic: Overt[str]
    threshold: int | None = None
    outcome: Overt[Outcome]
    success: Overt[bool]
    critical: Overt[bool]
    automatic: Overt[bool] = False

    @classmethod
    def judge_dice(cls, seen: Json) -> list[JudgedDie]:
        return by_success(seen)


@dataclass(frozen=True, slots=True)
class Check:
    options: Options
    sheet: Sheet
    characteristic: str
    modifier: int = 0
    automatic: bool = False

    @property
    def score(self) -> int:
        return int(getattr(self.sheet, self.characteristic))

    @property
    def threshold(self) -> int:
        return self.score + self.modifier

    def read(self, face: int) -> Outcome:
        if face <= self.options.critical_up_to:
            return "critical_success"
        if face >= self.options.fumble_from:
            return "critical_failure"
        return "success" if face <= self.threshold else "failure"

    def roll(self, dice: Dice, purpose: str) -> Json:
        """The fields of its `D100Rolled`."""
        faces = () if self.automatic else (dice.roll(100, purpose),)
        outcome = self.read(faces[0]) if faces else "success"
        return {
            "characteristic": self.characteristic,
            "threshold": self.threshold if faces else None,
            "faces": faces,
            "outcome": outcome,
            "success": outcome in ("critical_success", "success"),
            "critical": outcome in ("critical_success", "critical_failure"),
            "automatic": self.automatic,
        }

    def odds(self) -> Odds:
        if self.automatic:
            return Odds(success=Fraction(1))
        faces = Counter(map(self.read, range(1, 101)))
        return Odds(
            success=Fraction(faces["critical_success"] + faces["success"], 100),
            outcomes={outcome: Fraction(faces[outcome], 100) for outcome in get_args(Outcome)},
            threshold=self.threshold,
            breakdown=[(self.characteristic, self.score), *([("modifier", self.modifier)] if self.modifier else [])],
        )
