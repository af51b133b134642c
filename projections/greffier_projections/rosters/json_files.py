"""JSON as people write it by hand. What the format forbids is refused with its line and its likely cause."""

import json
import re
from typing import Any

import orjson

from greffier_domain import limits
from greffier_domain.refusals import Refused
from greffier_domain.support.json_input import TOO_DEEP
from greffier_domain.support.merge import Json
from greffier_domain.support.pacing import give_way
from greffier_domain.text import Text
from greffier_projections.rosters.problems import A_CAMPAIGN, EMPTY_FILE, KEY_TWICE, NOT_JSON, RICH_TEXT, excerpt

_CAMPAIGN_FILE = re.compile(r'\s*\{\s*"format":\s*"greffier-campaign"')
_KEY_OR_BRACE = re.compile(r'("(?:[^"\\]|\\.)*+")(\s*:)?|[{}]')
_CAUSES = {
    r",\s*[\]}]": Text("retirez la virgule qui suit le dernier élément", "remove the comma that follows the last item"),
    r"//|/\*|#": Text("retirez ce commentaire", "remove this comment"),
    r"[“”„«»‘’']": Text(
        'remplacez ces guillemets par des guillemets droits, comme "ceci"',
        'replace these quotation marks with straight double ones, like "this"',
    ),
    "```": Text("retirez les lignes de ```", "remove the lines of ```"),
    "[\u00a0\u202f]": Text(
        "remplacez les espaces insécables par des espaces ordinaires", "replace the no-break spaces with ordinary ones"
    ),
    "[\r\n\t]": Text(
        'fermez ce texte par un guillemet droit ("), ou écrivez \\n pour aller à la ligne',
        'close this text with a straight double quote ("), or write \\n for a line break',
    ),
    r"[^\W\d]": Text(
        "un nom ou un texte se met entre guillemets droits, et true, false et null en minuscules",
        "a name or a text goes in straight double quotes, and true, false and null in small letters",
    ),
}
_NO_COMMA = Text("il manque une virgule avant cet endroit", "a comma is missing before this place")


class _RepeatedKeyError(Exception):
    pass


def parse_json(text: str) -> Any:
    if _CAMPAIGN_FILE.match(text):
        raise A_CAMPAIGN()
    if text.startswith("{\\rtf"):
        raise RICH_TEXT()
    if not text.strip():
        raise EMPTY_FILE()
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        orjson.loads(text)  # It refuses NaN and lone surrogates, but only `json` can show a key given twice.
        return json.loads(text, object_pairs_hook=_object, parse_float=_number)
    except json.JSONDecodeError as error:
        raise NOT_JSON(row=error.lineno, column=error.colno, cause=_cause(text, error)) from None
    except _RepeatedKeyError:
        raise _repeated_key(text) from None
    except RecursionError:
        raise TOO_DEEP(limit=limits.JSON_DEPTH) from None


def _cause(text: str, error: json.JSONDecodeError) -> Text | str:
    before, rest = text[: error.pos].rstrip(), text[error.pos :]
    if before.endswith(",") and rest.startswith(("]", "}")):
        rest = f",{rest}"
    if rest.startswith(('"', "{", "[")) and re.fullmatch(r'[\w"\]}]', before[-1:]) and "expected ','" in error.msg:
        return _NO_COMMA
    return next((cause for pattern, cause in _CAUSES.items() if re.match(pattern, rest)), error.msg)


def _object(pairs: list[tuple[str, Any]]) -> Json:
    give_way()
    if len(found := dict(pairs)) < len(pairs):
        raise _RepeatedKeyError
    return found


def _repeated_key(text: str) -> Refused:
    """The parser does not say where it was."""
    open_objects: list[dict[str, int]] = []
    for token in _KEY_OR_BRACE.finditer(text):
        give_way()
        if token[0] == "{":
            open_objects.append({})
        elif token[0] == "}":
            open_objects.pop()
        elif token[2] and (first := open_objects[-1].setdefault(json.loads(token[1]), token.start())) != token.start():
            row, other = (text.count("\n", 0, at) + 1 for at in (token.start(), first))
            return KEY_TWICE(row=row, name=excerpt(json.loads(token[1])), other=other)
    raise AssertionError("no key is repeated")


def _number(text: str) -> int | float:
    return int(number) if (number := float(text)).is_integer() else number
