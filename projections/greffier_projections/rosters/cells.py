"""A field's value as the text of one cell, and back.

a list      Pistage; Fronde
a map       Corps: 2; Savoir: -1
records     Sabre (8); Poussée (1d6+3, Coût en PF: 3)
"""

import re
from dataclasses import dataclass
from typing import Any

import orjson

from greffier_domain.refusals import Refused
from greffier_domain.support.json_input import read_json, require_storable
from greffier_domain.support.merge import Json
from greffier_domain.support.names import DUPLICATE_NAME, fold, require_distinct
from greffier_domain.support.pacing import give_way
from greffier_domain.support.validation import UNKNOWN_CHOICE
from greffier_domain.text import Language, Text, Words
from greffier_projections.rosters.forms import Form, Synonyms, key_for, label
from greffier_projections.rosters.items import (
    cut,
    head,
    is_dash,
    is_dice,
    is_nothing,
    items_in,
    masked,
    quoted,
    unquoted,
)
from greffier_projections.rosters.problems import (
    BAD_ITEM,
    NOT_A_LEVEL,
    NOT_A_NUMBER,
    NOT_YES_OR_NO,
    VALUE_IN_NAME,
    excerpt,
)

# "1,000" and "1.000" are left out: each is one or a thousand, depending on the country.
_NUMBER = re.compile(r"([+-]?) ?([0-9]{1,15}|[0-9]{1,3}(?: [0-9]{3}){1,4})(?:[.,]00?)? ?%?")
_SIGNS = str.maketrans("０１２３４５６７８９−–—‑\u00a0\u202f\u2009", "0123456789----   ")
_OUT_OF = re.compile(r"(.{1,20}?) ?(?:/| sur | of ) ?(.{1,20})")
_VALUE, _WORD = r"(?P<value>[+−-]?[0-9][0-9dD+-]{0,20})", r"(?P<word>[^\W\d]{2,20})\.?"
_LABELLED = (re.compile(f"{_VALUE} ?{_WORD}"), re.compile(f"{_WORD} {_VALUE}"))
_LABELLED_ENDINGS = [re.compile(f" (?:[-–—] )?({each.pattern})$") for each in _LABELLED]
_QUANTITY, _TIMES = "quantity", re.compile(r" [xX×] ?([0-9]{1,9})$")
_DICE_IN_NAME = re.compile(r"(?<!\S)[0-9]*[dD][0-9]+(?![^\W\d])")
_NUMBER_IN_NAME = re.compile(r"(?<!\w)[+−-][0-9]|^[0-9]+\s|\s[0-9][0-9.,]*\W*$")
_NUMBER_BEFORE_A_NAME = re.compile(r"\s[0-9]+ ?%?\s+(?:[-–—]|[A-ZÀ-ÞŒ])")
_PLAIN_DICE = re.compile(r"[^;,:=()\"\n]*d[^;,:=()\"\n]*")
_FLAGS = {
    **dict.fromkeys(("oui", "o", "yes", "y", "vrai", "true", "x", "1", "✓", "✔", "☑"), True),
    **dict.fromkeys(("non", "n", "no", "faux", "false", "0", "☐"), False),
}
_YES, _NO = Text("oui", "yes"), Text("non", "no")


