"""A cursor over typed text. It reads a plain form, in lower case, and points at the text as it was typed."""

import re
from functools import cache, lru_cache
from string import ascii_lowercase, digits

from greffier_domain.notation.syntax import Place
from greffier_domain.support import unicode

_OUTLINED = dict(enumerate(ascii_lowercase + digits, 0x1CCD6))
"""Newer than Unicode 14, but a journal that was played on Python 3.14 may hold them."""
_SIGNS = dict.fromkeys("−–—‐‑", "-") | dict.fromkeys("×✕⋅", "*") | {"÷": "/", "≤": "<=", "≥": ">=", "≠": "!="}
_PLAIN = _OUTLINED | str.maketrans(_SIGNS | dict.fromkeys(unicode.SPACES, " "))


@lru_cache(maxsize=1024)
def _plain(character: str) -> str:
    return unicode.as_typed(character).translate(_PLAIN)


_compiled = cache(re.compile)


class Scanner:
    def __init__(self, typed: str) -> None:
        self.typed = unicode.composed(typed)
        pieces = list(map(_plain, self.typed))
        self._plain = "".join(pieces)
        self._origins = [index for index, piece in enumerate(pieces) for _ in piece] + [len(self.typed)]
        self.at = 0

    @property
    def rest(self) -> str:
        return self._plain[self.at :]

    def sees(self, pattern: str) -> re.Match[str] | None:
        """After any spaces."""
        return _compiled(pattern).match(self._plain, self.next)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := self.sees(pattern):
            self.at = found.end()
        return found

    @property
    def next(self) -> int:
        return len(self._plain) - len(self.rest.lstrip(" "))

    def since(self, start: int) -> Place:
        return self.between(start, self.at)

    def onwards(self) -> Place:
        return self.between(self.next, len(self._plain))

    def between(self, start: int, end: int) -> Place:
        return Place(self.typed, self._origins[start], self._origins[end])
