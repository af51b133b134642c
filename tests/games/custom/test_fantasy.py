"""The scenes of the fantasy game, all at level 3, where Training is +2.

Brannoc has Might +3, Vigour +2, 6+3×6 = 24 HP and Defence 15. Ysolde has Wits +3, Vigour +1, 21 HP and 4 slots, and her
spells have a difficulty of 13. A goblin has Agility +2, 12 HP and Defence 13.
"""

import icepool
import pytest
from icepool import d4, d20

from tests.games.custom.ready import Ready, buttons_in, outcome
from tests.tabletop import GM


@pytest.fixture
def table():
    return Ready("fantasy")


@pytest.fixture
def brannoc(table):
    return table.heroes[0]


@pytest.fixture
def ysolde(table):
    return table.heroes[1]


def test_each_hero_has_their_own_weapons_and_spells_on_their_turn(table, brannoc, ysolde):
    goblin = table.add("Goblin", hidden=True)
    table.fight(ysolde, brannoc, goblin)
    assert table.choices("bob") == [
        "Attack: Dagger",
        "Blast: Fireball",
        "Blast: Frost spark",
        "Shield: Mantle of mist",
        "End my turn",
    ]
    table.choose("bob", "End my turn")
    assert table.choices("ana") == ["Attack: Hand axe", "Attack: Longsword", "Drink: Healing draught", "End my turn"]
    assert outcome(table.choose("ana", "Attack: Longsword", 8, 4, opponent=goblin)) == "Hit"
    table.choose("ana", "End my turn")
    assert (table.choices(GM), table.gauge(goblin, "HP")) == (["Attack: Rusty blade"], 12 - 7)


def test_a_goblins_sheet_fits_on_a_card(table):
    goblin = table.add("Goblin")
    card, sheet = (set(dict(buttons_in(table.layout(f"{kind}:{goblin}")["parts"]))) for kind in ("card", "sheet"))
    assert (sheet - card, ("Rusty blade", "Attack") in card) == ({(None, "Give")}, True)
    assert (set(table.sheet(goblin)["gauges"]), set(table.sheet(goblin)["lists"])) == (
        {"HP"},
        {"Weapons", "Potions", "Gear"},
    )


@pytest.mark.parametrize(
    ("inputs", "dice", "total"),
    [
        ({"Advantage": True}, [4, 11], 14),
        ({"Disadvantage": True}, [4, 11], 7),
        ({"Advantage": True, "Disadvantage": True}, [4], 7),
    ],
)
def test_advantage_is_a_switch(table, brannoc, inputs, dice, total):
    assert table.tap(brannoc, "Check", *dice, on="Might", inputs=inputs)["result"]["total"] == total


def test_with_a_blessing_a_natural_20_still_doubles_every_damage_die(table, brannoc):
    ogre = table.add("Ogre")
    patch = {"lists": {"Weapons": {"Longsword": {"dice": {"Damage": "1d8+1d4+1"}}}}}
    table.play("character.edit", {"character": brannoc, "patch": patch})
    table.tap(table.heroes[2], "Bless", on="Dawn prayer", targets=[brannoc])
    assert outcome(table.tap(brannoc, "Attack", 19, 1, 5, 2, on="Longsword", opponent=ogre)) == "Hit"
    assert table.gauge(ogre, "HP") == 50 - (5 + 2 + 1 + 3)
    hit = table.tap(brannoc, "Attack", 20, 3, 5, 2, 8, 4, on="Longsword", opponent=ogre)
    assert (hit["result"]["total"], outcome(hit), table.gauge(ogre, "HP")) == (
        28,
        "Critical hit",
        39 - (5 + 2 + 8 + 4 + 1 + 3),
    )


def test_the_odds_of_a_blessed_attack_with_advantage_are_exact(table, brannoc):
    table.play("condition.set", {"character": brannoc, "name": "blessed"})
    order = table.order(brannoc, "Attack", "Longsword", opponent=table.add("Goblin"), inputs={"Advantage": True})
    hits = icepool.map(lambda die, more: die == 20 or (die > 1 and die + more + 5 >= 13), d20.highest(2), d4)
    assert table.odds("custom.test", order["args"]).success == hits.probability(True)


