"""Sheets, cards and panels as the server resolves them: over HTTP, at a past entry, and live on a socket."""

from contextlib import ExitStack

import orjson
import pytest

from greffier_domain import limits
from tests.games.aventures.fighter import SHEET
from tests.installed import GAMES
from tests.random_play import random_commands, seat_with_secrets


def layouts(member, *keys, lang="en", **params):
    return member.get("layouts", of=list(keys), lang=lang, **params)["layouts"]


def layout(member, key, **params):
    return layouts(member, key, **params)[key]


def every(found):
    """Each part of a layout, at any depth."""
    if isinstance(found, dict):
        if "kind" in found:
            yield found
        found = list(found.values())
    for item in found if isinstance(found, list) else ():
        yield from every(item)


def value(found, field):
    return next(part for part in every(found) if part.get("field") == field)


class Watcher:
    def __init__(self, member, socket, language="en"):
        self.member, self.socket, self.language = member, socket, language
        self.held = socket.receive("state").get("layouts", {})

    def watch(self, keys):
        if set(keys) != set(self.held):
            self.socket.send({"type": "watch", "layouts": keys})
            added = self.socket.receive("layouts")["layouts"]
            assert set(added) == set(keys) - set(self.held)
            self.held = {key: (self.held | added)[key] for key in keys}

    def hear(self, seq):
        """Gives what came with the entries up to that one."""
        told, heard = {}, 0
        while heard < seq:
            message = self.socket.receive("entry")
            for key, found in message.get("layouts", {}).items():
                assert found != self.held[key], "it was sent again unchanged"
                told[key] = self.held[key] = found
            heard = message["entry"]["seq"]
        return told

    def check(self):
        assert not any(found.get("faulty") for found in self.held.values() if found)
        assert self.held == layouts(self.member, *self.held, lang=self.language)


@pytest.fixture
def gm(sqlite_server):
    return sqlite_server.campaign("aventures")


def test_a_sheet_is_values_in_the_readers_words_with_ready_commands(gm):
    ana = gm.invite("Ana")
    hero = ana.create("aventures", "Alix", SHEET | {"physique": 60, "pv_max": 14, "pv": 9, "posture": "defensive"})
    sheet = layout(ana, f"sheet:{hero}", lang="fr")
    test = {"type": "aventures.test", "args": {"character": hero, "stat": "physique"}}
    assert (sheet["parts"][0]["kind"], sheet["parts"][0]["text"]) == ("line", "Posture : défensive")
    assert value(sheet, "physique") == {
        "kind": "stat",
        "label": "Physique",
        "value": "60",
        "unit": "%",
        "large": True,
        "character": hero,
        "field": "physique",
        "action": {"kind": "action", "label": "Test", "command": test, "character": hero},
    }
    gauge = {
        "kind": "gauge",
        "label": "PV",
        "value": 9,
        "maximum": 14,
        "style": "life",
        "character": hero,
        "field": "pv",
    }
    assert value(layout(ana, f"card:{hero}", lang="fr"), "pv") == gauge
    assert ana.send(test["type"], test["args"]).status_code == 200


def test_only_staff_get_the_actions_of_a_gm(sqlite_server):
    gm = sqlite_server.campaign("arthurian")
    ana = gm.invite("Ana")
    key = f"sheet:{ana.create('arthurian')}"

    def roles(member, **params):
        actions = (part for part in every(layout(member, key, **params)) if part["kind"] == "action")
        return {GAMES.command(action["command"]["type"]).role for action in actions}

    assert (roles(gm), roles(ana), roles(gm, view="players")) == ({"gm", "player"}, {"player"}, {"player"})


def test_a_work_is_not_called_a_trial(sqlite_server):
    gm = sqlite_server.campaign("arthurian")
    gm.play("arthurian.open_trial", {"name": "Le pont", "difficulty": 5})
    gm.play("arthurian.open_work", {"name": "Une épée", "difficulty": 9, "duration": "un hiver"})
    panels = [part for part in layout(gm, "table:arthurian")["parts"] if part.get("title")]
    assert [(panel["title"], panel["beside"][0]["label"]) for panel in panels] == [
        ("Trial: Le pont", "Close the trial"),
        ("Work: Une épée (un hiver)", "Close the work"),
    ]


