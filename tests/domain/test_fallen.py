"""Characters who are down: in each game, in the turn order, and as players know it."""

import pytest

from greffier_domain.journal import recording
from tests.games.aube.conftest import Arena
from tests.tabletop import GM, Tabletop


def down(table, by=GM):
    return {each["name"] for each in table.state(by)["characters"].values() if each.get("down")}


def fell(table, character, **envelope):
    return table.play("aventures.wound", {"character": character, "pv": 10}, **envelope)


def step(table, type="turns.next"):
    result = table.play(type)["result"]
    return table.state()["characters"][result["participant"]]["name"], result["round"]


@pytest.fixture
def order(table, a, b, ogre):
    table.play("turns.roll", {"characters": [a, b, ogre]}, dice=[3, 2, 1])
    table.play("turns.next")


@pytest.mark.usefixtures("order")
class TestInTheTurnOrder:
    def test_the_turn_passes_over_the_fallen_both_ways_and_their_conditions_count(self, table, b):
        fell(table, b)
        table.play("condition.set", {"character": b, "name": "Saigne", "rounds": 3})
        steps = [step(table), table.state()["characters"][b]["conditions"][0]["rounds"], step(table, "turns.back")]
        assert steps == [("Ogre", 1), 2, ("Alix", 1)]
        assert table.state()["characters"][b]["conditions"][0]["rounds"] == 3
        table.play("aventures.heal", {"character": b, "pv": 1})
        assert step(table) == ("Basile", 1)

    @pytest.mark.parametrize("type", ["turns.remove", "character.retire", "character.update"])
    def test_they_do_not_inherit_the_turn_of_one_who_leaves(self, table, a, b, ogre, type):
        fell(table, b)
        args = {"participant": a} if type == "turns.remove" else {"character": a}
        left = table.play(type, args | ({"offstage": True} if type == "character.update" else {}))
        assert [table.state(by)["turns"]["turn"] for by in (GM, "bob")] == [ogre, ogre]
        table.amend("undo", left["seq"])
        assert table.state()["turns"]["turn"] == a

    def test_the_gm_may_still_give_them_the_turn(self, table, b):
        fell(table, b)
        assert table.play("turns.give", {"participant": b})["result"] == {"participant": b, "round": 1}

    def test_nobody_is_skipped_when_all_are_down(self, table, a, b, ogre):
        for character in (a, b, ogre):
            fell(table, character)
        assert step(table) == ("Basile", 1)

    @pytest.mark.parametrize(("visibility", "told"), [("public", ""), ("blind", "Ogre is down; ")])
    def test_passing_over_a_hidden_one_says_why_unless_players_know(self, table, ogre, visibility, told):
        fell(table, ogre, visibility=visibility)
        step(table)
        entry = table.entry(table.play("turns.next")["seq"], "ana")
        assert (entry["text"], down(table, "ana")) == (f"{told}The turn goes to Alix; round 2", {"Ogre"})

    def test_one_that_was_raised_in_secret_is_seen_standing_when_its_turn_comes(self, table, ogre):
        fell(table, ogre)
        table.play("aventures.heal", {"character": ogre, "pv": 5}, visibility="blind")
        step(table)
        assert (down(table), down(table, "ana")) == (set(), {"Ogre"})
        assert table.entry(table.play("turns.next")["seq"], "ana")["text"].startswith("Ogre is back in the fight")
        assert down(table, "ana") == set()

    @pytest.mark.parametrize(("version", "rank"), [(5, 1), (6, 2)])
    def test_the_fallen_kept_their_turn_before_version_6(self, table, a, b, ogre, version, rank):
        fell(table, b)
        inputs = table.inputs(GM)._replace(versions={"greffier": version})
        entry = recording.record(table.world, table.journal, GM, table.command("turns.next", {}), inputs)
        assert entry.result["participant"] == (a, b, ogre)[rank]


@pytest.mark.parametrize(("visibility", "known"), [("public", {"Ogre"}), ("private", set()), ("blind", set())])
def test_players_know_of_a_hidden_fall_if_the_log_told_them(table, ogre, visibility, known):
    wound = fell(table, ogre, visibility=visibility)["seq"]
    assert (down(table), down(table, "ana")) == ({"Ogre"}, known)
    table.amend("undo", wound)
    assert down(table, "ana") == set()


def test_an_edit_of_a_hidden_sheet_tells_nothing(table, ogre):
    table.play("character.edit", {"character": ogre, "patch": {"pv": 0}})
    assert (down(table), down(table, "ana")) == ({"Ogre"}, set())


def test_hiding_a_fallen_character_takes_nothing_back(table, b):
    fell(table, b)
    table.play("character.update", {"character": b, "hidden": True})
    assert down(table, "ana") == {"Basile"}


def test_a_knockout_fells_a_hidden_duellist():
    arena = Arena()
    shade = arena.fighter("Ombre", {"pv": 10}, hidden=True)
    arena.start(arena.a, shade)
    arena.attack(arena.a, 30)
    arena.defend(shade, "esquiver", 90)
    assert down(arena, "ana") == {"Ombre"}


def defining(table, *gauges):
    table.play("custom.define", {"game": {"title": "Jeu", "gauges": [{"max": 5, **each} for each in gauges]}})


@pytest.mark.parametrize(
    ("gauge", "is_down"),
    [
        ({"name": "Points de Vie"}, True),
        ({"name": "HP", "min": -5}, True),
        ({"name": "Mana"}, False),
        ({"name": "Endurance", "vital": True}, True),
        ({"name": "PV", "vital": False}, False),
    ],
)
def test_a_defined_game_fells_at_0_in_a_vital_gauge_and_keeps_that_of_a_hidden_character_secret(gauge, is_down):
    table = Tabletop("custom")
    table.join("ana")
    defining(table, gauge)
    goblin = table.create("Gobelin", {}, hidden=True)
    table.play("custom.gauge", {"character": goblin, "gauge": gauge["name"], "change": -5})
    assert (bool(down(table)), down(table, "ana")) == (is_down, set())


def test_sheets_follow_a_change_of_which_gauge_is_vital():
    table = Tabletop("custom")
    defining(table, {"name": "Cran"})
    table.create("Alix", {"gauges": {"Cran": 0}})
    defining(table, {"name": "Cran", "vital": True})
    assert down(table) == {"Alix"}
    table.amend("undo", table.world.seq)
    assert down(table) == set()
