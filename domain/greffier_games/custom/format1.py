"""How stored entries were decided under earlier versions of the core. No new command comes here."""

from collections.abc import Mapping

from greffier_domain.events import SheetEvent
from greffier_domain.notation import key_of
from greffier_domain.rules import Events
from greffier_domain.table import Table
from greffier_domain.values import clamp
from greffier_games.custom.authoring.defining import DefineGame, GameDefined, fitting, sheets_at
from greffier_games.custom.play.testing import RollTest
from greffier_games.custom.rules.definition import Game, Gauge, Stat
from greffier_games.custom.rules.rulebook import rulebook_of
from greffier_games.custom.sheets.fitting import Fitting, levels_of
from greffier_games.custom.sheets.sheet import Sheet


class HiddenOpponentHidTheWholeTest(RollTest):
    before_core = 4

    def tells_amounts(self) -> bool:
        return False


class GaugesWereLeftUntold(RollTest):
    before_core = 6

    def told(self, values: list[int]) -> None:
        return None


class SheetFitted(SheetEvent[Sheet]):
    stats: dict[str, int]
    """Those that are new, or worked out anew."""
    gauges: dict[str, tuple[int, int, int]]
    """For each, its bounds and its level if it is new."""
    renamed: dict[str, str]
    kept: tuple[str, ...]
    vital: dict[str, bool] | None = None

    def apply(self, sheet: Sheet) -> Sheet:
        stats = {name: sheet.stats[self.renamed.get(name, name)] for name in self.kept} | self.stats
        gauges = {
            name: clamp(sheet.gauges.get(self.renamed.get(name, name), start), low, high)
            for name, (low, high, start) in self.gauges.items()
        }
        maxima = {name: high for name, (_, high, _) in self.gauges.items()}
        return sheet.but(stats=dict(sorted(stats.items())), gauges=gauges, maxima=maxima, vital=self.vital)


class NothingFollowedARenameOrAMaximum(DefineGame):
    before_core = 8

    def redefine(self, table: Table, former: Game | None, game: Game) -> Events:
        yield GameDefined.after(former, game)
        if former is None or {*former.stats, *former.gauges} != {*self.game.stats, *self.game.gauges}:
            for character, sheet in sheets_at(table):
                with fitting(table, character):
                    event = self._fitted(character, sheet)
                yield event

    def _fitted(self, character: str, sheet: Sheet) -> SheetFitted:
        game, rules = self.game, Fitting(rulebook_of(self.game))
        held, gauges = _names_in(sheet.stats, game.stats), _names_in(sheet.gauges, game.gauges)
        kept = {stat.name: held[stat.name] for stat in game.stats if stat.formula is None and stat.name in held}
        fitted = rules.fitted(sheet.but(stats={name: sheet.stats[was] for name, was in kept.items()}))
        return SheetFitted(
            character=character,
            stats={name: value for name, value in fitted.stats.items() if name not in kept},
            gauges={gauge.name: levels_of(gauge, rules.value_on(fitted)) for gauge in game.gauges},
            renamed={name: was for name, was in (kept | gauges).items() if name != was},
            kept=tuple(sorted(kept)),
            vital=fitted.vital,
        )


def _names_in(held: Mapping[str, int], wanted: tuple[Stat, ...] | tuple[Gauge, ...]) -> dict[str, str]:
    by_key, found = {key_of(name): name for name in sorted(held)}, {}
    for each in wanted:
        if each.was is None and each.name in held:
            found[each.name] = each.name
        elif name := by_key.get(key_of(each.was or each.name)) or by_key.get(key_of(each.name)):
            found[each.name] = name
    return found
