import pytest

from greffier_domain import limits
from tests.tabletop import Tabletop

SHEET = {
    "gifts": {"combat": 4, "savoir": 3},
    "vertus": {"loyaute": 2, "devoir": 4},
    "specialties": [{"name": "Sorcellerie", "gift": "savoir"}],
    "assets": [{"name": "Philtre", "level": 5}],
}


@pytest.fixture
def table():
    table = Tabletop("arthurian")
    table.join("ana")
    return table


@pytest.fixture
def hero(table):
    return table.create("Héros", SHEET, by="ana")


@pytest.fixture
def witch(table):
    return table.create("Sorcière", SHEET, hidden=True)


def open_trial(table, difficulty):
    return table.play("arthurian.open_trial", {"name": "Le gué", "difficulty": difficulty})["result"]["trial"]


def act(table, character, *faces, **args):
    return table.play("arthurian.act", {"character": character, "gift": "combat", **args}, dice=list(faces))


def trials(table):
    return table.state()["scene"]["systems"]["arthurian"]["trials"]


def test_undoing_the_sacrifice_that_passed_a_trial_returns_the_gift_and_the_trial(table, hero):
    trial = open_trial(table, 3)
    act(table, hero, 1, trial=trial)
    before = table.state()
    entry = table.play("arthurian.sacrifice", {"character": hero, "trial": trial, "gift": "combat", "levels": 2})
    assert [event["type"] for event in entry["events"]] == ["GiftSacrificed", "StepTaken", "TrialPassed"]
    assert "scene" not in table.state()
    table.amend("undo", entry["seq"])
    assert table.state() == before


def test_undoing_a_vertu_loss_that_stopped_at_one_returns_only_what_was_lost(table, hero):
    entry = table.play("arthurian.lose_vertu", {"character": hero, "vertu": "loyaute", "levels": 2, "reason": "Fuite"})
    assert [(event["type"], event["data"]["levels"]) for event in entry["events"]] == [("VertuLost", 1)]
    table.amend("undo", entry["seq"])
    assert table.sheet(hero)["vertus"] == SHEET["vertus"]


def test_undoing_a_step_keeps_the_later_ones_and_reopens_the_trial_that_they_no_longer_pass(table, hero):
    trial = open_trial(table, 7)
    first, *_ = (act(table, hero, face, trial=trial)["seq"] for face in (3, 2, 2))
    assert table.amend("undo", first)["result"]["undone"] == [first]
    assert (trials(table)[trial]["total"], trials(table)[trial]["steps"]) == (4, 2)


def test_a_correction_that_adds_a_vertu_keeps_the_gift_and_risk_dice(table, hero):
    entry = act(table, hero, 6, 5, risk=3)
    corrected = table.amend("correct", entry["seq"], args={"vertu": "devoir"}, dice=[4])
    assert [(die["purpose"], die["face"]) for die in corrected["dice"]] == [("gift", 6), ("vertu", 4), ("risk", 5)]
    assert (corrected["result"]["successes"], table.sheet(hero)["gifts"]) == (4, {"combat": 3, "savoir": 3})


def test_a_hidden_character_shows_its_successes_but_not_its_means(table, witch):
    entry = act(table, witch, 6, 5, 2, gift="savoir", specialty="Sorcellerie", vertu="devoir", assets=["Philtre"])
    seen = table.entry(entry["seq"], "ana")
    assert seen["text"] == "Sorcière — Savoir: 6, 5, 2 → 2 Succès (dice entered by hand)"
    assert [secret for secret in ("Sorcellerie", "devoir", "Philtre", "scores") if secret in str(seen)] == []


def test_a_player_gets_odds_against_a_hidden_opponent(table, hero, witch):
    opened = table.play("arthurian.open_opposition", {"name": "Joute", "character": witch, "opponent": hero})
    trial = opened["result"]["trial"]
    act(table, witch, 1, trial=trial)
    args = {"character": hero, "gift": "combat", "trial": trial}
    assert table.preview("arthurian.act", args, by="ana")["odds"]["success"] == 0.5


