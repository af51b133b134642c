"""Defining the game, or changing its rules from this entry on. Every sheet follows."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from greffier_domain.dice import Dice
from greffier_domain.events import SharedEvent
from greffier_domain.fights import give_condition, lift_condition, ruled_conditions
from greffier_domain.kept_rolls import choose_initiative, rename_numbers
from greffier_domain.limits import EFFECTS_ALIKE
from greffier_domain.notation import key_of, read
from greffier_domain.refusals import Refusal, Refused
from greffier_domain.rules import Command, Decision, Events, Odds, Result, require_entry_within_limit
from greffier_domain.state import CharacterState
from greffier_domain.table import Table
from greffier_domain.text import Text, sentences
from greffier_domain.values import Overt, Value, fold, on_input
from greffier_games.custom.authoring.checking import check
from greffier_games.custom.authoring.refitting import (
    Refit,
    SheetRefitted,
    ValuesLost,
    former_names,
    new_keys,
    parts_with_a_past,
    refit,
)
from greffier_games.custom.authoring.renaming import renamed
from greffier_games.custom.authoring.trial import Trial
from greffier_games.custom.play.attempt import Attempt
from greffier_games.custom.play.forms import forms_of
from greffier_games.custom.play.memory import waiting_in
from greffier_games.custom.play.odds import odds_of
from greffier_games.custom.play.offers import FollowUpsKept
from greffier_games.custom.rules.definition import Game
from greffier_games.custom.rules.names import at
from greffier_games.custom.rules.rulebook import rulebook_of
from greffier_games.custom.sheets.sheet import IN_OUTLINE, Forms, Rules, Sheet

SHEET_DOES_NOT_FIT = Refusal(
    "sheet_does_not_fit",
    Text(
        "La fiche de {name} ne peut pas suivre ces règles. {cause}", "{name}’s sheet cannot follow these rules. {cause}"
    ),
)
_LOSES = Text("{name} perdra : {lost}.", "{name} will lose: {lost}.")
_CUTS_SHORT = Text(
    "Une réponse est encore attendue pour : {names}. Elle suivra les nouvelles règles, ou ne sera plus possible.",
    "An answer is still awaited for: {names}. It will follow the new rules, or may no longer be possible.",
)
_PARTS = ("stats", "gauges", "tests", "kinds", "lists", "conditions", "triggers", "tables")


class GameDefined(SharedEvent[Rules]):
    text = Text(
        "{author} fixe les règles de « {title} »[ ; ajout : {added}][ ; nouveau nom : {renamed}]"
        "[ ; modification : {altered}][ ; retrait : {removed}]",
        "{author} sets the rules of “{title}”[; added: {added}][; renamed: {renamed}]"
        "[; changed: {altered}][; removed: {removed}]",
    )
    shown_as = (
        Text("{author} fixe les règles de « {title} »", "{author} sets the rules of “{title}”"),
        Text("[Ajouts : {added}]", "[Added: {added}]"),
        Text("[Nouveaux noms : {renamed}]", "[Renamed: {renamed}]"),
        Text("[Modifications : {altered}]", "[Changed: {altered}]"),
        Text("[Retraits : {removed}]", "[Removed: {removed}]"),
    )

    game: Game
    forms: Forms
    title: str
    added: tuple[str, ...]
    altered: tuple[str, ...]
    removed: tuple[str, ...]
    renamed: tuple[str, ...] | None = None

    def apply(self, rules: Rules) -> Rules:
        return rules.but(game=self.game, forms=self.forms)

    @classmethod
    def after(cls, former: Game | None, game: Game) -> "GameDefined":
        before, after = _parts(former) if former else {}, _parts(game)
        return cls(
            game=game,
            forms=forms_of(rulebook_of(game)),
            title=game.title,
            added=tuple(name for key, (name, _) in after.items() if former and key not in before),
            altered=tuple(part[0] for key, part in after.items() if before.get(key, part) != part),
            removed=tuple(name for key, (name, _) in before.items() if key not in after),
        )


class Defined(Result):
    sample: Overt[Sheet | None] = None
    """The sheet of the `trial`."""


class DefineGame(Command):
    """Set the rules, from this entry on. In a preview, `trial` shows a sheet and the odds of an action under them."""

    type = "custom.define"
    caption = Text("Définir les règles", "Define the rules")
    returns = Defined
    role = "gm"
    for_moderators = False
    slow = True
    restates = True

    game: Overt[Annotated[Game, on_input(check), IN_OUTLINE]]
    trial: Trial | None = None

    def vet(self, table: Table, given: Collection[str]) -> None:
        """The entry names each new stat and gauge that every kind has, once for each sheet."""
        former = table.shared(Rules).game
        known = set(rulebook_of(former).stats_and_gauges) if former else set()
        for_all = [each.name for each in self.game.stats if not each.only and each.type != "text"]
        for_all += (each.name for each in self.game.gauges if not each.only)
        if names := sum(len(name.encode()) for name in for_all if name not in known):
            require_entry_within_limit(names * sum(1 for _ in sheets_at(table)))

    def decide(self, table: Table, dice: Dice) -> Decision:
        former, sample = table.shared(Rules).game, self._sample()
        self._tried()
        yield from self.redefine(table, former, without_former_names(self.game))
        return Defined(sample=sample)

    def redefine(self, table: Table, former: Game | None, game: Game) -> Events:
        refits, new_names = dict(self._refits(table)), self._new_names(former)
        alike = former and Game.load(renamed(former, lambda role, name, _: new_names.get((role, key_of(name)))))
        told = (
            f"{part.was} → {part.name}"
            for role, part in parts_with_a_past(self.game)
            if (role, key_of(part.was or "")) in new_names
        )
        yield GameDefined.after(alike if new_names else former, game).but(renamed=tuple(dict.fromkeys(told)) or None)
        for character, each in refits.items():
            yield SheetRefitted(character=character, renamed=each.renamed, patch=each.patch)
        for character, each in refits.items():
            if each.lost:
                yield ValuesLost(character=character, lost=each.lost, unseen=table.character(character).hidden or None)
        for character in refits:
            yield from self._rename_conditions(table, character)
        yield from self._rename_follow_ups(table, former)
        yield from rename_numbers(table, refits, new_keys(self.game) if former else {})
        if game.initiative and game.initiative != (alike and alike.initiative):
            yield from choose_initiative(read(game.initiative).formula)

    def odds(self, table: Table) -> Odds | None:
        return odds_of(attempt) if (attempt := self._tried()) else None

    def forewarning(self, table: Table) -> Text | None:
        """A notice for each sheet."""
        losing = ((table.name(key), each.lost) for key, each in self._refits(table) if each.lost)
        told = [_LOSES.given({"name": name, "lost": lost}) for name, lost in losing]
        waiting = [
            table.name(key)
            for key, _ in sheets_at(table)
            if any(not each.lapses for each in waiting_in(table.character(key).memory))
        ]
        cut_short = _CUTS_SHORT.given({"names": waiting[:EFFECTS_ALIKE]}) if waiting else None
        return sentences(*told, cut_short, between="\n")

    def _new_names(self, former: Game | None) -> dict[tuple[str, str], str]:
        """By role and former key."""
        known = {(role, key_of(part.name)) for role, part in parts_with_a_past(former)} if former else ()
        parts = ((role, part) for role, part in parts_with_a_past(self.game) if part.was and part.was != part.name)
        return {key: part.name for role, part in parts if (key := (role, key_of(part.was or ""))) in known}

    def _refits(self, table: Table) -> Iterator[tuple[str, Refit]]:
        former = table.shared(Rules).game
        if former and _shape(former) == _shape(self.game):
            return
        for character, sheet in sheets_at(table):
            with fitting(table, character):
                found = refit(sheet, rulebook_of(former) if former else None, rulebook_of(self.game))
            yield character, found

    def _rename_conditions(self, table: Table, character: str) -> Events:
        held = ruled_conditions(table, character)
        former = former_names(held, self.game.conditions or ())
        for was in former.values():
            yield from lift_condition(table, character, was)
        for name, was in former.items():
            yield from give_condition(table, character, name, held[was])

    def _rename_follow_ups(self, table: Table, former: Game | None) -> Events:
        names = former_names((each.name for each in former.tests), self.game.tests) if former else {}
        for character, state in list(table.all(CharacterState)) if names else ():
            if waiting_in(state.memory):
                new = {was: name for name, was in names.items()}
                yield FollowUpsKept(character=character, renamed=new, unseen=state.hidden or None)

    def _sample(self) -> Sheet | None:
        with at("trial"):
            return self.trial.sample(rulebook_of(self.game)) if self.trial else None

    def _tried(self) -> Attempt | None:
        with at("trial"):
            return self.trial.attempt(rulebook_of(self.game)) if self.trial else None


@contextmanager
def fitting(table: Table, character: str) -> Iterator[None]:
    try:
        yield
    except Refused as refused:
        cause = Text(refused.detail("fr"), refused.detail("en"))
        raise SHEET_DOES_NOT_FIT(name=table.name(character), cause=cause) from None


def sheets_at(table: Table) -> Iterator[tuple[str, Sheet]]:
    for character, state in list(table.all(CharacterState)):
        if isinstance(state.sheet, Sheet):
            yield character, table.sheet(character, Sheet)


def without_former_names(game: Game) -> Game:
    def cleared(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(cleared, value))
        if not isinstance(value, Value):
            return value
        return value.but(**{name: None if name == "was" else cleared(held) for name, held in value})

    found: Game = cleared(game) if any(part.was for _, part in parts_with_a_past(game)) else game
    return found


def _parts(game: Game) -> dict[tuple[str, str, object], tuple[str, Value]]:
    """Two of one name are for different kinds of sheet."""
    found: dict[tuple[str, str, object], tuple[str, Value]] = {}
    for place in _PARTS:
        for part in getattr(game, place) or ():
            is_taken = (place, fold(part.name), None) in found
            found[place, fold(part.name), part.only if is_taken else None] = (part.name, part)
    return found


def _shape(game: Game) -> object:
    """All that sheets depend on."""
    conditions = [each for each in game.conditions or () if each.was]
    return {*game.stats, *game.gauges}, game.kinds, game.lists, conditions
