"""The reads of a full Aube forum against a small one. Each player has four characters: two fight, and two have."""

import secrets
from dataclasses import dataclass
from functools import partial

from benchmarks.campaigns import Writing
from benchmarks.growth import compare, ms
from greffier_domain import limits
from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign.draft import by_server
from greffier_server.storage.campaign.keyring import new_token
from tests.serving import FreshServer, Member

FEW, MANY, CHARACTERS_EACH, REPEATS = 5, limits.MEMBERS, 4, 30
OPTIONS = {"permalinks": True, "approved_sheets": True, "marked_conflicts": True, "turn_hours": 72}
READS = {
    "A player's lean `state`": ("player", "state", {"lean": True}),
    "Their `waiting`": ("player", "waiting", {}),
    "Their `digest`, from the first entry": ("player", "digest", {"after": 1}),
    "20 open `duels`": ("player", "duels", {"status": "live", "limit": 20}),
    "20 past `duels`": ("player", "duels", {"status": "ended", "limit": 20}),
    "20 rows of `standings`": ("player", "standings", {"limit": 20}),
    "10 rows of the `desk`": ("gm", "desk", {"limit": 10}),
}
_SYLLABLES = ("al", "bé", "cor", "dra", "el", "fen", "gwen", "hil", "is", "jor", "ka", "lin", "mor", "nu", "os", "ra")


@dataclass
class Forum:
    campaign: str
    gm: str
    """A token, like `player`."""
    player: str
    own: str
    """A character of that player."""
    other: str
    """One that they have nothing to do with."""


def _name(number):
    return "".join(_SYLLABLES[(number * 1237) >> shift & 15] for shift in (0, 4, 8)).capitalize()


class ForumWriting(Writing):
    def join(self, name):
        member, token = secrets.token_hex(8), new_token()
        self._draft.record(member, by_server("member.join", {"name": name, "seat": "player"}))
        self._draft.grant({member: token})
        return member, token

    def recruit(self, owner, first):
        pregens = self._database.games.system("aube").pregens
        numbers = range(first, first + CHARACTERS_EACH)
        listed = [{"name": _name(number), "sheet": pregens[number % len(pregens)].sheet} for number in numbers]
        return self.play("character.import", {"system": "aube", "characters": listed, "owner": owner})["characters"]


def store_forum(database, members):
    """With as many open duels as members, and as many past ones."""
    writing = ForumWriting(database, "aube")
    writing.play("campaign.configure", {"options": OPTIONS})
    players = [writing.join(f"{_name(4095 - number)} {number}") for number in range(members - 1)]
    owners = [member for member, _ in players] + [None]
    casts = [writing.recruit(owner, CHARACTERS_EACH * rank) for rank, owner in enumerate(owners)]
    for cast, next_cast in zip(casts, [*casts[1:], casts[0]], strict=True):
        past = writing.play("aube.start_duel", {"characters": [cast[2], next_cast[3]], "first": cast[2]})["duel"]
        writing.play("aube.end_duel", {"duel": past, "winner": cast[2]})
        writing.play("aube.start_duel", {"characters": [cast[0], next_cast[1]], "first": cast[0]})
    stored = writing.stored(casts[0][0])
    return Forum(stored.campaign, stored.token, players[0][1], casts[0][0], casts[2][0])


def measure(scratch):
    with open_database(path := str(scratch / "forum.sqlite3")) as database:
        forums = store_forum(database, FEW), store_forum(database, MANY)
    print(f"| Measure | {FEW} members | {MANY} members | Ratio |\n| --- | --- | --- | --- |")
    with FreshServer(path) as server:

        def read(forum, role, route, params):
            member = Member(server, forum.campaign, "", getattr(forum, role), {})
            return ms(lambda: member.request("GET", route, params=params).raise_for_status())

        for name, asked in READS.items():
            compare(name, *(partial(read, forum, *asked) for forum in forums), REPEATS)
