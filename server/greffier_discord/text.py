"""Texts in French and English, and the escaping that keeps users' text from being read as Discord markup."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, Self

Language = Literal["fr", "en"]
Json = dict[str, Any]

_ZERO_WIDTH_SPACE = "\u200b"
# Line breaks could start a forged line, and bidi controls reorder what follows.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")
_ERASED = re.compile(r"\[…[0-9]+(?:\.[0-9]+)?\]")
_SYNTAX = re.compile(r"[\\`*_~|<>\[\]#]")
# What Discord acts on with no markup: "@everyone", "scheme://", an invite's "host.tld/", and a list at a line's start.
_TRIGGERS = re.compile(r"(?<=@)|(?<=:)(?=//)|(?<=\w\.)(?=[^\W\d]+/)|^(?=[-+] |\d+[.)] )")


@dataclass(frozen=True, slots=True)
class Text:
    fr: str
    en: str

    @classmethod
    def of(cls, given: Json) -> Self:
        return cls(given["fr"], given["en"])

    def __getitem__(self, language: Language) -> str:
        return self.fr if language == "fr" else self.en

    def __call__(self, language: Language, /, **values: object) -> str:
        return self[language].format(**values)


def plain(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def legible(text: str) -> str:
    """On one line, and without the number that an erasure's placeholder has in the state."""
    return _ERASED.sub("[…]", plain(text))


def inert(text: str) -> str:
    """Markdown that shows the text as it is, on one line, and neither mentions nor links."""
    return _SYNTAX.sub(r"\\\g<0>", _TRIGGERS.sub(_ZERO_WIDTH_SPACE, legible(text)))


def size(text: str) -> int:
    """Discord does not say how it counts an emoji, so this is the larger of the two usual counts."""
    return len(text.encode("utf-16-le")) // 2


def clipped(text: str, most: int) -> str:
    if size(text) <= most:
        return text
    return text.encode("utf-16-le")[: 2 * (most - 1)].decode("utf-16-le", "ignore") + "…"


def pieces(text: str, most: int) -> Iterator[str]:
    """Stretches of the text that each fit once they are inert, cut between words where there are any."""
    while text:
        end = min(len(text), most)
        while (needed := size(inert(text[:end]))) > most:
            end = end * most // needed
        if end < len(text):
            end = text.rfind(" ", end // 2, end) + 1 or end
        yield text[:end].strip()
        text = text[end:]


def paged(lines: Iterable[str], most: int) -> list[str]:
    """Whole lines together, in as few texts of that size as will hold them."""
    pages: list[str] = []
    for line in (clipped(line, most) for line in lines):
        if pages and size(pages[-1]) + size(line) < most:
            pages[-1] += f"\n{line}"
        else:
            pages.append(line)
    return pages


def fold(text: str) -> str:
    """For comparing names whatever their case, accents and apostrophes."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return " ".join("".join(letter for letter in letters if not unicodedata.combining(letter)).split())


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
