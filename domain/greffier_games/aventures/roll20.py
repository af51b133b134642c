"""The community Roll20 sheet, as the VTT Enhancement Suite exports it. Experimental: no real export was at hand."""

import html
import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from greffier_domain.refusals import Refused, malformed
from greffier_domain.system import ForeignSheet
from greffier_domain.text import Text
from greffier_domain.values import LIST_ITEMS, NAME_CHARS, NOTE_CHARS, Json, fold

BAD_ATTRIBUTE = malformed(
    "bad_roll20",
    "l’attribut Roll20 « {name} » est absent, répété ou illisible[ (« {value} »)].",
    "the Roll20 attribute “{name}” is missing, repeated or unreadable[ (“{value}”)].",
)
_EXPERIMENTAL = Text(
    "{name} : l’import depuis Roll20 est expérimental, relisez la fiche.",
    "{name}: importing from Roll20 is experimental, so check the sheet.",
)
_KEPT = Text(
    "{name} : ce qui n’a pas de champ ici est gardé dans les notes ({fields}).",
    "{name}: what has no field here is kept in the notes ({fields}).",
)
_CUT = Text("{name} : les notes sont coupées à {limit} caractères.", "{name}: the notes are cut at {limit} characters.")
_GM_NOTES = Text(
    "{name} : les notes du MJ ne sont pas reprises, car les joueurs pourraient les lire.",
    "{name}: the GM’s notes are left out, since the players could read them.",
)
_RENAMED = Text(
    "{name} : deux lignes portent le même nom, la seconde devient « {what} ».",
    "{name}: two rows have the same name, and the second becomes “{what}”.",
)
_NO_DIE = Text(
    "{name} : le dé de « {what} » n’est pas choisi, complétez ses dégâts.",
    "{name}: the die of “{what}” was not chosen, so complete its damage.",
)
_NO_COST = Text(
    "{name} : le coût de « {what} » n’est pas un nombre, il vaut 1 PSY par défaut.",
    "{name}: the cost of “{what}” is not a number, and is 1 PSY by default.",
)
_NO_MAXIMUM = Text(
    "{name} : le maximum manque, il est fixé à {what}.", "{name}: a maximum is blank, and is set to {what}."
)
_POSTURES = {"offensif": "offensive", "defensif": "defensive", "focus": "focus"}
_POSTURES |= {str(number): posture for number, posture in enumerate(_POSTURES.values(), 1)}
_NUMBER = re.compile(r"([+-]?) ?([0-9]{1,9}) ?%?")
_SIDES = re.compile("[0-9０-９]+")
_COST = re.compile(r"([0-9]{1,9}) ?(?:psy)?")
_UNCHOSEN_DIE = "x"
_ESCAPES = re.compile(r"(?:%u[0-9A-Fa-f]{4})+|(?:%[0-9A-Fa-f]{2})+")
_BREAK, _TAG = re.compile(r"<br ?/?>|</(?:p|div|li|h[1-6]|tr)>"), re.compile(r"</?[a-z][^<>]*>")
_FIELDS_NAMED = 10


class _Attributes:
    """Each is taken at most once, and whatever is left goes to the notes."""

    def __init__(self, listed: list[Any]) -> None:
        self.left: dict[str, str] = {}
        self.doubts: list[tuple[Text, str]] = []
        self.guesses: list[tuple[Text, str]] = []
        for attribute in listed:
            if not isinstance(attribute, dict) or not isinstance(attribute.get("name"), str):
                raise BAD_ATTRIBUTE(name="attribs")
            name = attribute["name"].lower()
            for key, given in ((name, attribute.get("current")), (f"{name}|max", attribute.get("max"))):
                value = "" if given is None else str(given).strip()
                if value and self.left.setdefault(key, value) != value:
                    raise _unreadable(key, value)

    def text(self, name: str) -> str:
        return self.left.pop(name, "")

    def number(self, name: str) -> int | None:
        value = self.text(name)
        found = _NUMBER.fullmatch(value)
        if value and not found:
            raise _unreadable(name, value)
        return int(found[1] + found[2]) if found else None

    def gauge(self, name: str, label: str, least: int) -> tuple[int | None, int]:
        maxima = {self.number(f"{name}|max"), self.number(f"{name}_max")}
        known, current = [maximum for maximum in maxima if maximum is not None], self.number(name)
        if not known and (current or 0) >= least:
            known = [current or 0]
            self.doubts.append((_NO_MAXIMUM, f"{known[0]} {label}"))
        if len(known) != 1:
            raise _unreadable(f"{name}_max", " / ".join(map(str, sorted(known))))
        return current, known[0]

    def cost(self, name: str, of: str) -> int | None:
        """The sheet takes any text for it. What is not a number is left for the notes."""
        if found := _COST.fullmatch(fold(self.left.get(name, "")).removeprefix("+")):
            self.text(name)
            return int(found[1])
        (self.guesses if name in self.left else self.doubts).append((_NO_COST, of))
        return None

    def told_apart(self, items: list[Json]) -> list[Json]:
        """Here an item is known by its name."""
        taken, seen = {fold(item["name"]) for item in items[:LIST_ITEMS]}, set()
        for item in items[:LIST_ITEMS]:
            if fold(name := item["name"]) in seen:
                item["name"] = next(new for number in count(2) if fold(new := f"{name} {number}") not in taken)
                taken.add(fold(item["name"]))
                self.doubts.append((_RENAMED, item["name"]))
            seen.add(fold(name))
        return items

    def rows(self, section: str, title: str) -> Iterator[str]:
        """The prefix of each named row. A list's first row is made of plain attributes, and so has none."""
        named = re.compile(rf"(repeating_{section}_[^_]+_)?{title}")
        yield from sorted((found[1] or "" for name in self.left if (found := named.fullmatch(name))), key=bool)

    def damage(self, how_many: str, die: str, modifier: str, of: str) -> str | int | None:
        dice, bonus = self.number(how_many), self.number(modifier) or 0
        sides = self.text(die).lower().removeprefix("d")
        if sides in ("", _UNCHOSEN_DIE):
            self.guesses += [(_NO_DIE, of)] if dice else []
            return bonus or None
        if dice == 0 or (sides == "0" and dice is None):
            return bonus or None
        if not _SIDES.fullmatch(sides):
            raise _unreadable(die, sides)
        return f"{dice or 1}d{sides}{f'{bonus:+}' if bonus else ''}"


