"""How a screen shows an event, where one sentence is not enough.

Each of these reads `seen`: the event's fields as one reader gets them, in JSON. A field that is withheld is missing.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from greffier_domain.text import Text
from greffier_domain.values import Json

Verdict = Literal["hit", "missed", "counted", "spare"]


class JudgedDie(NamedTuple):
    verdict: Verdict | None
    """`counted` adds to a total, and `spare` would have hit but another did better. None if the reader cannot know."""
    label: str | None = None
    """What it was rolled for: a key of `words`, or a name."""
    against: int | None = None
    """Its own threshold, in a pool where each die has one."""


HIT, MISSED, COUNTED, UNKNOWN = JudgedDie("hit"), JudgedDie("missed"), JudgedDie("counted"), JudgedDie(None)


def by_success(seen: Json) -> list[JudgedDie]:
    """For a roll whose dice alone decide its `success`."""
    success = seen.get("success")
    return [UNKNOWN if success is None else HIT if success else MISSED] * len(seen["faces"])


@dataclass(frozen=True, slots=True)
class Delta:
    """A row for a number of the event's `character` that moved by `field`."""

    field: str
    label: Text
    lost: bool = False
    """The field counts what was taken away."""
    note: Text | None = None
    otherwise: str | None = None
    """The field to read when `field` is withheld."""
    silent_at_zero: bool = False
    """An event that moved nothing is left out of the log, unless its entry has nothing else to tell."""


@dataclass(frozen=True, slots=True)
class Left:
    """For a result: `field` is what the entry's last `Delta` on `of` left. That row then has its before and after.

    If it is a list, it has a number for each `Delta` on `of` that is not 0.
    """

    field: str
    of: str
    otherwise: str | None = None
    """The field to read when `field` is missing."""


@dataclass(frozen=True, slots=True)
class Settings:
    """A row for each value that the merge patch in `field` sets."""

    field: str


@dataclass(frozen=True, slots=True)
class Quote:
    """The author's own words, in `field`."""

    field: str


class Place(NamedTuple):
    who: str
    """A character's id, or a name."""
    rank: int | None = None
    score: int | None = None
    reason: Text | None = None
    """Already filled."""


@dataclass(frozen=True, slots=True)
class Ranking:
    """Events that follow one another add to the same ranking. Places with a `score` are sorted by it."""

    title: Text
    places: Callable[[Json], Iterable[Place]]


Part = Text | Delta | Settings | Quote | Ranking
