"""The follow-ups that wait for a character."""

from typing import Literal, NamedTuple, Self

from greffier_domain import limits, state
from greffier_domain.state import Sight
from greffier_domain.values import Value


class Face(NamedTuple):
    purpose: str
    sides: int
    face: int
    shown: int
    """Another number than its face, for a Fate die."""


class Situation(Value):
    """An action as it stood once its dice had fallen. Sheets are not part of it, and are read afresh."""

    rule: str
    is_a_trigger: bool | None = None
    character: str
    targets: tuple[str, ...] = ()
    item: str | None = None
    inputs: dict[str, int | bool | str] = {}
    handed: tuple[str, ...] = ()
    handed_by: tuple[str, ...] = ()
    happened: dict[str, int] = {}
    rolled: dict[str, int] = {}
    outcome: str | None = None
    namesake: int = 0
    """Its rank among the outcomes of that name."""
    taken: dict[str, int] = {}
    dice: tuple[Face, ...] = ()
    """If they may be rolled again."""


class FollowUp(Value):
    id: str
    situation: Situation
    by: Literal["self", "opponent", "gm"]
    offers: tuple[str, ...]
    holds: bool = False
    """Its offers revise the roll, whose effects wait for it."""
    lapses: bool = False
    """Nothing depends on it, so it goes when its character next acts."""
    may_be_declined: bool = True
    secret: Sight | None = None


class FollowUps(state.Memory):
    waiting: tuple[FollowUp, ...] = ()

    @classmethod
    def blank(cls) -> None:
        """A character for whom nothing waits has no memory, as in the campaigns from before there were follow-ups."""
        return

    @classmethod
    def of(cls, waiting: tuple[FollowUp, ...]) -> Self | None:
        return cls(waiting=waiting[-limits.FOLLOW_UPS :]) if waiting else None

    @classmethod
    def after_acting(cls, memory: Self | None) -> Self | None:
        if memory is None or not any(each.lapses for each in memory.waiting):
            return memory
        return cls.of(tuple(each for each in memory.waiting if not each.lapses))


def waiting_in(memory: state.Memory | None) -> tuple[FollowUp, ...]:
    return memory.waiting if isinstance(memory, FollowUps) else ()