def read_roll20(document: Json) -> ForeignSheet | None:
    character = document["character"] if isinstance(document.get("character"), dict) else document
    if not isinstance(character.get("attribs"), list):
        return None
    theirs, name = _Attributes(character["attribs"]), str(character.get("name") or "")
    sheet: Json = {stat: theirs.number(stat) for stat in ("physique", "social", "mental")}
    sheet["pv"], sheet["pv_max"] = theirs.gauge("sante", "PV", least=1)
    sheet["psy"], sheet["psy_max"] = theirs.gauge("psy", "PSY", least=0)
    if posture := _POSTURES.get(fold(theirs.left.get("posture", ""))):
        sheet["posture"] = posture
        theirs.text("posture")
    sheet |= {field: [_given(item) for item in theirs.told_apart(items)] for field, items in _lists(theirs).items()}

    rest = theirs.left | ({"bio": bio} if (bio := _prose(str(character.get("bio") or ""))) else {})
    notes = "\n".join(f"{key}: {value}" for key, value in rest.items())
    sheet["notes"] = notes[:NOTE_CHARS]
    fields = [key[:NAME_CHARS] for key in rest][:_FIELDS_NAMED] + ["…"] * (len(rest) > _FIELDS_NAMED)

    def told(texts: list[tuple[Text, str]]) -> list[Text]:
        values = {"name": name, "fields": fields, "limit": NOTE_CHARS}
        said = [(text, {**values, "what": what[:NAME_CHARS]}) for text, what in texts]
        return [Text(text.fill("fr", each), text.fill("en", each)) for text, each in said]

    due = {_EXPERIMENTAL: True, _KEPT: rest, _GM_NOTES: character.get("gmnotes")}
    warnings = [(text, "") for text, cause in due.items() if cause] + theirs.doubts[:LIST_ITEMS]
    guesses = ([(_CUT, "")] if notes[NOTE_CHARS:] else []) + theirs.guesses[:LIST_ITEMS]
    return ForeignSheet(name, _given(sheet), told(warnings), told(guesses))


def _lists(theirs: _Attributes) -> dict[str, list[Json]]:
    return {
        "skills": [
            {"name": theirs.text(f"{row}competence_3"), "bonus": theirs.number(f"{row}competence_4")}
            for row in theirs.rows("competences", "competence_3")
        ],
        "gifts": [
            {
                "name": (name := theirs.text(f"{row}dons_3")),
                "cost": theirs.cost(f"{row}dons_4", name),
                "damage": theirs.damage(f"{row}don_dmgdice", f"{row}don_dx", f"{row}don_mod", name),
            }
            for row in theirs.rows("dons", "dons_3")
        ],
        "weapons": [
            {
                "name": (name := theirs.text(f"{row}arme")),
                "damage": theirs.damage(f"{row}dmgdice", f"{row}dx", f"{row}dmgmod", name) or 0,
            }
            for row in theirs.rows("weapons", "arme")
        ],
        "armour": [
            {"name": theirs.text(f"{row}equipement_7"), "points": theirs.number(f"{row}equipement_8") or 0}
            for row in theirs.rows("equipements2", "equipement_7")
        ],
        "equipment": [
            {"name": theirs.text(f"{row}equipement_5"), "detail": theirs.text(f"{row}equipement_6")}
            for row in theirs.rows("equipements1", "equipement_5")
        ],
    }


def _prose(bio: str) -> str:
    """Roll20 keeps a biography as HTML, which it percent-escapes. An escaped text has no space left."""
    markup = bio if " " in bio else _ESCAPES.sub(_unescaped, bio)
    return html.unescape(_TAG.sub("", _BREAK.sub("\n", markup))).strip()


def _unescaped(escapes: re.Match[str]) -> str:
    """JavaScript's `escape` writes Latin-1 or UTF-16, and `encodeURIComponent` writes UTF-8."""
    raw = bytes.fromhex(re.sub("%u?", "", escapes[0]))
    if escapes[0].startswith("%u"):
        return raw.decode("utf-16-be", "replace")
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("latin-1")


def _given(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _unreadable(name: str, value: str) -> Refused:
    return BAD_ATTRIBUTE(name=name[:NAME_CHARS], value=value[:NAME_CHARS])
