"""Alix, who is Ana's, and Basile, who is Bob's, against the GM's two goblins."""

import pytest

from tests.games.aventures.fighter import SHEET
from tests.games.offers import offers, options, tap
from tests.tabletop import Tabletop

DEFENCES = ["Parry", "Dodge", "Take the hit"]
GIFTS = [{"name": "Éclair", "cost": 1, "damage": 4}, {"name": "Onguent", "cost": 1, "healing": 3}]


class Fight(Tabletop):
    def __init__(self):
        super().__init__("aventures", options={"entered_dice": True})
        self.alix = self.create("Alix", SHEET | {"posture": "defensive"}, by=self.join("ana"))
        self.basile = self.create("Basile", SHEET | {"gifts": GIFTS}, by=self.join("bob"))
        self.goblins = [self.create(f"Goblin {number}", SHEET, hidden=True) for number in (1, 2)]

    def attack(self, character, opponent, face, **envelope):
        return self.play("aventures.attack", {"character": character, "opponent": opponent}, dice=[face], **envelope)

    def prompts(self, by):
        return [move["prompt"] for move in self.moves(by)]

    def pv(self):
        return [self.sheet(each)["pv"] for each in (self.alix, self.basile, *self.goblins)]


@pytest.fixture
def fight():
    return Fight()


def test_two_attacks_on_one_hero_are_two_moves_and_each_defence_answers_its_own(fight):
    for goblin in fight.goblins:
        fight.attack(goblin, fight.alix, 30)
    first, second = ((f"Goblin {number} hits Alix: which defence?", DEFENCES) for number in (1, 2))
    assert (offers(fight, "ana"), offers(fight, "gm")) == ([second, first], [])
    tap(fight, "ana", "Parry", 20, rank=1)
    assert (offers(fight, "ana"), offers(fight, "gm")) == ([second], [])
    tap(fight, "ana", "Take the hit")
    assert (offers(fight, "ana"), offers(fight, "gm")) == ([], [("Goblin 2 hits Alix", ["Roll damage"])])
    tap(fight, "gm", "Roll damage", 4)
    assert (fight.pv(), fight.moves()) == ([6, 10, 10, 10], [])


def test_the_defence_against_a_blind_attack_goes_to_the_gm(fight):
    fight.attack(fight.goblins[0], fight.alix, 30, visibility="blind")
    assert (offers(fight, "ana"), offers(fight, "gm")) == ([], [("Goblin 1 hits Alix: which defence?", DEFENCES)])


@pytest.mark.parametrize(
    ("target", "by", "prompt"),
    [("alix", "ana", "Basile hits Alix: which defence?"), ("goblin", "bob", "Basile hits Goblin 1")],
)
def test_an_in_extremis_that_turns_a_miss_into_a_hit_brings_the_defence_or_the_damage(fight, target, by, prompt):
    fight.attack(fight.basile, fight.alix if target == "alix" else fight.goblins[0], 63, by="bob")
    assert offers(fight, "bob") == [("An in extremis would save Basile’s roll", ["Adventure die"])]
    tap(fight, "bob", "Adventure die", 6)
    assert fight.prompts(by) == [prompt]


def test_a_turn_offers_the_foes_who_stand_and_a_damaging_gift_asks_for_one(fight):
    fight.play("aventures.start_combat")
    turn = ("Round 1: Basile to attack", ["Goblin 1", "Goblin 2", "Éclair · 1 PSY", "Posture", "Pass"])
    assert offers(fight, "bob") == [turn]
    fight.play("aventures.wound", {"character": fight.goblins[0], "pv": 20})
    assert options(fight, "bob", "Éclair · 1 PSY") == {"opponent": ["Goblin 2"]}
    tap(fight, "bob", "Éclair · 1 PSY", 30, opponent=fight.goblins[1])
    tap(fight, "bob", "Roll damage")
    assert (fight.pv(), fight.sheet(fight.basile)["psy"]) == ([10, 10, -10, 6], 4)


