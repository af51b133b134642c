"""The dice of a roll in words, with what a notation made of each."""

from collections.abc import Sequence

from greffier_domain.dice import Die
from greffier_domain.text import Language, Text

_SIGNS = {"exploded": "!", "counted": "✓"}
_SET_ASIDE = {"dropped": Text(" (écarté)", " (dropped)"), "rerolled": Text(" (relancé)", " (rerolled)")}


class DiceText:
    """An event names only its faces. They are found among the entry's dice, each of which serves once."""

    def __init__(self, dice: Sequence[Die]) -> None:
        self._left: list[Die | None] = list(dice) if any(map(_is_flagged, dice)) else []

    def shown(self, faces: Sequence[int], language: Language) -> list[str] | None:
        """Those dice in words, or None if they show nothing but their faces."""
        for first in range(len(self._left) - len(faces) + 1) if self._left else ():
            run = [die for die in self._left[first : first + len(faces)] if die]
            if [die.face for die in run] == list(faces):
                self._left[first : first + len(faces)] = [None] * len(faces)
                shown = [_in_words(die, language) for die in run]
                return shown if shown != list(map(str, faces)) else None
        return None

    def outside_rolls(self, language: Language) -> list[str]:
        """The dice that no roll names, such as those of a healing, if any of them has a flag."""
        left = [die for die in self._left if die]
        return [_in_words(die, language) for die in left] if any(map(_is_flagged, left)) else []


def _is_flagged(die: Die) -> bool:
    return bool(die.marks) or die.counts_as is not None


def _in_words(die: Die, language: Language) -> str:
    flags = die.marks or ()
    face = die.face - 2 if "fate" in flags else die.face
    shown = f"{face:+}" if "fate" in flags and face else str(face)
    if die.counts_as not in (None, face):
        shown += f"→{die.counts_as}"
    shown += "".join(_SIGNS.get(flag, "") for flag in flags)
    return shown + "".join(_SET_ASIDE[flag][language] for flag in flags if flag in _SET_ASIDE)
