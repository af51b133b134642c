"""What holds while a hit is pending, what the fallen cannot do, and what a gift costs."""

import pytest

from tests.games.aventures.fighter import SHEET
from tests.games.offers import choice, offers, options, tap
from tests.tabletop import Tabletop

FIREBALL = {"name": "Feu", "cost": 3, "damage": 4}


class Skirmish(Tabletop):
    def __init__(self, **hero):
        super().__init__("aventures", options={"entered_dice": True})
        self.hero = self.create("Alix", SHEET | {"gifts": [FIREBALL]} | hero, by=self.join("ana"))
        self.goblin = self.create("Goblin", SHEET)

    def attack(self, character, face, args=None, **envelope):
        opponent = self.goblin if character == self.hero else self.hero
        args = {"character": character, "opponent": opponent, **(args or {})}
        return self.play("aventures.attack", args, dice=[face], **envelope)

    def turning(self, posture):
        return "aventures.set_posture", {"character": self.hero, "posture": posture}

    def posture(self):
        return self.sheet(self.hero)["posture"]


@pytest.mark.parametrize("in_combat", [True, False])
def test_an_offensive_hero_who_is_hit_cannot_turn_defensive_until_the_damage_is_dealt(in_combat):
    table = Skirmish(posture="offensive")
    if in_combat:
        table.play("aventures.start_combat")
    table.attack(table.goblin, 30)
    refused = table.refused(*table.turning("defensive"), by="ana")
    assert str(refused) == "Alix’s posture holds while an attack is pending. The GM may overrule this (overrule)."
    assert table.refused("aventures.defend", {"character": table.hero}, by="ana").code == "posture_forbids_defence"
    assert "Posture" not in [label for _, labels in offers(table, "ana") for label in labels]
    table.play("aventures.damage", {"character": table.goblin}, dice=[4])
    table.play(*table.turning("defensive"), by="ana")
    assert (table.sheet(table.hero)["pv"], table.posture()) == (6, "defensive")


def test_an_attacker_cannot_turn_offensive_between_the_hit_and_its_damage():
    table = Skirmish(posture="defensive")
    table.attack(table.hero, 30, by="ana")
    assert table.refused(*table.turning("offensive"), by="ana").code == "posture_locked"
    assert tap(table, "ana", "Roll damage", 2)["result"]["damage"] == 2


def test_a_miss_or_a_parried_hit_holds_no_posture():
    table = Skirmish(posture="offensive")
    table.attack(table.goblin, 61)
    table.play(*table.turning("defensive"), by="ana")
    table.attack(table.goblin, 60)
    tap(table, "ana", "Parry", 60)
    table.play(*table.turning("focus"), by="ana")
    assert table.posture() == "focus"


def test_an_adventure_die_changes_a_posture_at_once_even_under_a_hit():
    table = Skirmish(posture="offensive")
    table.attack(table.goblin, 30)
    table.play("aventures.adventure_die", {"character": table.hero}, by="ana", dice=[3])
    tap(table, "ana", "Change posture", posture="defensive")
    assert offers(table, "ana") == [("Goblin hits Alix: which defence?", ["Parry", "Dodge", "Take the hit"])]
    assert table.refused(*table.turning("offensive"), by="ana").code == "posture_locked"


@pytest.mark.parametrize("face", [30, 90])
def test_a_change_of_posture_does_not_tell_whether_a_blind_attack_hit(face):
    table = Skirmish()
    table.attack(table.goblin, face, visibility="blind")
    table.play(*table.turning("focus"), by="ana")
    table.play("aventures.start_combat")
    table.attack(table.goblin, face, visibility="blind")
    assert table.refused(*table.turning("defensive"), by="ana").code == "posture_locked"


@pytest.mark.parametrize(("wound", "code"), [(10, "in_a_coma"), (20, "dead")])
def test_the_gm_rolls_the_damage_of_a_hero_who_has_fallen_since_the_hit(wound, code):
    table = Skirmish()
    table.attack(table.hero, 30, by="ana")
    table.play("aventures.wound", {"character": table.hero, "pv": wound})
    assert table.refused("aventures.damage", {"character": table.hero}, by="ana").code == code
    assert (offers(table, "ana"), offers(table, "gm")) == ([], [("Alix hit Goblin before falling", ["Roll damage"])])
    tap(table, "gm", "Roll damage", 3)
    assert table.sheet(table.goblin)["pv"] == 7


