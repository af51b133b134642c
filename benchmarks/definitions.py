"""What a definition costs: its attack against one of Aventures, and a large sheet against a small one."""

import asyncio
import secrets
import shutil
import time
from contextlib import AsyncExitStack
from statistics import median

import orjson
from playwright.sync_api import sync_playwright

from benchmarks.moves import receive, seated
from benchmarks.phone import FIRST_SCREEN, Phone
from greffier_games.custom.ready.whole import written
from tests.e2e.browser.conftest import BROWSERS, QUIET
from tests.installed import GAMES
from tests.serving import FreshServer

ATTACKS, WARM_UP, VISITS = 150, 20, 9
PLAYERS = 4
SIZES = {"small": (5, 2), "large": (60, 40)}


class Fight:
    """A GM and four players, each with a character and a socket that asks for moves. The GM sends every command."""

    def __init__(self, server, game, sheets, rules=None):
        self.gm, self.sockets = server.campaign(game, entered_dice=True), []
        self.players = [self.gm.invite(f"Player {number}") for number in range(PLAYERS)]
        if rules:
            self.gm.play("custom.define", {"game": rules})
        self.heroes = [each.create(game, f"Hero {rank}", sheets[0]) for rank, each in enumerate(self.players)]
        self.hero, self.foe = self.heroes[0], self.gm.create(game, "Foe", sheets[1])
        self.steps, self.reset = [], []

    async def connect(self, stack):
        self.sockets = [await seated(stack, each, waiting=True) for each in (self.gm, *self.players)]

    async def attack(self):
        """Milliseconds until every socket has its last entry."""
        await self._play(self.reset)
        await asyncio.sleep(0.05)  # The moves that follow the reset are no part of it.
        start = time.perf_counter()
        await self._play(self.steps)
        return 1000 * (time.perf_counter() - start)

    async def _play(self, steps):
        for kind, args, *dice in steps:
            command = {"id": secrets.token_hex(8), "type": kind, "args": args} | ({"dice": dice} if dice else {})
            await self.sockets[0].send(orjson.dumps({"type": "command", "command": command}).decode())
            for socket in self.sockets:
                await receive(socket, "result" if socket is self.sockets[0] else "entry")


def aventures(server):
    sheet = GAMES.system("aventures").pregens[0].sheet
    fight = Fight(server, "aventures", [sheet, sheet])
    fight.gm.play("aventures.start_combat", {})
    fight.steps = [
        ("aventures.attack", {"character": fight.foe, "opponent": fight.hero}, 20),
        ("aventures.defend", {"character": fight.hero, "defence": "parry"}, 90),
        ("aventures.damage", {"character": fight.foe}, 3),
    ]
    healed = {"character": fight.hero, "patch": {"pv": 8}}
    fight.reset = [("aventures.end_combat", {}), ("character.edit", healed), ("aventures.start_combat", {})]
    fight.reset.append(("aventures.set_posture", {"character": fight.hero, "posture": "defensive"}))
    return fight


def defined(server, key, foe, action, item, dice, answers, condition):
    data = written(key, "en")
    sheets = {each["name"]: each["sheet"] for each in data["pregens"]}
    fight = Fight(server, "custom", [data["pregens"][0]["sheet"], sheets[foe]], data["game"])
    order = {"characters": [fight.foe, *fight.heroes], "notation": "1d20"}
    fight.gm.play("turns.roll", order, dice=[20, *range(1, PLAYERS + 1)])
    fight.gm.play("turns.next", {})
    fight.steps = [
        ("custom.test", {"character": fight.foe, "opponent": fight.hero, "test": action, "item": item}, *dice),
        *(("custom.follow", {"character": fight.hero, "choice": choice}, *faces) for choice, *faces in answers),
    ]
    fight.reset = [("character.edit", {"character": fight.hero, "patch": {"gauges": {"HP": 11}}})]
    fight.reset += [(f"condition.{verb}", {"character": fight.hero, "name": condition}) for verb in ("set", "clear")]
    return fight


async def _take_turns(fights):
    async with AsyncExitStack() as stack:
        for fight in fights:
            await fight.connect(stack)
        samples = [[await fight.attack() for fight in fights] for _ in range(WARM_UP + ATTACKS)]
    return [median(each) for each in zip(*samples[WARM_UP:], strict=True)]


def attacks(server):
    fights = {
        "Aventures: a hit, a failed parry, the damage": aventures(server),
        "`fantasy`: a venomous bite, its damage, a failed save, the poison": defined(
            server, "fantasy", "Giant spider", "Attack", "Bite", [15, 4], [("Resist the venom", 2)], "Poisoned"
        ),
        "`horror`: a blow, a failed dodge, the damage, a major wound, a roll to stay conscious": defined(
            server,
            "horror",
            "Thing in the well",
            "Strike",
            "Pale limb",
            [20],
            [("Dodge it", 90, 3, 3, 1), ("Stay conscious", 30)],
            "Major wound",
        ),
    }
    times = asyncio.run(_take_turns(list(fights.values())))
    print("| Attack | Commands | Time | Ratio |\n| --- | --- | --- | --- |")
    for (title, fight), took in zip(fights.items(), times, strict=True):
        print(f"| {title} | {len(fight.steps)} | {took:.1f} ms | {took / times[0]:.2f}x |")


def player_with(server, skills, items):
    """A player of the horror game, less its starting skills."""
    data, gm = written("horror", "en"), server.campaign("custom")
    gm.play(
        "custom.define", {"game": data["game"] | {"lists": [each | {"items": None} for each in data["game"]["lists"]]}}
    )
    lists = {
        "Skills": {f"Skill {rank}": {"stats": {"Value": rank + 1}} for rank in range(skills)},
        "Weapons": {f"Weapon {rank}": {"choices": {"Skill": "Skill 0"}} for rank in range(items // 2)},
        "Belongings": {f"Thing {rank}": {} for rank in range(items // 2)},
    }
    (player := gm.invite("Élodie")).create("custom", "Odile", data["pregens"][0]["sheet"] | {"lists": lists})
    return player


def sheets(server, browser):
    players = [player_with(server, *size) for size in SIZES.values()]
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=browser, args=QUIET)

        def visit(player):
            phone = Phone(chromium)
            phone.page.goto(player.link, wait_until="commit")
            took = phone.page.evaluate(FIRST_SCREEN)
            phone.page.context.close()
            return took

        turns = [[visit(player) for player in players] for _ in range(1 + VISITS)]
    small, large = (median(each) for each in zip(*turns[1:], strict=True))
    heads = " | ".join(f"{skills} skills, {items} items" for skills, items in SIZES.values())
    print(f"\n| Measure | {heads} | Ratio |\n| --- | --- | --- | --- |")
    print(f"| First screen on a slow phone | {small:,.0f} ms | {large:,.0f} ms | {large / small:.2f}x |")


def measure(scratch):
    with FreshServer(scratch / "definitions.sqlite3", backups="off") as server:
        attacks(server)
        if browser := next(filter(None, map(shutil.which, BROWSERS)), None):
            sheets(server, browser)
        else:
            print("The sheet's table needs Chromium on the PATH.")
