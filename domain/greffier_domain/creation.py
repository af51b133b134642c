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


def _no_cautions(sheet: object) -> Iterable[Caution]:
    return ()


@dataclass(frozen=True)
class Step:
    title: Text
    advice: Text
    fields: Sequence[str] = ()
    """Those of the sheet that it asks for. Left empty, it asks for all."""
    budgets: Sequence[Budget[Any]] = ()
    cautions: Callable[[Any], Iterable[Caution]] = _no_cautions
    """What a sheet has left undone of this step."""


@dataclass(frozen=True)
class Creation:
    """The first step also asks for the name."""

    steps: Sequence[Step] = ()
    start: Json = field(default_factory=dict)
    """What the form opens with. A row that is left without a name is dropped."""

    def dump(self) -> Json:
        steps = [
            {"title": asdict(step.title), "advice": asdict(step.advice), "fields": list(step.fields)}
            for step in self.steps
        ]
        return {"steps": steps, "start": self.start}
