"""What a tap on a sheet or in the dock opens, and what it warns of."""

from playwright.sync_api import expect

from tests.e2e.browser.seats import sent


def opened(table, kind, **args):
    return table.api.play(f"arthurian.open_{kind}", args)["result"]["trial"]


def tap(seat, stat):
    seat.sheet.get_by_role("button", name=stat).first.click()


def test_a_gift_tapped_on_ones_turn_in_an_opposition_is_ones_step(party):
    table = party("arthurian", entered_dice=True)
    hero, (one, other) = table.first, table.characters
    opposition = opened(table, "opposition", name="La joute", character=one, opponent=other)
    trial = opened(table, "trial", name="Le gué", difficulty=20)
    expect(hero.prompts).to_contain_text("Le gué")
    for name in ("La joute", "Le gué"):
        tap(hero, "Combat")
        expect(hero.field("Trial").locator(":checked")).to_have_text(name)
        hero.submit("Roll", dice="1")
    assert [args["trial"] for _, args in sent(table.api, "arthurian.act")] == [opposition, trial]


def test_an_open_work_takes_arts_and_leaves_other_gifts_a_plain_roll(party):
    table = party("arthurian", entered_dice=True)
    hero, work = table.first, opened(table, "work", name="Le lai", difficulty=20, duration="un mois")
    expect(hero.prompts).to_contain_text("Le lai")
    for gift in ("Combat", "Arts"):
        tap(hero, gift)
        hero.submit("Roll", dice="1")
    assert [args.get("trial") for _, args in sent(table.api, "arthurian.act")] == [None, work]


def test_a_sacrifice_of_the_last_level_warns_and_the_dock_then_offers_to_recover(party):
    table = party("arthurian", entered_dice=True)
    hero = table.first
    table.api.play("character.edit", {"character": table.characters[0], "patch": {"gifts": {"prouesse": 2}}})
    opened(table, "trial", name="Le gué", difficulty=9)
    hero.press("Sacrifice", hero.prompts)
    hero.fill({"Gift": "Prouesse", "Levels": 2})
    warning = "Prouesse will fall to 0: the character cannot act again until they recover."
    expect(hero.dialog.locator(".notice")).to_have_text([warning])
    hero.submit("Confirm")
    expect(hero.prompts.get_by_role("button")).to_have_text(
        ["Recover Prouesse", "Move the loss of Prouesse", "Give up"]
    )
    hero.press("Recover Prouesse", hero.prompts)
    hero.submit("Confirm", {"Restorative activity": "Une nuit de sommeil"})
    expect(hero.prompts.get_by_role("button")).to_have_text(["Act", "Sacrifice", "Rush", "Give up"])


def test_a_gift_that_takes_pv_says_so_on_its_button_and_in_its_form(party):
    table = party("aventures", entered_dice=True)
    hero, patch = table.first, {"psy": 1, "gifts": [{"name": "Foudre", "cost": 3, "damage": 4}]}
    table.api.play("character.edit", {"character": table.characters[0], "patch": patch})
    table.api.play("aventures.start_combat", {})
    hero.press("Foudre · 1 PSY · 2 PV", hero.prompts)
    expect(hero.dialog).to_contain_text("Foudre · 1 PSY · 2 PV")
    expect(hero.dialog.locator(".notice")).to_have_text(["For lack of PSY, Foudre costs 2 PV."])
    hero.submit("Roll", dice="50")
    assert {name: table.api.entries()[-1]["result"][name] for name in ("psy_spent", "pv_spent")} == {
        "psy_spent": 1,
        "pv_spent": 2,
    }


def test_an_nd_is_typed_as_the_book_writes_it_and_a_new_talent_asks_for_its_domain(party):
    table = party("ardri", entered_dice=True)
    hero, patch = table.first, {"force": 6, "domains": {"corps": 1}, "xp": 5}
    table.api.play("character.edit", {"character": table.characters[0], "patch": patch})
    tap(hero, "Corps")
    hero.submit("Roll", {"Opponent’s ND": "-2", "Situation’s ND": "– 1"}, dice="9 10 11")
    assert table.api.entries()[-1]["result"]["threshold"] == 6 + 1 - 2 - 1

    hero.go("Sheet")
    hero.press("Spend experience", hero.sheet)
    hero.fill({"Talent": "Nage"})
    hero.press("Confirm", hero.dialog)
    expect(hero.field("Domain")).to_have_accessible_description("“Nage” is a new talent. Choose its domain.")
    hero.submit("Confirm", {"Domain": "Corps"})


def test_the_options_of_a_duels_turn_are_those_of_the_attack_with_a_weapon_or_a_power(party):
    table = party("aube", entered_dice=True)
    hero, (one, other) = table.first, table.characters
    arms = {"weapons": [{"name": "Sabre", "damage": 3}], "powers": [{"name": "Choc", "damage": 2, "cost": 0}]}
    table.api.play("character.edit", {"character": one, "patch": arms})
    duel = table.api.play("aube.start_duel", {"characters": [one, other], "first": one})["result"]["duel"]
    hero.press("Details and options", hero.prompts)
    expect(hero.field("Weapon").locator(":checked")).to_have_text("Sabre")
    hero.submit("Roll", {"Power": "Choc"}, dice="50")
    assert sent(table.api, "aube.attack", "aube.pass") == [
        ("aube.attack", {"duel": duel, "character": one, "power": "Choc"})
    ]


def test_answering_a_group_request_warns_first_of_the_hit_that_could_be_banked(party):
    table = party("ardri", entered_dice=True)
    hero, rolls = table.first, [{"character": each, "domain": "corps"} for each in table.characters]
    table.members[0].play("ardri.act", rolls[0], dice=[1, 2, 1])
    table.api.play("request", {"command": {"type": "ardri.coordinate", "args": {"rolls": rolls}}})
    hero.press("Roll", hero.prompts)
    warning = "The spare hit of the previous roll will be lost unless it is banked first."
    expect(hero.dialog.locator(".notice")).to_have_text([warning])
    assert sent(table.api, "answer") == []
