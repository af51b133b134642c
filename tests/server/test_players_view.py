"""What a program needs to repeat a table in public: a spectator's view, and a mark on the moves to keep to itself."""

import pytest

from greffier_server.client import BadLink, Client, join
from tests.games.aventures.fighter import SHEET


@pytest.fixture
def gm(sqlite_server):
    return sqlite_server.campaign("aventures")


def play_secrets(gm, ana):
    ana.play("roll", {"notation": "d6", "label": "Poison"}, visibility="private")
    gm.create("aventures", "Vorlag", SHEET, alias="A stranger")
    gm.create("aventures", "Dragon", SHEET, offstage=True)
    gm.play("mask", {"entry": ana.play("note", {"text": "An insult"})["seq"], "reason": "Rude"})
    gm.play("request", {"command": {"type": "roll", "args": {"notation": "d6"}}}, visibility="blind")
    return gm.play("roll", {"notation": "d6"})["seq"]


def test_any_member_can_read_just_what_a_spectator_does(gm):
    ana, spectator = gm.invite("Ana"), gm.invite("Sam", "spectator")
    head = play_secrets(gm, ana)
    for path in ("state", "entries", *(f"entries/{seq}" for seq in range(1, head + 1))):
        assert gm.get(path, view="players") == ana.get(path, view="players") == spectator.get(path)


def test_every_read_of_the_table_takes_the_players_view(sqlite_server):
    gm = sqlite_server.campaign("aube")
    spectator, hero, villain = gm.invite("Sam", "spectator"), gm.create("aube"), gm.create("aube", "Vorlag", alias="X")

    def start(**envelope):
        args = {"characters": [hero, villain], "first": villain}
        return gm.play("aube.start_duel", args, **envelope)["result"]["duel"]

    gm.play("aube.end_duel", {"duel": start(), "winner": villain})
    duel = start()
    gm.play("aube.pass", {"duel": duel, "character": villain}, visibility="blind")
    gm.play("character.edit", {"character": villain, "patch": {"pv": 7}, "reason": "Poison"}, visibility="blind")

    ids = {"duel": duel, "character": villain, "seq": gm.get("state")["seq"]}
    about_the_caller = {"me", "waiting", "digest", "desk", "invites", "invitation", "export", "seats", "seat-requests"}
    needs = {"state/details": {"of": [villain, duel]}, "layouts": {"of": "first"}}
    routes = sqlite_server.http.get("/openapi.json").json()["paths"]
    paths = {path.partition("/campaigns/{id}/")[2] for path, methods in routes.items() if "get" in methods}
    leaks = []
    for path in paths - {"", *about_the_caller}:
        params = needs.get(path, {}) | {"view": "players"}
        staff, public = (member.request("GET", path.format(**ids), params=params) for member in (gm, spectator))
        assert staff.is_success, path
        leaks += [path] * (staff.content != public.content)
    assert (leaks, "standings" in paths) == ([], True)


def test_a_socket_with_the_players_view_is_told_just_what_a_spectators_is(gm):
    ana, spectator = gm.invite("Ana"), gm.invite("Sam", "spectator")
    gm.play("roll", {"notation": "d6"}, visibility="blind")
    hello = {"after": 0, "waiting": True}
    with gm.socket(view="players", **hello) as onlooker, spectator.socket(**hello) as watcher:
        greetings = [[each.receive() for _ in range(6)] for each in (onlooker, watcher)]
        head = play_secrets(gm, ana)
        assert greetings[0] == greetings[1]
        assert [onlooker.receive() for _ in range(4, head)] == [watcher.receive() for _ in range(4, head)]


def test_it_does_not_show_its_member_as_online(gm):
    ana = gm.invite("Ana")
    with gm.socket(view="players") as onlooker:
        onlooker.receive("state")
        with ana.socket() as socket:
            assert socket.receive("presence")["online"] == [ana.id]


async def test_the_client_keeps_to_the_view_and_to_the_server_that_it_is_given(gm):
    elsewhere = f"https://greffier.invalid/c/{gm.campaign}"
    link = await join(f"{elsewhere}#invite={gm.invites['gm']}", "Gil", server=gm.server.url)
    secret = gm.play("roll", {"notation": "d6"}, visibility="blind")["seq"]
    async with Client(f"{elsewhere}#{link.partition('#')[2]}", view="players", server=f"{gm.server.url}/") as table:
        own = await table.send("roll", {"notation": "d6"}, visibility="blind")
        read = [
            await table.entry(secret),
            await anext(table.entries(secret - 1)),
            await anext(table.entries(own.seq - 1)),
        ]
        assert [each.hidden for each in read] == [True] * 3
        assert (table.campaign, await table.systems()) == (gm.campaign, gm.server.http.get("/api/v1/systems").json())
    with pytest.raises(BadLink, match="server's address"):
        Client(link, server="127.0.0.1:8765")


def secrets_of(member):
    return [move.get("secret", False) for move in member.get("waiting")["moves"]]


@pytest.mark.parametrize(("visibility", "is_secret"), [("public", False), ("private", True), ("blind", True)])
def test_a_request_is_as_secret_as_it_was_made(gm, visibility, is_secret):
    ana = gm.invite("Ana")
    asked = {"type": "roll", "args": {"notation": "d6", "character": ana.create("aventures")}}
    gm.play("request", {"command": asked}, visibility=visibility)
    assert secrets_of(ana) == [is_secret]


@pytest.mark.parametrize(("visibility", "is_secret"), [("public", False), ("private", True)])
def test_a_contest_is_as_secret_as_its_entry(gm, visibility, is_secret):
    ana = gm.invite("Ana")
    roll = ana.play("roll", {"notation": "d6"}, visibility=visibility)
    ana.play("contest", {"entry": roll["seq"], "reason": "Cocked"})
    assert secrets_of(gm) == [is_secret]


@pytest.mark.parametrize(("secrecy", "is_secret"), [({}, False), ({"hidden": True}, True), ({"alias": "Imp"}, True)])
def test_a_gms_move_is_secret_if_it_names_a_hidden_character(gm, secrecy, is_secret):
    ana = gm.invite("Ana")
    ana.create("aventures", "Alix", SHEET)
    goblin = gm.create("aventures", "Goblin", SHEET)
    gm.play("aventures.start_combat")
    assert secrets_of(gm) == [False]
    gm.play("character.update", {"character": goblin, "name": "Goblin king", **secrecy})
    assert (secrets_of(gm), secrets_of(ana)) == ([is_secret], [False])


def test_a_gms_move_is_secret_if_it_holds_masked_words(gm):
    ana = gm.invite("Ana")
    contest = ana.play("contest", {"entry": ana.play("roll", {"notation": "d6"})["seq"], "reason": "An insult"})
    gm.play("mask", {"entry": contest["seq"], "reason": "Rude"})
    assert secrets_of(gm) == [True]
