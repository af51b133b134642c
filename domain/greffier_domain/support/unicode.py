"""Text as Unicode 14 reads it, which is Python 3.11's, so that a verdict is the same on every Python.

Unicode never changes how a character normalises or folds once it has been assigned. Only those of version 14 therefore
reach Python's tables. Any other stands for itself.
"""

import re
import unicodedata
from collections.abc import Callable
from itertools import filterfalse, groupby
from typing import Literal

from greffier_domain.support.pacing import give_way, paced
from greffier_domain.support.unicode_ranges import CHANGED_SINCE, IN_UNICODE_14

SPACES = "\t\n\v\f\r\x1c\x1d\x1e\x1f \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)


def _any_of(ranges: str) -> str:
    spans = ("-".join(re.escape(chr(int(end, 16))) for end in span.split("-")) for span in ranges.split())
    return f"[{''.join(spans)}]"


_KNOWN = re.compile(_any_of(IN_UNICODE_14) + "+")
_CHANGED = re.compile(_any_of(CHANGED_SINCE))
_WORD = re.compile(f"[^{SPACES}]+")
_CHARS_AT_ONCE = 256


def composed(text: str) -> str:
    return _where_known(_composed, text)


def bare(text: str) -> str:
    """Without case, accents or variant forms, and with one space between words."""
    return " ".join(_WORD.findall(_where_known(_bare, text)))


def as_typed(text: str) -> str:
    """In lower case, with wide, bold and other variant characters as those of a keyboard."""
    return _where_known(_as_typed, text)


def is_letter(char: str) -> bool:
    return _category(char).startswith("L")


def is_small_letter(char: str) -> bool:
    return _category(char) == "Ll"


def _category(char: str) -> str:
    return unicodedata.category(char) if _KNOWN.fullmatch(char) and not _CHANGED.match(char) else ""


def depends_on_version(text: str) -> bool:
    """Whether the tables of a newer Python would read it otherwise."""
    return _CHANGED.search(text) is not None


def _where_known(change: Callable[[str], str], text: str) -> str:
    return change(text) if text.isascii() else _KNOWN.sub(lambda run: change(run[0]), text)


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", _decomposed("NFD", text) if len(text) > _CHARS_AT_ONCE else text)


def _decomposed(form: Literal["NFD", "NFKD"], text: str) -> str:
    """As Python gives it. But Python sorts a letter's accents in quadratic time, which for thousands takes a second."""
    give_way()
    pieces = (text[start : start + _CHARS_AT_ONCE] for start in range(0, len(text), _CHARS_AT_ONCE))
    apart = "".join(unicodedata.normalize(form, piece) for piece in pieces)
    if unicodedata.is_normalized(form, apart):
        return apart
    runs = groupby(paced(apart), lambda character: unicodedata.combining(character) > 0)
    return "".join("".join(sorted(run, key=unicodedata.combining)) for _, run in runs)


def _bare(text: str) -> str:
    return "".join(filterfalse(unicodedata.combining, _decomposed("NFKD", text).casefold()))


def _as_typed(text: str) -> str:
    # NFKC alone would read a stray "²", which is beside "1" on a French keyboard, as one more digit.
    return "".join(c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c) for c in text).lower()
