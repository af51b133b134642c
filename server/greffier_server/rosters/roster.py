"""The characters read from a file, whatever its format."""

from dataclasses import dataclass, field

import orjson

from greffier_domain import limits
from greffier_domain.commands.characters import Listed
from greffier_domain.commands.sheets import read_sheet
from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold
from greffier_domain.system import System
from greffier_domain.text import Text
from greffier_server.rosters.problems import OVER_LIMIT, filled

_NAMESAKES = Text("Plusieurs personnages s’appellent {name}.", "Several characters are named {name}.")
TOO_MANY = Text("personnages", "characters")
TOO_LONG = Text("octets de fiches", "bytes of sheets")


def checked(game: System, data: Json) -> Listed:
    """From a name and a sheet's fields, side by side. The sheet comes out whole, with its defaults."""
    fields = dict(data)
    named = Listed.parse({"sheet": {}, **({"name": fields.pop("name")} if "name" in fields else {})})
    return named.but(sheet=read_sheet(game.sheet, fields, "").dump())


@dataclass
class Roster:
    characters: list[Listed] = field(default_factory=list)
    warnings: list[Text] = field(default_factory=list)
    _bytes: int = 0

    def add(self, character: Listed) -> None:
        # Defaults and a workbook's shared strings make the entry larger than the file.
        self._bytes += len(orjson.dumps(character.dump()))
        if self._bytes > limits.ROSTER_BYTES:
            raise OVER_LIMIT(limit=limits.ROSTER_BYTES, what=TOO_LONG)
        if len(self.characters) == limits.ROSTER_ROWS:
            raise OVER_LIMIT(limit=limits.ROSTER_ROWS, what=TOO_MANY)
        if sum(fold(other.name) == fold(character.name) for other in self.characters) == 1:
            self.warnings.append(filled(_NAMESAKES, name=character.name))
        self.characters.append(character)