def test_a_hero_in_a_coma_spends_no_adventure_die():
    table = Skirmish()
    table.attack(table.hero, 63, by="ana")
    table.play("aventures.wound", {"character": table.hero, "pv": 10})
    assert table.refused("aventures.adventure_die", {"character": table.hero}, by="ana").code == "in_a_coma"
    assert offers(table, "ana") == []
    table.play("aventures.heal", {"character": table.hero, "pv": 1})
    assert offers(table, "ana") == [("An in extremis would save Alix’s roll", ["Adventure die"])]


@pytest.mark.parametrize(
    ("hero", "label", "notices", "left"),
    [
        ({}, "Feu · 3 PSY", None, (10, 2)),
        ({"psy": 2, "posture": "focus"}, "Feu · 2 PSY", None, (10, 0)),
        ({"psy": 1}, "Feu · 1 PSY · 2 PV", ["For lack of PSY, Feu costs 2 PV."], (8, 0)),
        ({"psy": 0, "pv": 3}, "Feu · 3 PV", ["For lack of PSY, Feu costs 3 PV and brings a coma."], (0, 0)),
        (
            {"psy": 0, "pv_max": 1},
            "Feu · 3 PV",
            ["For lack of PSY, Feu costs 3 PV and brings death."],
            (-2, 0),
        ),
    ],
)
def test_a_gift_shows_its_cost_and_warns_of_the_pv_that_it_takes(hero, label, notices, left):
    table = Skirmish(**hero)
    table.play("aventures.start_combat")
    assert choice(table, "ana", label).get("notices") == notices
    use = {"character": table.hero, "gift": "feu"}
    assert table.preview("aventures.use_gift", use, by="ana").get("notices") == notices
    assert table.preview("aventures.attack", use | {"opponent": table.goblin}, by="ana").get("notices") == notices
    tap(table, "ana", label, 90, opponent=table.goblin)
    assert (table.sheet(table.hero)["pv"], table.sheet(table.hero)["psy"]) == left


def test_the_gifts_beyond_five_share_one_choice_which_warns_of_each():
    gifts = [FIREBALL | {"name": f"Don {cost}", "cost": cost} for cost in range(1, 8)]
    table = Skirmish(gifts=gifts)
    table.play("aventures.start_combat")
    assert options(table, "ana", "Another gift") == {"opponent": ["Goblin"], "gift": ["Don 6", "Don 7"]}
    assert choice(table, "ana", "Another gift")["notices"] == [
        "For lack of PSY, Don 6 costs 1 PV.",
        "For lack of PSY, Don 7 costs 2 PV.",
    ]


def test_the_cost_of_a_requested_gift_tells_nothing_of_a_hidden_sheet():
    table = Skirmish(psy=0)
    table.play("request", {"command": {"type": "aventures.use_gift", "args": {"character": table.hero, "gift": "Feu"}}})
    assert choice(table, "ana", "Go ahead")["notices"] == ["For lack of PSY, Feu costs 3 PV."]
    table.play("character.update", {"character": table.hero, "hidden": True})
    assert "notices" not in choice(table, "ana", "Go ahead")


def test_a_test_warns_of_the_change_of_posture_that_it_would_lose():
    table = Skirmish(psy=0)
    table.play("aventures.adventure_die", {"character": table.hero}, by="ana", dice=[3])
    lost = "The change of posture that the adventure die gave will be lost unless it is made first."
    cost = "For lack of PSY, Feu costs 3 PV."
    commands = [
        ("test", {"stat": "mental"}),
        ("attack", {"opponent": table.goblin, "gift": "Feu"}),
        ("use_gift", {"gift": "Feu", "stat": "mental"}),
        ("use_gift", {"gift": "Feu"}),
    ]
    assert [
        table.preview(f"aventures.{type}", {"character": table.hero, **args}, by="ana")["notices"]
        for type, args in commands
    ] == [[lost], [f"{lost} {cost}"], [f"{lost} {cost}"], [cost]]
