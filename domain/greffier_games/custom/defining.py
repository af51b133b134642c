"""Defining the game, or changing its rules from this entry on. Every sheet follows."""

from collections.abc import Collection, Iterator
from typing import Annotated

from greffier_domain.dice import Dice
from greffier_domain.events import SharedEvent, SheetEvent
from greffier_domain.refusals import Refusal, Refused
from greffier_domain.rules import Command, Decision, Odds, Result, require_entry_within_limit
from greffier_domain.state import CharacterState
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import Overt, Value, fold, on_input
from greffier_games.custom.attempt import Attempt, Terms
from greffier_games.custom.checking import at, check
from greffier_games.custom.definition import Game, Gauge, Stat, Test
from greffier_games.custom.forms import Forms, forms_of
from greffier_games.custom.sheet import Rules, Sheet

SHEET_DOES_NOT_FIT = Refusal(
    "sheet_does_not_fit",
    Text(
        "La fiche de {name} ne peut pas suivre ces règles. {cause}", "{name}’s sheet cannot follow these rules. {cause}"
    ),
)
_VALUES_LOST = Text(
    "Les fiches perdront : {names}. Annuler ce changement les rendra.",
    "The sheets will lose: {names}. Undoing this change brings them back.",
)


class GameDefined(SharedEvent[Rules]):
    text = Text(
        "{author} fixe les règles de « {title} »[ ; ajout : {added}]"
        "[ ; modification : {altered}][ ; retrait : {removed}]",
        "{author} sets the rules of “{title}”[; added: {added}][; changed: {altered}][; removed: {removed}]",
    )
    shown_as = (
        Text("{author} fixe les règles de « {title} »", "{author} sets the rules of “{title}”"),
        Text("[Ajouts : {added}]", "[Added: {added}]"),
        Text("[Modifications : {altered}]", "[Changed: {altered}]"),
        Text("[Retraits : {removed}]", "[Removed: {removed}]"),
    )

    game: Game
    forms: Forms
    title: str
    added: tuple[str, ...]
    altered: tuple[str, ...]
    removed: tuple[str, ...]

    def apply(self, rules: Rules) -> Rules:
        return rules.but(game=self.game, forms=self.forms)


class SheetFitted(SheetEvent[Sheet]):
    """It holds no gauge's level, so that it stands when an earlier loss is undone."""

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
            name: min(max(sheet.gauges.get(self.renamed.get(name, name), start), low), high)
            for name, (low, high, start) in self.gauges.items()
        }
        maxima = {name: high for name, (_, high, _) in self.gauges.items()}
        return sheet.but(stats=dict(sorted(stats.items())), gauges=gauges, maxima=maxima, vital=self.vital)


def _fitting(character: str, sheet: Sheet, game: Game) -> SheetFitted:
    fitted, (held, gauges) = sheet.fitted_to(game), sheet.former_names(game)
    stats = {stat.name: held[stat.name] for stat in game.stats if stat.formula is None and stat.name in held}
    return SheetFitted(
        character=character,
        stats={name: value for name, value in fitted.stats.items() if name not in stats},
        gauges=fitted.levels(game),
        renamed={name: former for name, former in (stats | gauges).items() if name != former},
        kept=tuple(sorted(stats)),
        vital=game.vital,
    )


class Trial(Value):
    """A sheet on which to try the rules, and a test whose odds to give. It is its own opponent."""

    sheet: Sheet = Sheet()
    terms: Terms | None = None


class Defined(Result):
    sample: Overt[Sheet | None] = None
    """The sheet of the `trial`."""


class DefineGame(Command):
    """Set the rules, from this entry on. In a preview, `trial` shows a sheet and the odds of a test under them."""

    type = "custom.define"
    caption = Text("Définir les règles", "Define the rules")
    returns = Defined
    role = "gm"
    for_moderators = False
    slow = True
    restates = True

    game: Overt[Annotated[Game, on_input(check)]]
    trial: Trial | None = None

    def vet(self, table: Table, given: Collection[str]) -> None:
        """The entry names every stat and gauge once for each sheet."""
        if self._reshapes(table.shared(Rules).game):
            names = sum(len(each.name.encode()) for each in _shape(self.game))
            require_entry_within_limit(names * sum(1 for _ in _sheets(table)))

    def decide(self, table: Table, dice: Dice) -> Decision:
        former, game, sample = table.shared(Rules).game, self.game.without_former_names(), self._sample()
        self._attempt()
        before, after = _parts(former) if former else {}, _parts(game)
        yield GameDefined(
            game=game,
            forms=forms_of(game),
            title=game.title,
            added=tuple(name for key, (name, _) in after.items() if former and key not in before),
            altered=tuple(part[0] for key, part in after.items() if before.get(key, part) != part),
            removed=tuple(name for key, (name, _) in before.items() if key not in after),
        )
        if self._reshapes(former):
            for character, sheet in _sheets(table):
                try:
                    yield _fitting(character, sheet, self.game)
                except Refused as refused:
                    cause = Text(refused.detail("fr"), refused.detail("en"))
                    raise SHEET_DOES_NOT_FIT(name=table.name(character), cause=cause) from None
        return Defined(sample=sample)

    def odds(self, table: Table) -> Odds | None:
        return attempt.odds() if (attempt := self._attempt()) else None

    def forewarning(self, table: Table) -> Text | None:
        lost: set[str] = set()
        for _, sheet in _sheets(table):
            for held, kept in zip((sheet.stats, sheet.gauges), sheet.former_names(self.game), strict=True):
                lost |= held.keys() - kept.values()
        names = {"names": sorted(lost)}
        return Text(_VALUES_LOST.fill("fr", names), _VALUES_LOST.fill("en", names)) if lost else None

    def _reshapes(self, former: Game | None) -> bool:
        return former is None or _shape(former) != _shape(self.game)

    def _sample(self) -> Sheet | None:
        with at("trial", "sheet"):
            return self.trial.sheet.fitted_to(self.game) if self.trial else None

    def _attempt(self) -> Attempt | None:
        terms, sample = self.trial and self.trial.terms, self._sample()
        with at("trial", "terms"):
            return Attempt.of(terms, self.game, sample, sample) if terms and sample else None


def _sheets(table: Table) -> Iterator[tuple[str, Sheet]]:
    for character, state in list(table.all(CharacterState)):
        if isinstance(state.sheet, Sheet):
            yield character, table.sheet(character, Sheet)


def _parts(game: Game) -> dict[tuple[type, str], tuple[str, Value]]:
    parts: tuple[Stat | Gauge | Test, ...] = (*game.stats, *game.gauges, *game.tests)
    return {(part.__class__, fold(part.name)): (part.name, part) for part in parts}


def _shape(game: Game) -> set[Stat | Gauge]:
    """All that sheets depend on."""
    return {*game.stats, *game.gauges}