def test_a_hidden_sheet_is_in_no_layout_and_an_offstage_character_is_like_none(gm):
    ana = gm.invite("Ana")
    secret = SHEET | {"pv_max": 7919, "pv": 7907, "weapons": [{"name": "Dard secret", "damage": "1d6"}]}
    masked = gm.create("aventures", "Mordred", secret, hidden=True, alias="Le chevalier noir", owner=ana.id)
    ghost, nobody = gm.create("aventures", "Spectre", secret, offstage=True), "0123456789abcdef"
    seq = gm.play("aventures.start_combat")["seq"]

    def keys(character):
        return [f"{kind}:{character}" for kind in ("sheet", "card", "row", "table:aventures")]

    asked = [*keys(masked), *keys(ghost), "board:aventures"]
    with ana.socket(layouts=asked) as socket, gm.socket(layouts=asked, view="players") as onlooker:
        told = [each.receive("state") for each in (socket, onlooker)]
        gm.play("character.edit", {"character": masked, "patch": {"pv": 7901}})
        heard = [each.receive("entry") for each in (socket, onlooker)]
    assert [message.get("layouts") for message in heard] == [None, None]
    told += [layouts(ana, "first", *asked), layouts(ana, *asked, at=seq + 1), layouts(gm, *asked, view="players")]
    told.append(ana.get("state", layouts=["first", *asked], at=seq))
    secrets = ("7919", "Dard secret", "Mordred", "Spectre")
    text = orjson.dumps([message.get("layouts", message) for message in told]).decode()
    assert [word for word in secrets if word in text.replace(masked, "").replace(ghost, "")] == []
    assert list(layouts(ana, *keys(ghost)).values()) == list(layouts(ana, *keys(nobody)).values()) == [None] * 4
    assert (layout(ana, "board:aventures")["fighters"], layout(ana, f"sheet:{masked}")) == ([masked], None)
    assert value(layout(gm, f"sheet:{masked}"), "pv")["maximum"] == 7919


def test_an_entry_brings_the_watched_layouts_that_it_changed_and_no_other(gm):
    hero, other = gm.create("aventures", "Alix", SHEET), gm.create("aventures", "Bran", SHEET)
    keys = [f"sheet:{hero}", f"card:{other}", "table:aventures"]
    with gm.socket(layouts=keys) as socket, gm.socket() as plain:
        watcher = Watcher(gm, socket)
        assert (list(watcher.held), "layouts" in plain.receive("state")) == (keys, False)
        assert watcher.hear(gm.play("roll", {"notation": "1d6", "character": hero})["seq"]) == {}
        told = watcher.hear(gm.play("character.edit", {"character": hero, "patch": {"pv": 2}})["seq"])
        assert {key: value(found, "pv")["value"] for key, found in told.items()} == {f"sheet:{hero}": 2}
        watcher.watch(keys[1:])
        assert watcher.hear(gm.play("character.edit", {"character": hero, "patch": {"pv": 3}})["seq"]) == {}
        assert watcher.hear(gm.play("character.retire", {"character": other})["seq"]) == {f"card:{other}": None}
        assert not any("layouts" in plain.receive() for _ in range(4))


def test_masked_and_erased_words_leave_the_watched_layouts(sqlite_server):
    gm = sqlite_server.campaign("arthurian")
    bob, key = gm.invite("Bob"), "table:arthurian"
    edit = gm.play("arthurian.open_trial", {"name": "Gros mot", "difficulty": 5})
    with ExitStack() as stack:
        watchers = [Watcher(each, stack.enter_context(each.socket(layouts=[key]))) for each in (gm, bob)]

        def shown_after(type):
            seq = gm.play(type, {"entry": edit["seq"], "reason": "Insulte"})["seq"]
            for watcher in watchers:
                watcher.hear(seq)
                watcher.check()
            return ["Gros mot" in str(watcher.held) for watcher in watchers]

        assert ["Gros mot" in str(watcher.held) for watcher in watchers] == [True, True]
        assert shown_after("mask") == [True, False]
        assert "Gros mot" not in str(layout(bob, key, at=edit["seq"]))
        assert shown_after("erase") == [False, False]
        assert "Trial: [erased text]" in str(watchers[1].held)


def test_a_client_that_comes_back_gets_its_layouts_again_only_if_the_table_has_moved(gm):
    hero = gm.create("aventures", "Alix", SHEET)
    held = gm.get("state")
    hello = {"has_state": True, "after": held["seq"], "hash": held["hash"], "layouts": [f"sheet:{hero}"]}
    with gm.socket(**hello) as socket:
        assert socket.receive() == {"type": "state", "seq": held["seq"], "hash": held["hash"]}
        gm.play("character.edit", {"character": hero, "patch": {"pv": 2}})
        assert socket.receive("entry")["layouts"] == layouts(gm, f"sheet:{hero}")
    with gm.socket(**hello) as socket:
        assert socket.receive("state")["layouts"] == layouts(gm, f"sheet:{hero}")