def test_the_gm_is_told_when_a_round_or_the_combat_is_over(fight):
    fight.play("aventures.start_combat", {"bystanders": [fight.basile, fight.goblins[1]]})
    assert [fight.prompts(by) for by in ("bob", "gm")] == [[], ["Round 1: Goblin 1 to attack"]]
    tap(fight, "ana", "Pass")
    tap(fight, "gm", "Pass")
    assert offers(fight, "gm") == [("Round 1: everyone has had their turn", ["Next round", "End the combat"])]
    fight.play("aventures.wound", {"character": fight.goblins[0], "pv": 10})
    assert offers(fight, "gm") == [("Only one side is still standing", ["End the combat"])]


def test_in_a_crowded_campaign_a_combat_waits_only_for_those_involved(fight, monkeypatch):
    monkeypatch.setattr("greffier_domain.limits.CHARACTERS_IN_A_SCENE", 3)
    fight.play("aventures.start_combat")
    assert [fight.prompts(by) for by in ("ana", "bob", "gm")] == [[], [], []]
    fight.attack(fight.goblins[0], fight.alix, 90)
    assert [fight.prompts(by) for by in ("ana", "bob", "gm")] == [["Round 1: Alix to attack"], [], []]


LOST_HIT = "Basile’s attack on Goblin 1 comes to nothing"


@pytest.mark.parametrize(
    ("type", "args", "told", "lost"),
    [
        ("aventures.next_round", {}, "The combat goes on; Round 2", [LOST_HIT]),
        ("aventures.end_combat", {}, "The combat ends", [LOST_HIT]),
        ("scene.start", {"title": "Après"}, "Scene: Après", ["the combat breaks off in round 1", LOST_HIT]),
    ],
)
def test_what_would_be_lost_is_told_first_and_logged(fight, type, args, told, lost):
    fight.play("aventures.start_combat")
    fight.attack(fight.basile, fight.goblins[0], 30)
    assert fight.preview(type, args)["notices"] == [f"Beware: {each}." for each in lost]
    assert fight.entry(fight.play(type, args)["seq"], "ana")["text"] == "; ".join([told, *lost])


def test_the_players_choose_who_takes_their_initiative(fight):
    fight.play("aventures.start_combat")
    assert fight.refused("aventures.take_initiative", {"character": fight.alix}).code == "initiative_not_offered"
    fight.play("aventures.offer_initiative")
    first = ["The players choose who acts first"]
    assert [fight.prompts(by) for by in ("ana", "bob", "gm")] == [first, first, []]
    tap(fight, "bob", "Take the initiative")
    assert [fight.prompts(by) for by in ("ana", "bob", "gm")] == [[], ["Round 1: Basile to attack"], []]


def test_a_strat_point_counts_down_for_everyone_until_someone_ends_it(fight):
    def countdowns():
        return [[move["seconds"] for move in fight.moves(by) if "seconds" in move] for by in ("ana", "bob", "gm")]

    fight.play("aventures.start_combat")
    fight.play("aventures.ask_strat", by="ana")
    tap(fight, "gm", "Grant 2 minutes")
    assert countdowns() == [[120]] * 3
    tap(fight, "bob", "Back to the combat")
    assert countdowns() == [[]] * 3


def test_the_groups_pv_are_lowered_and_restored_at_once(fight):
    fight.play("aventures.wound", {"character": fight.alix, "pv": 3})
    fight.play("aventures.lower_group_pv")
    assert fight.pv() == [1, 1, 10, 10]
    fight.play("aventures.restore_group_pv")
    assert fight.pv() == [7, 10, 10, 10]


def test_a_healing_gift_heals_its_patient_up_to_their_maximum(fight):
    use = {"character": fight.basile, "gift": "Onguent", "patient": fight.alix}
    fight.play("aventures.wound", {"character": fight.alix, "pv": 4})
    assert fight.refused("aventures.use_gift", use | {"gift": "Éclair"}, by="bob").code == "not_healing"
    healed = []
    for test, dice in (({"stat": "mental"}, [90]), ({}, None), ({}, None)):
        fight.play("aventures.use_gift", use | test, by="bob", dice=dice)
        healed.append(fight.sheet(fight.alix)["pv"])
    assert healed == [6, 9, 10]


def test_a_new_characters_points_count_down(fight):
    args = {"name": "C", "system": "aventures", "sheet": SHEET | {"physique": 70, "pv_max": 8}}
    assert {each["label"]: each["left"] for each in fight.preview("character.create", args)["budgets"]} == {
        "Stat points": -10,
        "PV and PSY": 2,
        "Skills": 4,
        "Gifts": 4,
    }
