"""How a character is made: the steps of a guided form, and the budgets that count down in each."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Generic

from greffier_domain.events import SheetT
from greffier_domain.state import Caution
from greffier_domain.support.merge import Json
from greffier_domain.text import Text


@dataclass(frozen=True)
class Budget(Generic[SheetT]):
    """Something to spend. Going past it is never refused: a sheet's `cautions` warn of that."""

    label: Text
    allowed: int | Callable[[SheetT], int]
    spent: Callable[[SheetT], int]
    only_if_over: bool = False
    """For a ceiling, which is worth showing only once it is passed."""

    def standing(self, sheet: SheetT) -> tuple[int, int]:
        """What is left, and out of how much."""
        allowed = self.allowed if isinstance(self.allowed, int) else self.allowed(sheet)
        return allowed - self.spent(sheet), allowed


@dataclass(frozen=True)
class Raise:
    """An offer to add to one number of a map, which the player chooses."""

    title: Text
    field: str
    by: int = 1


@dataclass(frozen=True)
class Add:
    """An offer to add a row to a list. The player fills in what `row` does not settle."""

    title: Text
    field: str
    row: Json


def _no_cautions(sheet: object) -> Iterable[Caution]:
    return ()


@dataclass(frozen=True)
class Step:
    title: Text
    advice: Text
    fields: Sequence[str] = ()
    """Those of the sheet that it asks for. "weapons.name" asks for that part of each row alone."""
    budgets: Sequence[Budget[Any]] = ()
    cautions: Callable[[Any], Iterable[Caution]] = _no_cautions
    """What a sheet has left undone of this step."""
    scale: Sequence[int] = ()
    """The few values to tap among for each number of its maps."""
    offers: Sequence[Raise | Add] = ()
    """What there is to choose from, `picks` times. With neither offers nor fields, it asks for the whole sheet."""
    picks: int = 1

    def dump(self) -> Json:
        return {
            "title": asdict(self.title),
            "advice": asdict(self.advice),
            "fields": list(self.fields),
            **({"scale": list(self.scale)} if self.scale else {}),
            **({"offers": [asdict(offer) for offer in self.offers], "picks": self.picks} if self.offers else {}),
        }


@dataclass(frozen=True)
class Creation:
    """The first step also asks for the name."""

    steps: Sequence[Step] = ()
    start: Json = field(default_factory=dict)
    """What the form opens with. A row that is left without a name is dropped."""
    gm_fields: Sequence[str] = ()
    """What no step asks of a hero, but a GM needs at hand for an adversary."""

    def dump(self) -> Json:
        return {"steps": [step.dump() for step in self.steps], "start": self.start, "gm_fields": list(self.gm_fields)}
