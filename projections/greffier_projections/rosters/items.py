"""Splitting a cell into the items of a list, and an item into its name and its details.

Text in double quotes is never split.
"""

import re
from itertools import pairwise

from greffier_domain import limits, notation
from greffier_domain.refusals import Refused
from greffier_domain.support.names import fold
from greffier_projections.rosters.forms import Form

_NOTHING = frozenset(("aucun", "aucune", "aucuns", "aucunes", "neant", "rien", "sans", "none", "nothing", "n/a"))
_DASHES = re.compile(r"[-–—−_/∅ ]+")
_BULLET = re.compile(r"""^(?:[-–—*•·]\s*|[0-9]{1,2}[.)]\s+)(?=[^\W\d]|")|^[-–—*•·]\s+(?=[0-9]+ ?[^\W\d])""")
_DASH_AFTER_A_NAME = re.compile(r"\s[-–—→]$")
_STRONG = "[;\n]"
_DECIMAL = re.compile(r"(?<![\w,])[0-9]+,[0-9]+(?![0-9,])")
_BAR = re.compile(r"\s[|•·]\s")
_SLASH = re.compile(r"""\s/\s+(?=[^\W\d]|")""")
_AFTER_A_VALUE = re.compile(r"""(?<=[0-9%)])(?: ?[/+&] ?| (?:et|and) )(?![dD][0-9%]|m(?:in|ax)\()(?=[^\W\d]|")""")
_ENDINGS = {
    "number": re.compile(r"(?:^|\s|(?=\+))((?:[+−–-] ?)?(?:[0-9]*[dD])?[0-9]+\s?%?)$"),
    # No sign: the +1 of "Épée +1" is not its damage.
    "amount": re.compile(r"(?:^|\s)([0-9]+(?: ?[+-] ?[0-9]+)?)$"),
}
_SPECIAL = re.compile(r'[;,:=()"\n/|•·0-9]|%$|(?<!\S)[dD]$|^$|^[-–—−*]|[-–—→]$')


def is_dash(text: str) -> bool:
    return bool(_DASHES.fullmatch(text))


def is_nothing(text: str) -> bool:
    return is_dash(text) or fold(text).strip(" .()") in _NOTHING


def items_in(text: str, item: Form) -> list[str]:
    """Commas separate items too, unless something stronger does. So does a slash, or an "et" after a number."""
    if re.search(_STRONG, masked(text)):
        found = split(text, _STRONG)
    else:
        found = split(text, ",", decimals=item.kind != "number")
    found = [part for each in found for part in split(each, _BAR.pattern)]
    is_alone = len(found) == 1
    return [_BULLET.sub("", part) for each in found for part in _weakly_split(each, item, is_alone=is_alone)]


def _weakly_split(text: str, item: Form, *, is_alone: bool) -> list[str]:
    """In "Lire / écrire" and "Soin 1/jour", what follows the sign does not begin like an item."""
    hidden, value = masked(text), item.fields.get(item.main or "", item)
    last_digit = max(map(text.rfind, "0123456789"))
    slashes = _SLASH.finditer(hidden) if is_alone else ()
    cuts = [found for found in slashes if text[0].islower() or not text[found.end()].islower()]
    if value.kind in _ENDINGS:
        joints = _AFTER_A_VALUE.finditer(hidden)
        cuts += [found for found in joints if not text[found.end()].islower() or last_digit > found.end()]
    edges = [(0, 0), *sorted({found.span() for found in cuts}), (len(text), 0)]
    return [part for (_, start), (end, _) in pairwise(edges) if (part := text[start:end].strip())]


def head(text: str, main: Form | None) -> tuple[str, list[str]]:
    """A name, still in its quotes, and its details: from "Sabre (8)", "Sabre: 8", "Sabre - 8" or "Sabre 8"."""
    name, details = _head(text, main)
    return _DASH_AFTER_A_NAME.sub("", name.strip()).strip() if details else name, details


def _head(text: str, main: Form | None) -> tuple[str, list[str]]:
    hidden = masked(text)
    if main and main.kind == "amount" and (start := _start_of_dice(text, hidden)) is not None:
        return text[:start], [re.sub(r"\s?([+-])\s?", r"\1", text[start:])]
    if parts := cut(text, "[:=]"):
        return parts[0], split(parts[1], ",", decimals=True)
    if hidden.endswith(")") and hidden.count("(") == 1:
        start = hidden.index("(")
        return text[:start], split(text[start + 1 : -1], "[,;]", decimals=True)
    if "(" in hidden or ")" in hidden:
        return "", []
    if main and main.kind in _ENDINGS and (amount := _ENDINGS[main.kind].search(hidden)):
        # The dash of "Pistage - 10" may be a minus, or only lead to the number.
        return ("", []) if re.match("[–-] ", amount[1]) else (text[: amount.start()], [amount[1]])
    return text, []


def _start_of_dice(text: str, hidden: str) -> int | None:
    """In "Hache lourde 2d6! + 1", where a name is followed by dice and by nothing else."""
    for word in re.finditer(r"(?<!\S)(?:[0-9dD@]|m(?:in|ax)\(|\(_*\)(?!$))|([:=(])", hidden):
        if word[1]:
            break
        if len(text) - word.start() <= limits.NOTATION_CHARS and is_dice(text[word.start() :]):
            return word.start()
    return None


def is_dice(text: str) -> bool:
    try:
        found = notation.read(text)
    except Refused:
        return False
    return found.is_bare and found.comparison is None and bool(found.has_dice or found.references)


def masked(text: str) -> str:
    """Of the same length, with the inside of quotes and brackets blanked out."""
    hidden, depth = [], 0
    for character in re.sub(r'"[^"]*"', lambda found: f'"{"_" * (len(found[0]) - 2)}"', text):
        depth -= character == ")" and depth > 0
        hidden.append("_" if depth else character)
        depth += character == "("
    return "".join(hidden)


def split(text: str, separator: str, *, decimals: bool = False) -> list[str]:
    """With `decimals`, the comma of "1,5" separates nothing."""
    hidden = _DECIMAL.sub(lambda found: "_" * len(found[0]), masked(text)) if decimals else masked(text)
    edges = [(0, 0), *(found.span() for found in re.finditer(separator, hidden)), (len(text), 0)]
    return [part for (_, start), (end, _) in pairwise(edges) if (part := text[start:end].strip())]


def cut(text: str, separator: str) -> tuple[str, str] | None:
    found = re.search(separator, masked(text))
    return (text[: found.start()].strip(), text[found.end() :].strip()) if found else None


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _SPECIAL.search(text) or is_nothing(text) else text


def unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else text