def test_the_first_state_can_bring_the_first_screen_even_in_a_crowd(gm):
    ana = gm.invite("Ana")
    hero = ana.create("aventures", "Zoé", SHEET)
    listed = [{"name": f"Figurant {number}", "sheet": SHEET} for number in range(limits.CHARACTERS_IN_FULL + 1)]
    extra = gm.play("character.import", {"system": "aventures", "characters": listed})["result"]["characters"][0]
    first = ana.get("state", lean=True, layouts="first", lang="en")
    assert first["layouts"] == layouts(ana, f"table:aventures:{hero}", "board:aventures", f"sheet:{hero}")
    assert first["state"]["characters"][extra]["brief"]
    with ana.socket(lean=True, layouts=[f"card:{extra}"]) as socket:
        told = Watcher(ana, socket).hear(gm.play("character.edit", {"character": extra, "patch": {"pv": 2}})["seq"])
    assert value(told, "pv")["value"] == 2


def test_a_past_layout_marks_the_values_that_its_entry_moved(gm):
    hero = gm.create("aventures", "Alix", SHEET | {"pv_max": 14, "pv": 14})
    seq = gm.play("character.edit", {"character": hero, "patch": {"pv": 9, "equipment": [{"name": "Corde"}]}})["seq"]
    gm.play("note", {"text": "Bonsoir"})
    gm.play("character.edit", {"character": hero, "patch": {"pv": 1}})

    def moved(at):
        marked = (part for part in every(layout(gm, f"sheet:{hero}", at=at)) if part.get("moved"))
        return [(part.get("label") or part["text"], part.get("was"), part.get("value")) for part in marked]

    assert (moved(seq), moved(seq + 1)) == ([("PV", 14, 9), ("Corde", None, None)], [])


def test_a_bad_key_or_too_many_are_refused_and_the_socket_goes_on(gm):
    assert gm.request("GET", "layouts", params={"of": "sheet"}).json()["code"] == "unknown_layout"
    too_many = [f"card:{number}" for number in range(limits.LAYOUTS_AT_ONCE + 1)]
    assert gm.request("GET", "layouts", params={"of": too_many}).status_code == 422
    assert layouts(gm, "table:chess", "duel:x:y") == {"table:chess": None, "duel:x:y": None}
    with gm.socket() as socket:
        for keys in (["sheet:a:b"], too_many, [3], "sheet:a"):
            socket.send({"type": "watch", "layouts": keys})
            assert socket.receive("error", "layouts")["status"] == 422
        socket.send({"type": "watch", "layouts": ["board:aventures"]})
        assert socket.receive("layouts")["layouts"] == {"board:aventures": None}


@pytest.mark.parametrize("game", GAMES.systems)
def test_through_random_play_a_watcher_always_holds_what_a_fresh_read_gives(sqlite_server, game):
    gm = sqlite_server.campaign(game)
    player = seat_with_secrets(gm, game)

    def all_keys():
        state = gm.state()
        of_characters = [f"{kind}:{key}" for key in state["characters"] for kind in ("sheet", "card", "row")]
        of_duels = [f"duel:{key}:{each}" for key, duel in state["duels"].items() for each in duel["characters"]]
        panels = [f"table:{game}:{key}" for key in state["characters"]]
        return [f"table:{game}", f"board:{game}", f"ready:{game}", *panels, *of_characters, *of_duels]

    with ExitStack() as stack:
        seats = ((gm, "en"), (player, "en"), (player, "fr"))
        watchers = [Watcher(each, stack.enter_context(each.socket(lang=lang)), lang) for each, lang in seats]
        changes = 0
        for author, command in random_commands(gm, game, 60):
            keys = all_keys()
            for watcher in watchers:
                watcher.watch(keys)
            if (gm if author == gm.id else player).send(**command).is_success:
                seq = gm.get("me")["seq"]
                for watcher in watchers:
                    changes += len(watcher.hear(seq))
                    watcher.check()
        assert changes


def test_a_subtitle_whose_first_part_is_missing_begins_with_no_separator(sqlite_server):
    gm = sqlite_server.campaign("arthurian")
    assert (
        layout(
            gm,
            f"card:{gm.create('arthurian', 'A', {'age': 20, 'gifts': {'arts': 2}, 'vertus': {'devoir': 2}})}",
            lang="fr",
        )["subtitle"]
        == "20\u00a0ans"
    )
