"""A ready campaign: a game's ready characters, an evening already played, and one contest to settle."""

import secrets
from dataclasses import dataclass

from greffier_domain import system
from greffier_domain.commands.configuration import CreateCampaign
from greffier_domain.commands.membership import Join
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.games import Games
from greffier_domain.support.merge import Json
from greffier_domain.support.script import Cast
from greffier_domain.system import System
from greffier_server.storage.campaign.draft import Draft, by_server
from greffier_server.storage.campaign.keyring import new_token
from greffier_server.storage.engine.database import Database


@dataclass(frozen=True, slots=True)
class Demo:
    campaign: str
    gm_token: str
    player_token: str
    player_invite: str


def demos_of(games: Games) -> dict[str, tuple[System, system.Demo]]:
    """Each game's, then those of the definitions that a game comes with."""
    own = {key: (game, system.Demo(game.title.fr, game.pregens, game.demo)) for key, game in games.systems.items()}
    libraries = ((game, game.library) for game in games.systems.values() if game.library)
    return own | {
        key: (game, demo) for game, library in libraries for key, demo in library.demos().items() if key not in own
    }


def stage_demo(database: Database, game: System, demo: system.Demo) -> Demo:
    campaign, gm, player = secrets.token_hex(16), secrets.token_hex(8), secrets.token_hex(8)
    draft, cast = Draft.founding(database, campaign), Cast()

    def play(author: str, command_type: str, args: Json, dice: tuple[int, ...] | None = None) -> Entry:
        resolved = cast.resolve(args)
        entry = draft.record(author, by_server(command_type, resolved).but(dice=dice))
        cast.learn(resolved, entry.result)
        return entry

    founding = {"name": f"Démo : {demo.title}", "systems": [game.key], "gm_name": "MJ"}
    play(gm, CreateCampaign.type, {"campaign": campaign, **founding, "options": {"permalinks": True}})
    play(player, Join.type, {"name": "Joueuse", "seat": "player"})
    for move in demo.opening:
        play(gm, move.type, move.args)
    for index, pregen in enumerate(demo.pregens):
        seat: Json = {"offered": True} if index else {"owner": player}
        seat = dict(demo.kept[pregen.name]) if pregen.name in demo.kept else seat
        play(gm, "character.create", {"name": pregen.name, "system": game.key, "sheet": pregen.sheet, **seat})
    play(gm, "session.start", {"title": "Première veillée"})
    evening = [play(gm, move.type, move.args, None if move.dice is None else tuple(move.dice)) for move in demo.moves]
    tokens = {gm: new_token(), player: new_token()}
    draft.grant(tokens)
    database.append(draft.rows.events, draft.rows.snapshots)

    if disputed := next((entry for entry in reversed(evening) if entry.dice), None):
        # A contest reads the journal, so the evening has to be stored first.
        draft = Draft(database, draft.aggregates, draft.keyring)
        play(player, "contest", {"entry": disputed.seq, "reason": "On n’aurait pas oublié un bonus ?"})
        database.append(draft.rows.events, draft.rows.snapshots)
    return Demo(campaign, tokens[gm], tokens[player], draft.keyring.invites(0)["player"])
