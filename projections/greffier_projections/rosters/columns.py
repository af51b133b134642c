"""The columns that a game's roster may have, and the headers that name them."""

import re
from dataclasses import dataclass
from functools import cache

from greffier_domain import limits
from greffier_domain.commands.core import with_core
from greffier_domain.state import Shared
from greffier_domain.support.names import fold, nearest
from greffier_domain.system import System
from greffier_domain.text import Language, Text
from greffier_projections.rosters import details
from greffier_projections.rosters.forms import Form, key_for, label, plain, sheet_forms, spellings, stem
from greffier_projections.rosters.outline import Outline
from greffier_projections.rosters.synonyms import synonyms_of, words_like


@dataclass(frozen=True, slots=True)
class Column:
    field: str
    key: str | None = None
    """Set when the column holds one key of a map."""

    @property
    def path(self) -> str:
        """A header that names it in any language."""
        return f"{self.field}.{self.key}" if self.key else self.field


NAME, OWNER = Column("name"), Column("owner")
_CURRENT = re.compile("^(?:current|cur)|(?:actuel(?:le)?s?|restante?s?|courante?s?|current|left)$")
_MAXIMUM = re.compile("^max|(?:max|maxi|maxima(?:l|le|les|ux)|totale?s?|totaux)$")


class Columns:
    def __init__(self, game: System, outline: Outline | None = None) -> None:
        self.game, self.outline = game, outline
        self.words = {**with_core(game).words(game.key), **details.TITLES}
        schema = self.game.sheet.model_json_schema()
        forms = sheet_forms(schema)
        notes = forms.pop("notes")
        self.synonyms = synonyms_of(game) | details.ALSO_WRITTEN
        self.maxima = outline.maxima if outline else game.sheet.start_full
        if outline:
            forms = outline.forms
            self.words |= outline.words
            self.synonyms |= {field: words_like(name.en) for field, name in outline.words.items()}
            self.synonyms |= outline.also_written
        self.forms = {"name": Form("text"), "owner": Form("text"), **forms, "notes": notes, **details.FORMS}
        self.required: list[str] = ["name", *schema.get("required", ())]
        # A map that most sheets lack takes one cell, and leaves its keys' names to the usual maps.
        self.rare = {field for field, described in schema["properties"].items() if described.get("default", 0) is None}
        keys = {field: () if field in self.rare else self._usual_keys(field) for field in self.forms}
        self.all = [Column(field, key) for field in self.forms for key in (*keys[field], None)]
        meanings: dict[str, set[Column]] = {spelling: {NAME} for spelling in spellings("character", self.words)}
        for column in (each for each in self.all if each.field not in details.FORMS):
            for spelling in spellings(column.key or column.field, self.words):
                meanings.setdefault(spelling, set()).add(column)
        self._by_spelling = {spelling: found.pop() for spelling, found in meanings.items() if len(found) == 1}
        self._by_spelling |= {plain(field): Column(field) for field in self.forms}
        for field in details.FORMS:  # The game's own words come first.
            bare = field.removeprefix(details.PREFIX)
            for spelling in (spellings(field, self.words) | spellings(bare, self.words)) - meanings.keys():
                self._by_spelling.setdefault(spelling, Column(field))
        self._by_stem = {stem(spelling): column for spelling, column in self._by_spelling.items()}
        for field in self.forms:
            self._by_stem = {stem(plain(word)): Column(field) for word in self.synonyms.get(field, ())} | self._by_stem

    def named(self, header: str) -> Column | None:
        """A field, a usual key of a map, or any key after its map: "Vertus: Honneur"."""
        if header in self.forms:
            return Column(header)
        if len(header) > limits.NAME_CHARS:
            return None
        if column := self._by_spelling.get(plain(header)):
            return column
        field, *rest = (part.strip() for part in re.split("[:.]", header, maxsplit=1))
        whole = self._by_spelling.get(plain(field))
        if not (whole and any(rest) and self.form(whole).kind == "map"):
            return None
        return Column(whole.field, key_for(rest[0], self._usual_keys(whole.field), self.words) or rest[0])

    def meant(self, header: str) -> Column | None:
        """For a header that `named` does not know: "Arme", "Points de vie", "HP max", "PV actuels"."""
        spelling, gauges = plain(header[: limits.NAME_CHARS]), self.maxima
        if column := self._by_stem.get(stem(spelling)):
            return column
        for pattern in (_CURRENT, _MAXIMUM):
            if (gauge := self._by_stem.get(stem(pattern.sub("", spelling)))) and gauge.field in gauges:
                return gauge if pattern is _CURRENT else Column(gauges[gauge.field])
        return None

    def says_current(self, header: str) -> bool:
        return bool(_CURRENT.search(plain(header)))

    def nearest(self, header: str) -> Column | None:
        close = nearest(plain(header), self._by_spelling)
        return self._by_spelling[close] if close else None

    def form(self, column: Column) -> Form:
        return self.forms[column.field].item if column.key else self.forms[column.field]

    def title(self, column: Column) -> Text:
        return Text(self._header(column, "fr"), self._header(column, "en"))

    def _header(self, column: Column, language: Language) -> str:
        header = label(column.key or column.field, self.words, language)
        if self.named(header) != column:
            return column.path
        return header[:1].upper() + header[1:]

    def _usual_keys(self, field: str) -> tuple[str, ...]:
        """A map whose keys are free borrows those of the ready characters."""
        form = self.forms[field]
        if form.kind != "map":
            return ()
        used = {fold(key): key for pregen in self.game.pregens for key in pregen.sheet.get(field, ())}
        return form.choices or tuple(used.values())


def columns_of(game: System, shared: Shared | None = None) -> Columns:
    """`shared` is the game's state in one campaign, on which its sheet may depend."""
    if game.library and shared and (fields := game.library.sheet_fields(shared, None)) is not None:
        return Columns(game, Outline(game.library, shared, fields))
    return _usual_columns(game)


@cache
def _usual_columns(game: System) -> Columns:
    return Columns(game)
