"""Making a character: mistakes as they are typed, and the warnings at the end."""

from playwright.sync_api import expect

from tests.e2e.browser.seats import PHONE


def creating(visit, server, game):
    seat = visit(server.campaign(game).invite("Élodie").link, **PHONE)
    seat.press("Create a character")
    seat.fill({"Character’s name": "Énide"})
    return seat


def test_an_age_in_words_is_told_on_its_field_and_on_later_steps_until_it_is_corrected(visit, sqlite_server):
    seat = creating(visit, sqlite_server, "arthurian")
    seat.press("Next")
    seat.fill({"Age": "20 ans"})
    expect(seat.field("Age")).to_have_accessible_description("Must be a whole number.")
    seat.press("Next")
    expect(seat.dialog.locator(".notice p")).to_have_text("Age: Must be a whole number.")
    expect(seat.dialog.locator(".budgets")).to_have_count(0)
    seat.press("Correct it in step 2")
    expect(seat.field("Age")).to_have_accessible_description("Must be a whole number.")
    seat.fill({"Age": "30"})
    expect(seat.dialog.locator(".budgets li")).to_have_text(["Héroïque 1 of 1 left", "Remarquable 2 of 2 left"])
    expect(seat.dialog.get_by_role("alert")).to_have_count(0)


def test_two_assets_of_one_name_are_told_under_the_assets(visit, sqlite_server):
    seat = creating(visit, sqlite_server, "arthurian")
    seat.press("7. Assets")
    names = seat.dialog.get_by_label("Name", exact=True)
    for rank in (1, 4):
        names.nth(rank).fill("Épée")
    expect(seat.dialog.get_by_role("group", name="Assets").get_by_role("alert")).to_contain_text("“Épée”")
    expect(names.nth(4)).to_be_focused()
    names.nth(4).fill("Dague")
    expect(seat.dialog.locator(".budgets li")).to_have_text(["Remarquable 1 too many", "Commun 2 of 3 left"])
    expect(seat.dialog.get_by_role("alert")).to_have_count(0)


def test_a_mistake_below_a_blank_row_is_told_on_its_own_row(visit, sqlite_server):
    seat = creating(visit, sqlite_server, "aventures")
    seat.press("Next")
    skills = seat.dialog.get_by_role("group", name="Skills")
    skills.get_by_label("Name", exact=True).nth(1).fill("Nage")
    skills.get_by_label("Bonus").nth(1).fill("dix")
    expect(skills.get_by_label("Bonus").nth(1)).to_have_accessible_description("Must be a whole number.")


def test_a_gift_at_6_is_counted(visit, sqlite_server):
    seat = creating(visit, sqlite_server, "arthurian")
    seat.press("The whole sheet at once")
    seat.unfold("Gifts")
    seat.dialog.get_by_label("Value").first.select_option(label="6 · Parfait")
    seat.press("Make a hero step by step")
    seat.press("3. Gifts")
    expect(seat.dialog.get_by_role("radiogroup", name="Arts").get_by_label("Parfait")).to_be_checked()
    counted = ["Héroïque 1 of 2 left", "Remarquable 3 of 3 left", "Levels above Héroïque 1 too many"]
    expect(seat.dialog.locator(".budgets li")).to_have_text(counted)


def test_four_goblins_get_no_warning_about_the_budgets_of_heroes(party):
    table = party("aventures")
    gm = table.gm
    gm.press("Character")
    gm.press("Create a character", gm.dialog)
    gm.fill({"Character’s name": "Gobelin", "How many": "4", "Physique": 30, "PV max": 4})
    expect(gm.dialog.locator(".audience")).to_be_visible()
    expect(gm.dialog.locator(".notice, .budgets")).to_have_count(0)
    gm.submit("Create")
    expect(gm.log.first).to_contain_text("Gobelin 4")
    expect(gm.page.locator(".entry .notice, .toast")).to_have_count(0)
