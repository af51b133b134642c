"""What a sheet holds. Each type of stat has a map of its own."""

from typing import Annotated, Any

from greffier_domain.notation import Change
from greffier_domain.values import (
    LIST_ITEMS,
    Between,
    Count,
    Flag,
    Name,
    Prose,
    Signed,
    Value,
    fold,
    on_input,
    require_distinct,
)
from greffier_games.custom.rules.definition import ByName, Stat

Numbers = Annotated[dict[Name, Signed], Between(0, LIST_ITEMS), on_input(require_distinct)]

MAPS = {None: "stats", "flag": "flags", "choice": "choices", "dice": "dice", "text": "texts"}
"""By the type of a stat."""


class Values(Value):
    stats: Numbers = {}
    flags: ByName[Flag] | None = None
    choices: ByName[Name] | None = None
    dice: ByName[Change] | None = None
    texts: ByName[Prose] | None = None

    def held(self, stat: Stat) -> Any:
        values = getattr(self, MAPS[stat.type])
        return values.get(stat.name) if values else None


class Item(Values):
    quantity: Count | None = None


class SheetValues(Values):
    kind: Name | None = None
    gauges: Numbers = {}
    maxima: Numbers = {}
    lists: ByName[ByName[Item]] | None = None

    def items(self, listing: str) -> dict[str, Item]:
        return self.lists.get(listing, {}) if self.lists else {}

    def item_names(self, listing: str) -> list[str]:
        """As in a dictionary. A map that was loaded may be in another order than one that was played."""
        return sorted(self.items(listing), key=lambda name: (fold(name), name))
