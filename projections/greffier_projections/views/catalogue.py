"""The games, described as data: with their layouts, enough for a client that knows none of them."""

from greffier_domain.journal.games import Games
from greffier_domain.rules import Command, GroupCommand
from greffier_domain.state import CampaignOptions
from greffier_domain.support.merge import Json
from greffier_domain.system import System


def describe_systems(games: Games) -> Json:
    return {
        "systems": [_game(game) for game in games.systems.values()],
        "core": {**_common(games.core), "options": CampaignOptions.model_json_schema()},
    }


def _common(system: System) -> Json:
    return {
        "words": system.words,
        "commands": {kind.type: _command(kind, system) for kind in system.commands if kind.role != "server"},
    }


def _game(game: System) -> Json:
    return {
        "key": game.key,
        "title": game.title,
        "credit": game.credit,
        "version": game.version,
        **_common(game),
        "sheet": game.sheet.model_json_schema(),
        "options": game.options.model_json_schema(),
        "shared": game.shared.model_json_schema() if game.shared else {},
        "has_duels": bool(game.screen.fighter),
        **({"defined_by": game.screen.defined_by} if game.screen.defined_by else {}),
        "creation": game.creation(game.options()).dump(),
        "pregens": game.pregens,
    }


def _command(kind: type[Command], system: System) -> Json:
    return {
        "caption": kind.caption,
        "role": kind.role,
        "for_moderators": kind.for_moderators,
        "args": kind.model_json_schema(),
        "gm_args": sorted(kind.gm_args),
        "player_choices": sorted(kind.player_choices),
        "alternatives": sorted(kind.alternatives),
        "listed": sorted(kind.model_fields.keys() & {*system.screen.choices, *kind.ruled_args}),
        "conditional": sorted(kind.model_fields.keys() & system.screen.arguments),
        "group": issubclass(kind, GroupCommand),
        "undoable": kind.undoable,
        **({} if kind.revealable else {"revealable": False}),
        **({"confirmation": kind.confirmation} if kind.confirmation else {}),
    }