@dataclass(frozen=True)
class CellReader:
    words: Words
    synonyms: Synonyms

    def read(self, form: Form, text: str) -> Any:
        """None for a cell that says it is blank."""
        if form.kind in ("list", "map") and is_nothing(text):
            return [] if form.kind == "list" else {}
        if form.kind != "text" and is_dash(text):
            return None
        return self._value(form, text)

    def _value(self, form: Form, text: str) -> Any:
        match form.kind:
            case "list" if form.item.kind == "record" and whole_number(text) is not None:
                return whole_number(text)  # A sheet may take a number for a whole list, or refuse it.
            case "list":
                return [self._item(form.item, item) for item in items_in(text, form.item)]
            case "map":
                pairs = [self._pair(form, item) for item in items_in(text, form.item)]
                require_distinct(key for key, _ in pairs)
                return dict(pairs)
            case "json":
                value = read_json(text.encode())
                require_storable(value)
                return value
            case "number" | "amount":
                if (number := whole_number(text)) is not None:
                    return number
                if form.levels:
                    return self._level(form.levels, text)
                if form.kind == "number":
                    raise NOT_A_NUMBER(value=excerpt(text))
            case "choice":
                return self._choice(form.choices, text)
            case "flag":
                if (flag := yes_or_no(text)) is None:
                    raise NOT_YES_OR_NO(value=excerpt(text))
                return flag
        return text

    def _choice(self, choices: tuple[str, ...], text: str) -> str:
        if key := key_for(text, choices, self.words):
            return key
        raise UNKNOWN_CHOICE(value=excerpt(text), choices=[self.words.get(key, key) for key in choices])

    def _level(self, prefix: str, text: str) -> int:
        levels = [key for key in self.words if key.startswith(prefix) and key.removeprefix(prefix).isdecimal()]
        if key := key_for(text, levels, self.words):
            return int(key.removeprefix(prefix))
        raise NOT_A_LEVEL(value=excerpt(text), choices=[self.words[key] for key in levels])

    def _item(self, form: Form, text: str) -> Any:
        give_way()
        if form.kind == "record":
            return self._record(form, text)
        return unquoted(text) if form.kind == "amount" and text[:1] == '"' else self._value(form, unquoted(text))

    def _head(self, text: str, main: Form | None) -> tuple[str, list[str]]:
        name, details = head(text, main)
        if main and main.levels and not details:  # As in "Cheval Héroïque".
            name, _, level = text.rpartition(" ")
            is_level = (key_for(level, self.words, self.words) or "").startswith(main.levels)
            return head(f"{name}: {level}", main) if name and is_level else (text, [])
        return name, details

    def _pair(self, form: Form, text: str) -> tuple[str, Any]:
        key, details = self._head(text, form.item)
        if not key or len(details) != 1:
            raise BAD_ITEM(value=excerpt(text), form=Text("nom : valeur", "name: value"))
        _require_only_a_name(key, text, form.item, has_dice=False)
        key = self._choice(form.choices, unquoted(key)) if form.choices else unquoted(key)
        return key, self._item(form.item, details[0])

    def _record(self, form: Form, text: str) -> Json:
        main = form.fields.get(form.main or "")
        rest, labelled = self._less_labelled_ending(form, text)
        name, details = self._head(rest, main)
        record = {"name": unquoted(name)}
        for detail in (*details, *labelled):
            typed, value = self._labelled(form, detail)
            field = form.main if typed is None else key_for(typed, form.fields, self.words, self.synonyms)
            if field is None or (field in record and typed is None):
                raise self._misshapen(form, text)
            if field in record:
                raise DUPLICATE_NAME(name=typed)
            record[field] = self._item(form.fields[field], value)
        if not record["name"] or form.fields.keys() - form.defaults.keys() - record.keys():
            raise self._misshapen(form, text)
        _require_only_a_name(name, text, main, has_dice=any(each.kind == "amount" for each in form.fields.values()))
        return record

    def _labelled(self, form: Form, detail: str) -> tuple[str | None, str]:
        """A detail's label, if it has one, and its value: "Coût: 2", "2 PSY", "niveau 2", "Worn", "x2"."""
        if is_dice(detail):
            return None, detail
        for found in (pattern.fullmatch(detail) for pattern in _LABELLED):
            if found and self._is_counted(form, found["word"]):
                return found["word"], found["value"]
        if (flag := key_for(detail, form.fields, self.words)) and form.fields[flag].kind == "flag":
            return detail, _YES.en
        if found := _TIMES.fullmatch(f" {detail}") if _QUANTITY in form.fields else None:
            return _QUANTITY, found[1]
        return cut(detail, "[:=]") or (None, detail)

    def _less_labelled_ending(self, form: Form, text: str) -> tuple[str, list[str]]:
        """As in "Soin 2 PSY" or "Torch x5"."""
        if _QUANTITY in form.fields and (times := _TIMES.search(masked(text))):
            return text[: times.start()], [times[0].strip()]
        for found in (pattern.search(masked(text)) for pattern in _LABELLED_ENDINGS):
            if found and self._is_counted(form, found["word"]):
                return text[: found.start()].rstrip(" :=,"), [found[1]]
        return text, []

    def _is_counted(self, form: Form, word: str) -> bool:
        field = key_for(word, form.fields, self.words, self.synonyms)
        return field is not None and form.fields[field].kind in ("number", "amount")

    def _misshapen(self, form: Form, text: str) -> Refused:
        def pattern(language: Language) -> str:
            details = ", ".join(f"{label(name, self.words, language)}: …" for name in form.fields if name != "name")
            return f"{label('name', self.words, language)} ({details})"

        return BAD_ITEM(value=excerpt(text), form=Text(pattern("fr"), pattern("en")))


