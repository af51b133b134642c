"""A hero is made in short steps, and a sheet is edited in sections."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.seats import AXE_FINDINGS, PHONE, SCROLLS_SIDEWAYS, define_rules, sent
from tests.e2e.browser.test_creation_faults import creating
from tests.installed import GAMES

LONGEST_PAGE = 1.5 * PHONE["viewport"]["height"]
BONUSES = ["A level more in a Gift", "A level more in a Vertu", "Another specialty", "A magic asset, at Héroïque"]


def height(seat):
    return seat.dialog.evaluate("dialog => dialog.scrollHeight")


def knight(visit, server, **options):
    api = server.campaign("arthurian", **options)
    seat = visit(api.invite("Élodie").link, **PHONE)
    seat.press("Create a character")
    seat.fill({"Character’s name": "Énide", "Role": "Fée"})
    return api, seat


def made(api):
    [character] = api.state()["characters"].values()
    return character["sheet"]


def level(seat, name, word):
    return seat.dialog.get_by_role("radiogroup", name=name).get_by_label(word)


@pytest.mark.parametrize("game", GAMES.systems)
def test_every_step_is_short_on_a_phone_and_create_comes_last(visit, sqlite_server, axe, game):
    api = sqlite_server.campaign(game)
    define_rules(api, game)
    seat = visit(api.invite("Élodie").link, **PHONE)
    seat.press("Create a character")
    seat.fill({"Character’s name": "Énide"})
    seat.page.evaluate(axe)
    for left in reversed(range(seat.dialog.locator(".trail button").count() or 1)):
        assert (seat.page.evaluate(AXE_FINDINGS), seat.page.evaluate(SCROLLS_SIDEWAYS)) == ([], [])
        assert height(seat) < LONGEST_PAGE
        expect(seat.button("Create", seat.dialog)).to_have_count(0 if left else 1)
        if left:
            seat.press("Next")
    seat.submit("Create")
    seat.press("Edit the sheet: Énide")
    expect(seat.field("Notes")).to_be_visible()
    assert height(seat) < LONGEST_PAGE


def test_the_hero_bonus_is_one_choice_of_four_and_the_recap_shows_it(visit, sqlite_server):
    api, seat = knight(visit, sqlite_server)
    seat.press("3. Gifts")
    spread = {"Héroïque": ("Arts", "Combat"), "Remarquable": ("Esprit", "Nature", "Savoir")}
    for word, gifts in spread.items():
        for gift in gifts:
            level(seat, gift, word).check()
    seat.press("8. The hero bonus")
    expect(seat.dialog.locator(".offer > label")).to_have_text(BONUSES)
    seat.fill({BONUSES[3]: True, "Name": "Anneau de lune"})
    seat.fill({BONUSES[0]: True, "Your choice": "Combat → Légendaire"})
    seat.press("3. Gifts")
    expect(level(seat, "Combat", "Héroïque")).to_be_checked()
    expect(seat.dialog.locator(".budgets li")).to_have_text(["Héroïque 0 of 2 left", "Remarquable 0 of 3 left"])
    seat.press("Recap")
    expect(seat.dialog.get_by_role("row", name="Gifts").get_by_role("listitem")).to_have_text(
        ["Combat Légendaire", "Arts Héroïque", "Esprit, Nature, Savoir Remarquable", "Prouesse, Statut Commun"]
    )
    unspent = ["Age and past", "Specialties", "Vertus", "An oath", "Assets"]
    expect(seat.dialog.locator(".unspent button")).to_have_text(unspent)
    seat.submit("Create")
    assert (made(api)["gifts"]["combat"], made(api)["full_gifts"]["combat"], made(api)["assets"]) == (5, 5, [])


def test_a_house_rule_gives_two_choices_and_a_name_in_use_is_told_on_its_choice(visit, sqlite_server):
    api, seat = knight(visit, sqlite_server, arthurian={"hero_bonuses": 2})
    seat.press("4. Specialties")
    seat.field("Name").first.fill("Harpe")
    seat.press("8. The hero bonus")
    first, second = (seat.dialog.get_by_role("radiogroup", name=f"Choice {rank}") for rank in (1, 2))
    first.get_by_label(BONUSES[3]).check()
    first.get_by_label("Name").fill("Anneau de lune")
    second.get_by_label(BONUSES[2]).check()
    second.get_by_label("Name").fill("Harpe")
    expect(second.get_by_role("alert")).to_contain_text("“Harpe”")
    second.get_by_label("Name").fill("Lance")
    second.get_by_label("Gift", exact=True).select_option(label="Combat")
    seat.press("Recap")
    seat.submit("Create")
    assert made(api)["assets"] == [{"name": "Anneau de lune", "level": 4}]
    assert made(api)["specialties"] == [{"name": "Harpe", "gift": "arts"}, {"name": "Lance", "gift": "combat"}]


def test_starting_again_asks_first(visit, sqlite_server):
    seat = creating(visit, sqlite_server, "arthurian")
    seat.press("Start again")
    seat.press("Keep my draft")
    expect(seat.field("Character’s name")).to_have_value("Énide")
    seat.press("Next")
    seat.press("Start again")
    seat.press("Erase it all")
    expect(seat.field("Character’s name")).to_have_value("")
    expect(seat.button("Start again")).to_have_count(0)


def test_a_missing_name_leads_from_the_recap_back_to_its_field(visit, sqlite_server):
    seat = creating(visit, sqlite_server, "ardri")
    seat.fill({"Character’s name": ""})
    seat.press("Recap")
    seat.press("Create", seat.dialog)
    expect(seat.field("Character’s name")).to_be_focused()
    expect(seat.field("Character’s name")).to_have_attribute("aria-invalid", "true")


def test_a_gm_makes_an_adversary_on_one_page(party):
    table = party("ardri")
    table.gm.press("Character")
    table.gm.press("Create a character", table.gm.dialog)
    table.gm.submit("Create", {"Character’s name": "Loup", "Niveau de défi": 2})
    assert sent(table.api, "character.create")[-1][1]["sheet"]["challenge"] == 2


def test_a_refusal_opens_the_section_that_it_is_about(party):
    table = party("aventures")
    phone = table.first
    phone.press(f"Edit the sheet: {table.names[0]}")
    phone.unfold("Skills")
    phone.field("Bonus").first.fill("dix")
    phone.unfold("Skills")
    expect(phone.field("Bonus").first).to_be_hidden()
    phone.press("Save", phone.dialog)
    expect(phone.field("Bonus").first).to_be_focused()
