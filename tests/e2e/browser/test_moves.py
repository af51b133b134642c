"""Play by tapping: the dock, the combat board and guided creation."""

from playwright.sync_api import expect

from tests.e2e.browser.seats import PHONE, expect_same_log, sent
from tests.installed import GAMES

LAPTOP = {"viewport": {"width": 1280, "height": 720}}
IN_SIGHT = """parts => parts.every((part) => {
    const { top, bottom } = part.getBoundingClientRect();
    return top >= 0 && bottom <= document.querySelector(".dock").getBoundingClientRect().top;
})"""


def test_a_fight_of_three_heroes_and_six_goblins_is_run_from_one_screen(party):
    table = party("aventures")
    api, third = table.api, GAMES.system("aventures").pregens[2]
    api.invite("Léa").create("aventures", third.name, third.sheet)
    gm, hero, name = table.seat(api, **LAPTOP), table.first, table.names[0]
    gm.press("Character")
    gm.press("Create a character", gm.dialog)
    gm.submit("Create", {"Character’s name": "Gobelin", "How many": "6"})
    ids = {character["name"]: key for key, character in api.state()["characters"].items()}
    assert sorted(set(ids) - {*table.names, third.name}) == [f"Gobelin {number}" for number in range(1, 7)]
    hero.press("Change posture", hero.sheet)
    hero.submit("Confirm", {"Posture": "Defensive"})
    gm.press("Start a combat")
    gm.submit("Confirm")

    for goblin in ("Gobelin 1", "Gobelin 2"):
        api.play("aventures.attack", {"character": ids[goblin], "opponent": ids[name]}, dice=[20])
    rows = gm.page.locator(".board li")
    expect(rows.filter(has_text="Has acted")).to_have_count(2)
    assert (rows.count(), rows.evaluate_all(IN_SIGHT)) == (9, True)

    hero.page.reload()
    expect(hero.prompt).to_have_text(f"Gobelin 2 hits {name}: which defence?")
    hero.press(f"Gobelin 1 hits {name}: which defence?", hero.prompts)
    hero.press("Parry", hero.prompts)
    expect(hero.page.locator(".strip .who")).to_contain_text("Parry")
    assert [args["attacker"] for _, args in sent(api, "aventures.defend")] == [ids["Gobelin 1"]]
    hero.go("Table")

    rows.filter(has_text="Gobelin 3").get_by_role("button", name="to attack").click()
    gm.press(third.name, gm.prompts.locator(".prompt"))
    expect(rows.filter(has_text="Has acted")).to_have_count(3)
    gm.press("Next round", gm.stage)
    expect(gm.dialog.locator(".notice").first).to_contain_text("Beware")
    gm.submit("Confirm")
    expect_same_log(api, gm, hero)


def test_forms_open_on_current_values_and_offer_only_what_would_be_accepted(party):
    table = party("aventures")
    api, hero, goblin = table.api, table.first, GAMES.system("aventures").pregens[0].sheet
    dead, _ = (api.create("aventures", name, goblin) for name in ("Araignée", "Zombie"))
    api.play("character.edit", {"character": dead, "patch": {"pv": -99}})
    api.play("aventures.set_posture", {"character": table.characters[0], "posture": "focus"})
    expect(hero.sheet).to_contain_text("Posture: focus")
    hero.press("Change posture", hero.sheet)
    expect(hero.field("Posture").locator(":checked")).to_have_text("Focus")
    hero.page.keyboard.press("Escape")
    hero.page.get_by_role("button", name="Épée bâtarde").click()
    expect(hero.field("Opponent").locator("option")).to_have_text(["Zombie", table.names[1]])


def test_the_strat_point_counts_down(party):
    table = party("aventures")
    table.api.create("aventures", "Ogre", GAMES.system("aventures").pregens[0].sheet)
    table.api.play("aventures.start_combat", {})
    table.first.press("Strat point", table.first.stage)
    table.gm.press("Grant 2 minutes", table.gm.prompts)
    expect(table.first.prompts.get_by_role("timer")).to_contain_text("1:")
    table.first.press("Back to the combat", table.first.prompts)
    expect(table.gm.prompts.get_by_role("timer")).to_have_count(0)


def test_a_knight_is_made_in_nine_steps_and_the_draft_survives_a_reload(visit, sqlite_server):
    api = sqlite_server.campaign("arthurian")
    seat = visit(api.invite("Élodie").link, **PHONE)
    seat.press("Create a character")
    expect(seat.dialog.locator(".trail button")).to_have_count(10)
    seat.fill({"Character’s name": "Énide"})
    seat.press("Next")
    seat.dialog.get_by_label("Name", exact=True).first.fill("Élevée en forêt")
    expect(seat.dialog.locator(".budgets li")).to_have_text(["Héroïque 0 of 1 left", "Remarquable 1 of 1 left"])
    seat.press("Next")
    seat.dialog.get_by_role("radiogroup", name="Arts").get_by_label("Remarquable").check()
    expect(seat.dialog.locator(".budgets li")).to_have_text(["Héroïque 2 of 2 left", "Remarquable 2 of 3 left"])

    seat.page.reload()
    seat.press("Create a character")
    expect(seat.dialog.locator("h3")).to_have_text("Gifts")
    seat.press("Next")
    seat.dialog.get_by_label("Name", exact=True).first.fill("Harpe")
    seat.press("Next")
    seat.fill({"Name": "devoir"})
    seat.press("Next")
    expect(seat.dialog.get_by_role("alert")).to_have_text("“devoir” is listed twice.")
    seat.fill({"Name": "Foi"})
    seat.press("Recap")
    expect(seat.dialog.locator(".notice").filter(has_text="role")).to_have_count(1)
    seat.submit("Create")
    [sheet] = [character["sheet"] for character in api.state()["characters"].values()]
    assert (sheet["gifts"]["arts"], sheet["vertus"]["Foi"], sheet["assets"]) == (3, 2, [])
    assert (sheet["past"], sheet["specialties"]) == (
        [{"name": "Élevée en forêt", "level": 4}],
        [{"name": "Harpe", "gift": "arts"}],
    )
