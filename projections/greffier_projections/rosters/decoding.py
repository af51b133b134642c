"""From a user's file to its text, for rosters and definitions alike."""

import codecs
import re
from contextlib import suppress
from itertools import islice
from typing import Literal

import chardet

from greffier_domain.text import Text, same
from greffier_projections.rosters.problems import OTHER_FORMAT, WRONG_ENCODING, excerpt
from greffier_projections.rosters.questions import Answer, Question

Encoding = Literal["utf-8", "windows-1252", "mac-roman", "cp850"]

# Mac Roman and DOS are never guessed: with them as candidates, a short Windows file is sometimes taken for one.
_GUESSED = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_OFFERED = {"windows-1252": "Windows", "mac-roman": "Mac", "cp850": "DOS"}
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_DOS_END_OF_FILE = b"\x1a"

# As in "Zoé", "Léa", "Émile", "ANDRÉ", "cœur", "d’Arc" and "60 %", then as in "ZoŽ", "Zo‚" and "ZoÃ©".
_FRENCH = re.compile(
    r"[a-z][àâ-öù-ü]|[A-Z][à-ü][a-z]|\b[A-Z][àéù]\b|\bà\b|"
    r"\b[ÈÉ][a-z]|[A-Z]É|œu|Œ[dui]|\b[dlDL]’|[»°]|€(?!\w)|[0-9]\xa0"
)
_GARBLED = re.compile("[ŽŠ‚ƒˆÕÃ]")

_ACCENTED_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]{0,20}")
_WORDS_READ, _WORDS_SHOWN = 100, 6
_WHICH = Text(
    "Ce fichier ne dit pas son encodage. Où les accents sont-ils justes ?",
    "This file does not state its encoding. Which of these has the right accents?",
)


def decode(raw: bytes, stated: Encoding | None = None) -> str | Question:
    """Unicode is never in doubt, so `stated` only names the encoding of a file that is not."""
    raw = raw.rstrip(_DOS_END_OF_FILE)
    found = chardet.detect(raw, max_bytes=len(raw) + 1, include_encodings=_GUESSED, compat_names=False)["encoding"]
    if found is None or (found == "cp1252" and raw.startswith(_BYTE_ORDER_MARKS)):
        raise OTHER_FORMAT()
    is_unicode = found != "cp1252"
    try:
        text = raw.decode(found if is_unicode else stated or found).removeprefix("\ufeff")
    except UnicodeDecodeError:
        if is_unicode:
            raise OTHER_FORMAT() from None
        if stated:
            raise WRONG_ENCODING(encoding=stated) from None
        return _which_encoding(raw)
    if "\0" in text:
        raise OTHER_FORMAT()
    return text if is_unicode or stated or _needs_no_second_look(text) else _which_encoding(raw)


def _needs_no_second_look(text: str) -> bool:
    """Nearly any bytes can be read as Windows-1252, so that reading is stored unseen only if it looks like French."""
    return text.isascii() or bool(_FRENCH.search(text) and not _GARBLED.search(text))


def _which_encoding(raw: bytes) -> Question:
    words = dict.fromkeys(word[0] for word in islice(_ACCENTED_WORD.finditer(raw), _WORDS_READ))
    sample, choices = b", ".join(islice(words, _WORDS_SHOWN)), []
    for encoding, title in _OFFERED.items():
        with suppress(UnicodeDecodeError):
            raw.decode(encoding)
            shown = ", ".join(map(excerpt, sample.decode(encoding).split(", ")))
            choices.append(Answer(same(f"{shown} ({title})"), "encoding", encoding))
    return Question(_WHICH, choices)
