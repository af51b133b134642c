"""Names match whatever their case, accents or Unicode form."""

import re
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher, get_close_matches
from functools import lru_cache
from heapq import nlargest
from typing import Protocol, TypeVar

from greffier_domain import limits
from greffier_domain.refusals import Refusal
from greffier_domain.support import unicode
from greffier_domain.support.pacing import give_way, paced
from greffier_domain.text import Text

UNKNOWN_NAME = Refusal(
    "unknown_name",
    Text(
        "{what} : « {name} » ne figure pas sur la fiche.[ Vouliez-vous dire « {near} » ?]",
        "{what}: “{name}” is not on the sheet.[ Did you mean “{near}”?]",
    ),
)
DUPLICATE_NAME = Refusal(
    "duplicate_name", Text("« {name} » figure deux fois.", "“{name}” is listed twice."), "malformed"
)
NAMESAKE_NUMBER = re.compile(r" \([0-9]+\)$")
"""What the server adds to a name that is taken."""
_PLAIN = str.maketrans({"œ": "oe", "æ": "ae", "’": "'"})
_COMPARED_CHARS = 60
_SHORTLIST = 20
_CLOSE = 0.6


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)
T = TypeVar("T")
_forgetters: list[Callable[[], None]] = []


def remembered(read: Callable[[str], T], most: int = 4096) -> Callable[[str], T]:
    """A cache of what users typed, which `forget_names` empties."""
    cached = lru_cache(maxsize=most)(read)
    _forgetters.append(cached.cache_clear)
    return cached


def fold(name: str) -> str:
    """The form under which two spellings of a name compare equal, and names sort as in a dictionary."""
    return _fold(name[: limits.NOTE_CHARS]) if len(name) > limits.NAME_CHARS else _fold_short(name)


def _fold(name: str) -> str:
    give_way()
    return unicode.bare(name).translate(_PLAIN)


_fold_short = remembered(_fold)


def forget_names() -> None:
    """After an erasure: a cache may hold words that are gone."""
    for forget in _forgetters:
        forget()


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The likeliest of the known names. Matching takes cubic time, so only the starts of a few are compared."""
    by_fold = {fold(candidate[: limits.NAME_CHARS])[:_COMPARED_CHARS]: candidate for candidate in known}
    wanted = fold(name[: limits.NAME_CHARS])[:_COMPARED_CHARS]
    letters = SequenceMatcher(b=wanted)

    def letters_shared(candidate: str) -> float:
        give_way()
        letters.set_seq1(candidate)
        return letters.quick_ratio() if letters.real_quick_ratio() >= _CLOSE else 0

    close = get_close_matches(wanted, paced(nlargest(_SHORTLIST, by_fold, letters_shared)), 1, _CLOSE)
    return by_fold[close[0]] if close else None


def find_key(known: Iterable[str], name: str, what: Text) -> str:
    """The sheet's own spelling of `name`, or a refusal that suggests the nearest."""
    by_fold = {fold(key): key for key in known}
    if fold(name) not in by_fold:
        raise UNKNOWN_NAME(what=what, name=name, near=nearest(name, by_fold.values()))
    return by_fold[fold(name)]


def find(items: Iterable[N], name: str, what: Text) -> N:
    by_name = {item.name: item for item in items}
    return by_name[find_key(by_name, name, what)]


def require_distinct(names: Iterable[str]) -> None:
    seen: set[str] = set()
    for name in names:
        if fold(name) in seen:
            raise DUPLICATE_NAME(name=name)
        seen.add(fold(name))
