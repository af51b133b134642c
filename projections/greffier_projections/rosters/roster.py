"""The characters read from a file, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import orjson

from greffier_domain import limits
from greffier_domain.commands.importing import Listed, Revised
from greffier_domain.commands.sheets import read_sheet
from greffier_domain.state import CharacterState
from greffier_domain.support.merge import Json, merge
from greffier_domain.support.names import fold
from greffier_domain.system import System
from greffier_domain.text import Text
from greffier_projections.rosters.columns import Column, Columns, columns_of
from greffier_projections.rosters.destination import Destination
from greffier_projections.rosters.details import RosterDetails, would_reveal
from greffier_projections.rosters.draft import Draft
from greffier_projections.rosters.problems import NEW_AND_PARTIAL, OVER_LIMIT, UPDATED_TWICE, excerpt, filled
from greffier_projections.rosters.questions import Question

_NAMESAKES = Text("Plusieurs personnages s’appellent {name}.", "Several characters are named {name}.")
_STAYS_SECRET = Text(
    "{name} garde son secret : un import ne dévoile personne. "
    "Pour cela, ouvrez « Nom, joueur et secret » sur sa fiche.",
    "{name} stays secret: an import reveals nobody. To do that, open “Name, player and secrecy” on the sheet.",
)
_AS_SECRET = Text(
    "{name} aura le même secret que son homonyme dans la campagne, car le fichier n’en dit rien.",
    "{name} will be as secret as its namesake in the campaign, since the file does not say.",
)
TOO_MANY = Text("personnages", "characters")
TOO_LONG = Text("octets de fiches", "bytes of sheets")


def checked(game: System, data: Json) -> Listed:
    """From a name and a sheet's fields, side by side. The sheet comes out whole, with its defaults."""
    fields = dict(data)
    named = Listed.parse({"sheet": {}, **({"name": fields.pop("name")} if "name" in fields else {})})
    return named.but(sheet=read_sheet(game.sheet, fields, "").dump())


@dataclass(frozen=True)
class Unchanged:
    character: str


Item = Listed | Revised | Unchanged


@dataclass
class Roster:
    """It is filled as the file is read. With no `destination`, nobody is in play and there are no members."""

    game: System
    destination: Destination | None = None
    may_update: bool = False
    with_owners: bool = True
    chosen: Sequence[str] = ()
    """The answers to the questions that the file raised before."""
    characters: list[Listed] = field(default_factory=list)
    updates: list[Revised] = field(default_factory=list)
    matched: set[str] = field(default_factory=set)
    """The characters in play that the file names, whether it changes them or not."""
    warnings: list[Text] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    """While there are any, the rest is only what could be read without their answers."""
    _bytes: int = 0

    @cached_property
    def columns(self) -> Columns:
        return columns_of(self.game, self.destination.shared if self.destination else None)

    def details(self, fields: Json) -> RosterDetails:
        details = RosterDetails.parse(fields)
        return self.destination.allowed(details) if self.destination else details

    def item(self, data: Json, details: RosterDetails) -> Item:
        """The creation or update that one character of the file asks for. A refusal names the field at fault."""
        fields, destination = dict(data), self.destination
        name: Any = fields.pop("name", None)
        written = fields.pop("owner", None)
        if destination is None:
            return self._new(name, fields).but(**details.given())
        owner = destination.member(str(written)) if written and self.with_owners else None
        if self.may_update and isinstance(name, str):
            if found := destination.character(name):
                if found[0] in self.matched:
                    raise UPDATED_TWICE(name=excerpt(name)).at("name")
                if would_reveal(details, found[1]):
                    self.warnings.append(filled(_STAYS_SECRET, name=name))
                fields = self._as_a_patch(name, fields, found[1], destination)
                return destination.revised(*found, fields, owner, details) or Unchanged(found[0])
            self._require_whole(name, fields)
        draft = self.columns.outline and Draft(self.columns.outline, fields)
        listed = self._new(name, draft.sheet if draft else fields)
        destination.require_may_give(owner or None)
        fitted = destination.fitted(self.game.sheet.load(listed.sheet))
        if draft:
            listed = listed.but(sheet=fitted.dump())
            self.warnings += draft.warnings(listed.name, listed.sheet)
        if inherited := destination.secrecy_of_namesakes(listed.name, details):
            self.warnings.append(filled(_AS_SECRET, name=listed.name))
        return listed.but(owner=owner or None, **details.given() | inherited)

    def add(self, item: Item) -> None:
        # Defaults and a workbook's shared strings make the entry larger than the file.
        self._bytes += 0 if isinstance(item, Unchanged) else len(orjson.dumps(item.dump()))
        if self._bytes > limits.ROSTER_BYTES:
            raise OVER_LIMIT(limit=limits.ROSTER_BYTES, what=TOO_LONG)
        if len(self.characters) + len(self.matched) == limits.ROSTER_ROWS:
            raise OVER_LIMIT(limit=limits.ROSTER_ROWS, what=TOO_MANY)
        if not isinstance(item, Listed):
            self.matched.add(item.character)
            self.updates += [item] if isinstance(item, Revised) else []
            return
        if sum(fold(other.name) == fold(item.name) for other in self.characters) == 1:
            self.warnings.append(filled(_NAMESAKES, name=item.name))
        self.characters.append(item)

    def _as_a_patch(self, name: str, fields: Json, state: CharacterState, destination: Destination) -> Json:
        if not self.columns.outline:
            return fields
        draft = Draft(self.columns.outline, fields, before := destination.sheet_of(state))
        after = read_sheet(self.game.sheet, merge(before, draft.sheet, fold), "")
        stored = destination.fitted(after, self.game.sheet.load(before)).dump()
        self.warnings += draft.warnings(name, stored)
        return {} if stored == before else draft.sheet

    def _new(self, name: Any, fields: Json) -> Listed:
        return checked(self.game, fields if name is None else {**fields, "name": name})

    def _require_whole(self, name: str, fields: Json) -> None:
        """The likeliest cause is a misspelt name, which a missing field would not tell."""
        columns = columns_of(self.game)
        if missing := [each for each in columns.required if each not in ("name", *fields)]:
            raise NEW_AND_PARTIAL(name=excerpt(name), wanted=columns.title(Column(missing[0]))).at("name")
