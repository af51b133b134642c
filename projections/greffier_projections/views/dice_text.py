"""An entry's dice: which roll each belongs to, what became of it, and the same in words."""

from collections.abc import Sequence

from greffier_domain.dice import Die
from greffier_domain.entry_parts import JudgedDie
from greffier_domain.support.merge import Json
from greffier_domain.text import Language, Text, Words

_SIGNS = {"exploded": "!", "counted": "✓"}
_SET_ASIDE = {"dropped": Text(" (écarté)", " (dropped)"), "rerolled": Text(" (relancé)", " (rerolled)")}


def take(left: list[Die], faces: Sequence[int]) -> list[Die]:
    """An event names only its faces. Their dice are taken out of `left`, side by side if they lie so."""
    count = len(faces)
    for first in range(len(left) - count + 1):
        if [die.face for die in left[first : first + count]] == faces:
            run = left[first : first + count]
            del left[first : first + count]
            return run
    ranks = (next((rank for rank, die in enumerate(left) if die.face == face), None) for face in faces)
    return [left.pop(rank) for rank in ranks if rank is not None]


def dice_view(dice: Sequence[Die], judged: Sequence[JudgedDie] | None, words: Words, language: Language) -> list[Json]:
    views: list[Json] = [{"sides": die.sides, "face": die.face, "verdict": "counted"} for die in dice]
    if judged and len(judged) == len(dice):
        for view, (verdict, label, against) in zip(views, judged, strict=True):
            if verdict:
                view["verdict"] = verdict
            else:
                del view["verdict"]
            if label:
                view["label"] = words[label][language] if label in words else label
            if against is not None:
                view["against"] = against
    return views


def add_flags(views: Sequence[Json], dice: Sequence[Die]) -> None:
    pools = {die.sides for die in dice if "counted" in (die.marks or ())}
    for view, die in zip(views, dice, strict=True):
        view |= _as_the_notation_has_it(die, in_a_pool=die.sides in pools)


def _as_the_notation_has_it(die: Die, *, in_a_pool: bool) -> Json:
    flags = die.marks or ()
    view: Json = {"marks": list(flags)} if flags else {}
    if die.counts_as is not None:
        view["counts_as"] = die.counts_as
    if aside := next((flag for flag in flags if flag in _SET_ASIDE), None):
        view["verdict"] = aside
    elif in_a_pool:
        view["verdict"] = "hit" if "counted" in flags else "missed"
    return view


def is_flagged(dice: Sequence[Die]) -> bool:
    for die in dice:  # noqa: SIM110 (a generator takes three times as long, and this runs on every roll)
        if die.marks or die.counts_as is not None:
            return True
    return False


def in_words(die: Die, language: Language) -> str:
    flags = die.marks or ()
    face = die.face - 2 if "fate" in flags else die.face
    shown = f"{face:+}" if "fate" in flags and face else str(face)
    if die.counts_as not in (None, face):
        shown += f"→{die.counts_as}"
    shown += "".join(_SIGNS.get(flag, "") for flag in flags)
    return shown + "".join(_SET_ASIDE[flag][language] for flag in flags if flag in _SET_ASIDE)