def test_a_fireball_costs_one_slot_and_rolls_its_damage_once(table, ysolde):
    goblins = [table.add(name, hidden=True) for name in ("Goblin", "Goblin", "Ember goblin")]
    table.tap(ysolde, "Blast", 3, 2, 4, 2, on="Fireball", targets=goblins)
    assert (table.gauge(ysolde, "Spell slots"), [table.gauge(each, "HP") for each in goblins]) == (3, [12] * 3)
    for goblin, face in zip(goblins, (10, 11, 11), strict=True):
        (save, _) = next(move["choices"] for move in table.moves() if move["character"] == goblin)
        table.play(save["command"]["type"], save["command"]["args"], dice=[face])
    # 11 in full, 11/2 on a save, and 11/2/2 for the one that resists fire.
    assert [table.gauge(each, "HP") for each in goblins] == [12 - 11, 12 - 5, 12 - 2]


def test_a_spell_with_no_slot_is_refused(table, ysolde):
    table.move(ysolde, "Spell slots", -4)
    order = table.order(ysolde, "Blast", "Fireball", targets=[table.add("Goblin")])
    assert str(table.refused("custom.test", order["args"], by="bob")) == "Spell slots: this takes 1, with 0 left."


def test_temporary_hit_points_go_first(table, ysolde):
    table.tap(ysolde, "Shield", 2, on="Mantle of mist")
    hit = table.tap(table.add("Ogre"), "Attack", 15, 2, 3, on="Tree trunk", opponent=ysolde)
    assert (table.gauge(ysolde, "Temporary HP"), table.gauge(ysolde, "HP"), hit["result"]["values"]) == (
        0,
        21 - (9 - 6),
        [0, 18],
    )


@pytest.mark.parametrize(("damage", "face", "keeps"), [(4, 9, True), (4, 8, False), (20, 9, True), (20, 8, False)])
def test_damage_to_a_caster_asks_for_a_roll_to_keep_their_spell(table, brannoc, damage, face, keeps):
    mael = table.heroes[2]
    table.tap(mael, "Bless", on="Dawn prayer", targets=[brannoc])
    table.move(mael, "HP", -damage)
    table.choose("cy", "Keep the spell", face)
    assert ("Concentrating" in table.conditions(mael)) == keeps


def test_poison_gives_disadvantage_for_two_rounds_and_ends_by_itself(table, brannoc):
    spider = table.add("Giant spider", hidden=True)
    table.fight(spider, brannoc)
    table.choose(GM, "Attack: Bite", 10, 1, opponent=brannoc)
    table.choose("ana", "Resist the venom", 9)
    for rounds in (2, 1):
        table.play("turns.next")
        assert table.conditions(brannoc) == {"Poisoned": rounds}
        assert table.tap(brannoc, "Check", 18, 2, on="Might")["result"]["total"] == 5
        table.choose("ana", "End my turn")
    assert (table.conditions(brannoc), table.tap(brannoc, "Check", 18, on="Might")["result"]["total"]) == ({}, 21)


def test_a_hero_at_0_is_asked_for_a_death_save_on_each_turn_and_a_fallen_monster_is_passed_over(table, brannoc, ysolde):
    goblin = table.add("Goblin")
    table.fight(ysolde, goblin, brannoc)
    table.move(goblin, "HP", -12)
    table.move(brannoc, "HP", -30)
    for face, left in ((9, (2, 0)), (10, (2, 1)), (1, (0, 1))):
        assert table.play("turns.next")["result"]["participant"] == brannoc
        assert table.choices("ana") == ["Death save", "End my turn"]
        table.choose("ana", "Death save", face)
        assert (table.gauge(brannoc, "Last breaths"), table.gauge(brannoc, "Recovery")) == left
        table.play("turns.next")
    assert table.play("turns.next")["result"]["participant"] == ysolde


def test_healing_a_hero_at_0_clears_their_death_saves(table, brannoc):
    table.move(brannoc, "HP", -24)
    table.move(brannoc, "HP", -1)
    assert table.gauge(brannoc, "Last breaths") == 2
    table.tap(table.heroes[2], "Heal", 4, on="Mending touch", opponent=brannoc)
    assert (table.gauge(brannoc, "HP"), table.gauge(brannoc, "Last breaths")) == (4 + 2, 3)


def test_a_potion_is_given_to_another_hero_and_drunk(table, brannoc, ysolde):
    table.move(ysolde, "HP", -10)
    table.play("item.give", {"character": brannoc, "to": ysolde, "item": "Healing draught"}, by="ana")
    table.tap(ysolde, "Drink", 1, 3, on="Healing draught")
    left = [table.item(each, "Potions", "Healing draught")["quantity"] for each in (brannoc, ysolde)]
    assert (table.gauge(ysolde, "HP"), left) == (11 + 6, [1, 0])
    assert table.refused("custom.test", table.order(ysolde, "Drink", "Healing draught")["args"]).code == "cannot_pay"


