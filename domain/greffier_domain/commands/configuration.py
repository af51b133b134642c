"""Founding a campaign, and its options. Both are outside undo."""

from collections.abc import Collection
from typing import Annotated

from pydantic.json_schema import SkipJsonSchema
from pydantic_core import to_jsonable_python

from greffier_domain import limits
from greffier_domain.commands.membership import ALREADY_THERE, ByServer, MemberJoined
from greffier_domain.commands.story import SceneStarted
from greffier_domain.dice import Dice
from greffier_domain.events import PlayEvent
from greffier_domain.house_rules import book_values
from greffier_domain.journal.amending import RegisterEvent
from greffier_domain.journal.history import games_of, history_of
from greffier_domain.refusals import Refused
from greffier_domain.rules import Command, Decision, Events
from greffier_domain.state import (
    INTERLUDE,
    AnyShared,
    CampaignOptions,
    PlayState,
    Register,
    Rulings,
)
from greffier_domain.support.merge import Json, merge
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import Between, Id, Title, upcast, upcast_patch

SystemKeys = Annotated[tuple[Id, ...], Between(1, limits.LIST_ITEMS)]


def flat_options(register: Register) -> Json:
    """Options as clients write and read them: the campaign's own, and each game's under its key."""
    return {**register.options.dump(), **{key: rulings.dump() for key, rulings in register.rulings.items()}}


class CampaignConfigured(RegisterEvent):
    text = Text("{author} règle la campagne « {name} »", "{author} sets up the campaign “{name}”")

    name: str
    options: CampaignOptions
    rulings: Rulings

    def evolve(self, state: Register | None) -> Register:
        settings = Register(name=self.name, options=self.options, rulings=self.rulings)
        return state.but(name=self.name, options=self.options, rulings=self.rulings) if state else settings


class HouseRuleChanged(RegisterEvent):
    """For the log alone: `CampaignConfigured` holds the options."""

    text = Text(
        "{by_the_book:retour au livre|règle maison} : « {rule:word} » passe de {before} à {after}",
        "{by_the_book:back to the book|house rule}: “{rule:word}” goes from {before} to {after}",
    )

    system: str
    rule: str
    before: int
    after: int
    by_the_book: bool


class PlayBegan(PlayEvent):
    def evolve(self, state: PlayState | None) -> PlayState:
        return PlayState()


class SystemEnabled(PlayEvent):
    system: str
    shared: AnyShared

    def evolve(self, state: PlayState) -> PlayState:
        return state.but(systems={**state.systems, self.system: self.shared})


def _configured(table: Table, name: str, systems: tuple[str, ...], options: Json) -> CampaignConfigured:
    games = {key: games_of(table).system(key) for key in sorted(systems)}
    rulings, where = {}, "options"
    try:
        own = CampaignOptions.parse({key: value for key, value in options.items() if key not in games})
        for key, game in games.items():
            where = f"options.{key}"
            rulings[key] = game.options.parse(options.get(key, {}))
            rulings[key].check()
    except Refused as refused:
        raise refused.at(where) from None
    return CampaignConfigured(name=name, options=own, rulings=rulings)


def _defaults(table: Table, systems: Collection[str], options: Json, played: Collection[str] = ()) -> Json:
    """Today's default for each option that is left to it, where a stored entry that lacks one reads otherwise."""
    defaults: Json = {}
    for key in {*systems, *played}:
        kind, given = games_of(table).system(key).options, options.get(key, {})
        stated = given if isinstance(given, dict) else {}
        for name in upcast(kind, {}, whole=True):
            is_left = stated.get(name) is None and (key not in played or name in stated or given is None)
            if is_left and not (field := kind.model_fields[name]).is_required():
                defaults.setdefault(key, {})[name] = to_jsonable_python(field.get_default(call_default_factory=True))
    return {"defaults": defaults} if defaults else {}


def _over(defaults: Json | None, options: Json) -> Json:
    return merge(defaults, options) if defaults else options


def _require_current_options(table: Table, options: Json) -> None:
    for key, game in games_of(table).systems.items():
        if key in options:
            game.options.require_current(options[key], f"options.{key}", whole=False)


def _house_rules_changed(former: Rulings, table: Table) -> Events:
    for key, rulings in sorted(table.register.rulings.items()):
        for rule, book in sorted(book_values(rulings.__class__).items()):
            before, after = getattr(former[key], rule) if key in former else book, getattr(rulings, rule)
            if after != before:
                yield HouseRuleChanged(system=key, rule=rule, before=before, after=after, by_the_book=after == book)


def _enable_new_systems(table: Table) -> Events:
    for key, rulings in table.register.rulings.items():
        shared = games_of(table).system(key).shared
        if shared and key not in table.play.systems:
            yield SystemEnabled(system=key, shared=shared.initial(rulings))


class CreateCampaign(ByServer):
    type = "campaign.create"
    caption = Text("Créer une campagne", "Create a campaign")
    uses_game_types = True

    campaign: Id
    name: Title
    systems: SystemKeys
    options: Json = {}
    gm_name: Title
    defaults: SkipJsonSchema[Json | None] = None

    def additions(self, table: Table) -> Json:
        return _defaults(table, self.systems, self.options)

    def vet(self, table: Table, given: Collection[str]) -> None:
        _require_current_options(table, self.options)

    def decide(self, table: Table, dice: Dice) -> Decision:
        if history_of(table).seq or self.campaign != table.act.campaign:
            raise ALREADY_THERE(id=self.campaign)
        yield _configured(table, self.name, self.systems, _over(self.defaults, self.options))
        yield MemberJoined(member=table.member, name=self.gm_name, role="gm")
        yield from _house_rules_changed({}, table)
        yield PlayBegan()
        yield SceneStarted(scene=INTERLUDE, title="")
        yield from _enable_new_systems(table)
        return None


class Configure(Command):
    """Rename the campaign, add games to it, or change options with a merge patch."""

    type = "campaign.configure"
    caption = Text("Régler la campagne", "Campaign settings")
    role = "gm"
    for_moderators = False
    uses_game_types = True
    undoable = False
    restates = True

    name: Title | None = None
    systems: SystemKeys | None = None
    options: Json = {}
    defaults: SkipJsonSchema[Json | None] = None

    def additions(self, table: Table) -> Json:
        return _defaults(table, self.systems or (), self.options, table.register.rulings)

    def vet(self, table: Table, given: Collection[str]) -> None:
        _require_current_options(table, self.options)

    def decide(self, table: Table, dice: Dice) -> Decision:
        register = table.register
        systems = (*register.rulings, *(self.systems or ()))
        options = merge(flat_options(register), upcast_patch(dict(register.rulings), self.options))
        yield _configured(table, self.name or register.name, systems, _over(self.defaults, options))
        yield from _house_rules_changed(register.rulings, table)
        yield from _enable_new_systems(table)
        return None
