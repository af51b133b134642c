"""Rang d'un Module Jetable, and its single use."""

from greffier_domain.events import SharedEvent, SheetEvent
from greffier_domain.rules import Events
from greffier_domain.state import Sheet as AnySheet
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Overt
from greffier_games.omnivers import offers
from greffier_games.omnivers.options import Options
from greffier_games.omnivers.quintessence import Quintessence, next_position
from greffier_games.omnivers.sheet import Disposable, Sheet, Substrate

SUBSTRATE_OF: dict[Disposable, Substrate] = {"style": "harmonie", "heroisme": "controle", "assurance": "conviction"}


def rank(table: Table, character: str, action: Substrate, disposable: Disposable) -> int:
    has_substrate = isinstance(table.character(character).sheet, Sheet)
    dominant = table.sheet(character, Sheet).dominant if has_substrate else None
    module, options = SUBSTRATE_OF[disposable], table.options(Options)
    if options.rank_rule == "as_written":
        matches = (action == module) + (dominant == module)
    else:
        matches = {3: 0, 2: 1, 1: 2}[len({dominant, action, module})]
    return options.lowest_rank + options.rank_per_match * matches


class ModuleUsed(SheetEvent[AnySheet]):
    text = Text(
        "{character} use du Module Jetable {disposable:word}[ (rang {rank})]",
        "{character} uses the disposable Module {disposable:word}[ (rank {rank})]",
    )

    disposable: Overt[Disposable]
    substrate: Overt[Substrate]
    rank: int


class OmniversMoved(SharedEvent[Quintessence]):
    text = Text(
        "[{change:?}le jeton {change:avance d’une case|revient à la dernière case}]",
        "[{change:?}the token {change:moves up one square|goes back to the last square}]",
    )

    character: CharacterId
    change: Overt[int]

    def apply(self, shared: Quintessence) -> Quintessence:
        return shared.but(track=shared.track + self.change)


def use(table: Table, character: str, action: Substrate, disposable: Disposable) -> Events:
    yield from offers.take_up(table, character)
    yield ModuleUsed(
        character=character, disposable=disposable, substrate=action, rank=rank(table, character, action, disposable)
    )
    yield OmniversMoved(character=character, change=next_position(table) - table.shared(Quintessence).track)