def test_armour_that_changes_hands_changes_both_defences(table, brannoc, ysolde):
    table.play("item.give", {"character": brannoc, "to": ysolde, "item": "Mail shirt"}, by="ana")
    assert [table.sheet(each)["stats"]["Defence"] for each in (brannoc, ysolde)] == [10 + 1, 10 + 2 + 4]


def test_the_party_rests_in_one_step(table, brannoc, ysolde):
    rested = table.state()["characters"]
    table.move(brannoc, "HP", -9)
    table.move(ysolde, "Spell slots", -3)
    table.play("condition.set", {"character": ysolde, "name": "Poisoned"})
    table.play("custom.group", {"test": "Rest", "characters": table.heroes})
    assert table.state()["characters"] == rested


def test_a_level_raises_what_depends_on_it(table, ysolde):
    table.move(ysolde, "HP", -5)
    for _ in range(2):
        table.tap(ysolde, "Gain a level")
    stats, gauges, maxima = (table.sheet(ysolde)[place] for place in ("stats", "gauges", "maxima"))
    assert (stats["Level"], stats["Training"], stats["Spell difficulty"]) == (5, 3, 14)
    # Her slots, which play has not moved, follow their maximum. Her wound stays.
    assert (gauges["Spell slots"], gauges["HP"], maxima["HP"]) == (6, 16, 31)


def test_cover_raises_defence_while_it_lasts(table, brannoc):
    goblin = table.add("Goblin")
    table.play("condition.set", {"character": goblin, "name": "in cover"})
    assert outcome(table.tap(brannoc, "Attack", 9, on="Longsword", opponent=goblin)) == "Miss"
    table.play("condition.clear", {"character": goblin, "name": "In cover"})
    assert outcome(table.tap(brannoc, "Attack", 9, 1, on="Longsword", opponent=goblin)) == "Hit"


def test_a_player_cannot_set_the_difficulty_of_a_save(table):
    brannoc, spider = table.heroes[0], table.add("Giant spider")
    table.tap(spider, "Attack", 15, 1, on="Bite", opponent=brannoc)
    args = {"character": brannoc, "choice": "Resist the venom", "inputs": {"difficulty": 1}}
    assert table.refused("custom.follow", args, by="ana").code == "unknown_name"


def test_a_refusal_about_ones_own_sheet_is_told_even_against_a_hidden_foe(table):
    ysolde, goblin = table.heroes[1], table.add("Goblin", hidden=True)
    table.move(ysolde, "Spell slots", -9)
    args = {"character": ysolde, "test": "Blast", "item": "Fireball", "targets": [goblin]}
    refused = table.refused("custom.test", args, by="bob")
    assert (refused.code, refused.read_hidden) == ("cannot_pay", False)


def test_a_death_save_is_owed_once_for_a_turn_and_no_longer_once_healed(table):
    brannoc, ysolde, _ = table.heroes
    table.move(brannoc, "HP", -24)
    table.fight(ysolde, brannoc)
    for step in ("turns.next", "turns.back", "turns.next"):
        table.play(step)
    assert table.choices("ana").count("Death save") == 1
    assert table.refused("custom.test", {"character": brannoc, "test": "Rest"}, by="ana").code == "requirement_not_met"
    table.move(brannoc, "HP", 5)
    table.move(brannoc, "HP", -5)
    assert "Death save" not in table.choices("ana")


def test_undoing_a_kill_shifts_no_later_turn(table):
    (brannoc, ysolde, mael), goblin = table.heroes, table.add("Goblin")
    table.fight(brannoc, goblin, ysolde, mael)
    kill = table.move(goblin, "HP", -12)["seq"]
    table.play("turns.pass", {"character": brannoc}, by="ana")
    table.play("turns.pass", {"character": ysolde}, by="bob")
    table.amend("undo", kill)
    assert (table.gauge(goblin, "HP"), table.state()["turns"]["turn"]) == (12, mael)


def test_a_lost_spell_ends_its_blessing_and_two_armours_count_as_one(table):
    brannoc, _, mael = table.heroes
    table.tap(mael, "Bless", on="Dawn prayer", targets=[brannoc])
    table.move(mael, "HP", -2)
    table.choose("cy", "Keep the spell", 2)
    assert (table.conditions(brannoc), table.conditions(mael)) == ({}, {})
    table.play("item.give", {"character": brannoc, "item": "Mail shirt", "to": mael})
    assert table.sheet(mael)["stats"]["Defence"] == 10 + 0 + 4