def test_short_of_magic_dice_never_persuade_a_player_character(table, hero, witch):
    plea = {"name": "Plaidoyer", "persuasion": True, "character": witch, "opponent": hero}
    assert table.refused("arthurian.open_opposition", plea).code == "never_persuaded_by_dice"
    assert table.refused("arthurian.open_opposition", {**plea, "magic": "Miracles"}).code == "magic_needs_specialty"
    table.play("arthurian.open_opposition", {**plea, "magic": "Sorcellerie"})
    table.play("arthurian.open_opposition", {**plea, "character": hero, "opponent": witch})
    assert len(table.state()["scene"]["systems"]["arthurian"]["oppositions"]) == 2


def test_a_retired_side_does_not_win_its_opposition(table, hero, witch):
    opened = table.play("arthurian.open_opposition", {"name": "Joute", "character": witch, "opponent": hero})
    trial = opened["result"]["trial"]
    act(table, witch, 3, trial=trial)
    table.play("character.retire", {"character": witch})
    assert act(table, hero, 1, trial=trial)["result"]["against"] == 3
    assert table.play("arthurian.close_trial", {"trial": trial})["text"] == "The Opposition “Joute” ends: Héros wins"


def test_a_player_with_two_characters_has_one_scene_privilegiee(table, hero):
    squire = table.create("Écuyer", SHEET, by="ana")
    table.play("arthurian.claim_scene", {"character": hero}, by="ana")
    table.play("scene.start", {"title": "Le lendemain"})
    assert table.refused("arthurian.claim_scene", {"character": squire}, by="ana").code == "privilege_spent"


def test_a_player_answering_a_dilemma_chooses_the_specialty(table, hero):
    args = {"character": hero, "sacrificed": "devoir", "upheld": "loyaute", "gift": "savoir"}
    request = table.play("request", {"command": {"type": "arthurian.dilemma", "args": args}})["result"]["request"]
    table.play("answer", {"request": request, "args": {"specialty": "Droit"}}, by="ana")
    assert table.sheet(hero)["specialties"] == [*SHEET["specialties"], {"name": "Droit", "gift": "savoir"}]
    assert table.sheet(hero)["gifts"] == SHEET["gifts"]


@pytest.mark.parametrize(
    ("command", "args"),
    [
        ("act", {"gift": "combat", "automatic": True}),
        ("act", {"gift": "combat", "overrule": True}),
        ("swear_oath", {"name": "Servir", "vertu": "devoir"}),
        ("make_amends", {"vertu": "devoir"}),
    ],
)
def test_a_player_cannot_give_themselves_what_the_gm_grants(table, hero, command, args):
    assert table.refused(f"arthurian.{command}", {"character": hero, **args}, by="ana").code == "gm_only"


def test_a_scene_holds_a_bounded_number_of_trials(table):
    for _ in range(limits.LIST_ITEMS):
        open_trial(table, 3)
    assert table.refused("arthurian.open_trial", {"name": "De trop", "difficulty": 3}).code == "limit_reached"


def test_a_step_is_rerolled_after_its_trial_has_ended(table, hero):
    trial = open_trial(table, 5)
    first, _ = (act(table, hero, face, trial=trial)["seq"] for face in (3, 2))
    assert table.amend("reroll", first, dice=[1])["result"]["undone"] == [first]
    assert (trials(table)[trial]["total"], trials(table)[trial]["steps"]) == (3, 2)


def test_amends_still_restore_the_whole_vertu_when_one_of_its_losses_is_undone(table):
    hero = table.pregens()[0]
    about = {"character": hero, "vertu": "loyaute"}
    assert table.sheet(hero)["vertus"]["loyaute"] == 4
    table.play("arthurian.break_oath", {"character": hero, "oath": table.sheet(hero)["oaths"][0]["name"]})
    loss = table.play("arthurian.lose_vertu", {**about, "levels": 1, "reason": "Fuite"})["seq"]
    table.play("arthurian.make_amends", about)
    assert (table.amend("undo", loss)["result"], table.sheet(hero)["vertus"]["loyaute"]) == ({"undone": [loss]}, 4)