@dataclass(frozen=True)
class CellWriter:
    words: Words
    language: Language

    def write(self, form: Form, value: Any) -> str | int:
        match form.kind:
            case "list":
                return "; ".join(self._item(form.item, item) for item in value)
            case "map":
                return "; ".join(f"{quoted(key)}: {self._item(form.item, item)}" for key, item in value.items())
            case "json":
                return orjson.dumps(value).decode()
            case "choice":
                return label(value, self.words, self.language)
            case "flag":
                return (_YES if value else _NO)[self.language]
        return value if isinstance(value, int) else str(value)

    def _item(self, form: Form, value: Any) -> str:
        if form.kind == "record":
            return self._record(form, value)
        written = self.write(form, value)
        if isinstance(written, int) or (form.kind == "amount" and _PLAIN_DICE.fullmatch(written)):
            return str(written)
        return quoted(written)

    def _record(self, form: Form, record: Json) -> str:
        main = form.main
        details = [self._item(form.fields[main], record[main])] if main and record.get(main, "") != "" else []
        details += [
            f"{quoted(label(name, self.words, self.language))}: {self._item(form.fields[name], value)}"
            for name, value in record.items()
            if name not in ("name", main) and value != form.defaults.get(name)
        ]
        return quoted(record["name"]) + (f" ({', '.join(details)})" if details else "")


def whole_number(text: str) -> int | None:
    found = _NUMBER.fullmatch(text.translate(_SIGNS))
    return int(found[1] + found[2].replace(" ", "")) if found else None


def yes_or_no(text: str) -> bool | None:
    number = whole_number(text)
    return _FLAGS.get(fold(text) if number is None else str(number))


def out_of(text: str) -> tuple[int, int] | None:
    """A gauge and its maximum, from "7/10"."""
    found = _OUT_OF.fullmatch(text)
    value, maximum = map(whole_number, found.groups()) if found else (None, None)
    return None if value is None or maximum is None else (value, maximum)


def _require_only_a_name(name: str, item: str, main: Form | None, *, has_dice: bool) -> None:
    """A value that was left in a name belongs to another item, or to a detail that was not understood."""
    hidden, kind = masked(name), main.kind if main else ""
    is_bare = not re.search("[(:=]", masked(item))
    doubts = {
        _DICE_IN_NAME: has_dice,
        _NUMBER_IN_NAME: is_bare and kind == "number",
        _NUMBER_BEFORE_A_NAME: is_bare and kind in ("number", "amount") and not _DICE_IN_NAME.search(item),
    }
    if any(applies and pattern.search(hidden) for pattern, applies in doubts.items()):
        raise VALUE_IN_NAME(value=excerpt(item), name=excerpt(name))
