"""The longest hold of the event loop in a campaign of each game that is at its limits, with every member online."""

import asyncio
import resource
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass
from threading import Thread

import orjson
from websockets.asyncio.client import connect

from benchmarks.forum import ForumWriting
from benchmarks.probed import ProbedServer
from greffier_domain import limits
from greffier_server.bootstrap import open_database
from tests import costly
from tests.installed import GAMES
from tests.serving import Member

ITEMS, FULL_SHEETS, IMPORTED, LEFT_FREE = limits.LIST_ITEMS, 100, 400, 10
PLAIN = {"letters": "abcdefghijklmnopqrstuvwxyz", "name_chars": 20, "dice": "d6", "operand": "@N", "sign": "+"}
PLAIN |= {"reroll": "", "explode": "", "keep": "", "terms": 2}


@dataclass
class FullTable:
    game: str
    campaign: str
    gm: str
    tokens: dict
    """By member."""
    cast: list
    """The first have full sheets."""


def _rules(stats, name="Stat"):
    game = next(move.args["game"] for move in GAMES.system("custom").demo if move.type == "custom.define")
    return {"game": game | {"stats": [*game["stats"], *({"name": f"{name} {rank}"} for rank in range(stats))]}}


def _sheet(game, *, full):
    return costly.full_sheet(game, PLAIN, ITEMS) if full and game != "custom" else GAMES.system(game).pregens[0].sheet


def store_full_table(database, game):
    writing = ForumWriting(database, game)
    if game == "custom":
        writing.play("custom.define", _rules(20))
    tokens = dict(writing.join(f"Player {number}") for number in range(limits.MEMBERS - 2))
    owners, cast, total = list(tokens), [], limits.CHARACTERS - IMPORTED - LEFT_FREE
    for first in range(0, total, FULL_SHEETS):
        sheet = _sheet(game, full=not first)
        numbers = range(first, min(first + FULL_SHEETS, total))
        listed = [{"name": f"Hero {n}", "sheet": sheet, "owner": owners[n % len(owners)]} for n in numbers]
        cast += writing.play("character.import", {"system": game, "characters": listed})["characters"]
    for rank in range(1, limits.OPEN_DUELS) if game == "aube" else ():
        writing.play("aube.start_duel", {"characters": cast[2 * rank : 2 * rank + 2]})
    for character in cast[: limits.OPEN_REQUESTS - 1]:
        writing.play("request", {"command": {"type": "roll", "args": {"notation": "1d20", "character": character}}})
    stored = writing.stored(cast[0])
    return FullTable(game, stored.campaign, stored.gm, {stored.gm: stored.token, **tokens}, cast)


@contextmanager
def _online(gm, tokens):
    """Each member has a lean socket that asks for moves, as a browser does, and drops what it gets."""
    head, loop, stack = gm.get("me"), asyncio.new_event_loop(), AsyncExitStack()
    hello = {"type": "hello", "lean": True, "waiting": True, "has_state": True, "after": head["seq"]}

    async def drain(socket):
        while True:
            await socket.recv(decode=False)

    async def join():
        url, options = f"ws://127.0.0.1:{gm.server.port}{gm.path}/ws", {"max_size": None, "ping_interval": None}
        for token in tokens:
            socket = await stack.enter_async_context(connect(url, proxy=None, open_timeout=120, **options))
            await socket.send(orjson.dumps(hello | {"hash": head["hash"], "token": token}).decode())
            stack.callback(asyncio.create_task(drain(socket)).cancel)

    (thread := Thread(target=loop.run_forever)).start()
    try:
        asyncio.run_coroutine_threadsafe(join(), loop).result()
        yield
    finally:
        asyncio.run_coroutine_threadsafe(stack.aclose(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()


def undo(gm, entry):
    args = {"entry": entry, "reason": "Mistake"}
    gm.play("undo", args | {"drop": gm.preview("undo", args)["drop"]})


def _steps(gm, player, table):
    game, cast = table.game, table.cast
    for member in (gm, player):
        for path, params in (("state", {}), ("state", {"lean": True}), ("state/details", {"of": cast[:100]})):
            assert member.request("GET", path, params=params).is_success
        member.get("waiting")
    yield "`state`, whole, lean and in detail; `waiting`"
    player.play("roll", {"notation": "1d20", "character": cast[0]})
    player.play("character.edit", {"character": cast[0], "patch": {"notes": "Edited"}})
    assert player.send("roll", {"notation": "1d20", "character": "Hero"}).status_code == 404
    named = player.play("character.create", {"name": "Hero 1", "system": game, "sheet": _sheet(game, full=True)})
    yield "A roll, an edit, an unknown character, a full sheet"
    gm.play("request", {"command": {"type": "roll", "args": {"notation": "1d20"}}})
    gm.play(*costly.opening(game, cast))
    gm.play("scene.start", {"title": "Next"})
    gm.invite("Latecomer")
    yield "A request to everyone, a fight, a scene, a new member"
    gm.play("character.update", {"character": cast[0], "hidden": True})
    gm.play("campaign.configure", {"options": {"entered_dice": True}})
    gm.play("mask", {"entry": named["seq"], "reason": "Rude"})
    yield "Hiding a sheet, changing an option, masking a name"
    roster = [{"name": "Goblin", "system": game, "sheet": _sheet(game, full=False)}] * IMPORTED
    imported = gm.request("POST", "characters/import", content=orjson.dumps(roster))
    assert imported.is_success, imported.text
    undo(gm, gm.get("me")["seq"])
    yield f"A roster of {IMPORTED} namesakes, and its undo"
    if game == "custom":
        undo(gm, gm.play("custom.define", _rules(30, "Skill"))["seq"])
        yield "New rules for every sheet, and their undo"
    gm.play("erase", {"entry": named["seq"], "reason": "Rude"})
    yield "An erasure"
    for path in ("entries?after=0&limit=1000", "export", "characters/export?format=json", "state?at=600"):
        assert gm.request("GET", path).is_success
    yield "1,000 entries, the export, the roster, a past state"


def costs_at(server, table):
    gm, player = (Member(server, table.campaign, *each, {}) for each in list(table.tokens.items())[:2])
    with server.costing() as cost:
        gm.invites = {role: each["invite"] for role, each in gm.get("invites")["invites"].items()}
        gm.get("waiting")
    yield "Loading the campaign and its moves", cost
    with _online(gm, table.tokens.values()):
        server.rest()
        yield from server.costs_of(_steps(gm, player, table))


def measure(scratch):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4 * limits.MEMBERS), hard))
    rows = {}
    for game in GAMES.systems:
        with open_database(str(path := scratch / f"full-{game}.sqlite3")) as database:
            table = store_full_table(database, game)
        with ProbedServer(path) as server:
            for title, cost in costs_at(server, table):
                rows.setdefault(title, dict.fromkeys(GAMES.systems, ""))[game] = f"{cost.hold:.0f}"
    print(f"| Longest hold, in ms | {' | '.join(GAMES.systems)} |\n|{' --- |' * (len(GAMES.systems) + 1)}")
    for title, holds in rows.items():
        print(f"| {title} | {' | '.join(holds.values())} |")
