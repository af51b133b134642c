"""Forms made from schemas give back what they were given, plus what the user changed."""

from playwright.sync_api import expect

from greffier_games.custom.rules.definition import Game
from greffier_games.custom.rules.rulebook import rulebook_of
from tests.e2e.browser.seats import define_rules, sent
from tests.installed import GAMES


def test_each_games_sheet_goes_through_the_creation_and_editing_forms_unharmed(visit, sqlite_server):
    api = sqlite_server.campaign(*GAMES.systems)
    gm = visit(api.link)
    for game in GAMES.systems.values():
        define_rules(api, game.key)
        pregen = game.pregens[1]
        gm.press("Character")
        adding = "Change before adding: " if game.screen.defined_by else ""
        gm.dialog.get_by_role("button", name=adding + pregen.name).click()
        gm.submit("Create")
        if adding:
            gm.page.keyboard.press("Escape")
        gm.press(f"Edit the sheet: {pregen.name}")
        gm.submit("Save", {"Notes": "Gaucher"})
        [sheet] = [made["sheet"] for made in api.state()["characters"].values() if made["name"] == pregen.name]
        expected = game.sheet.parse({**pregen.sheet, "notes": "Gaucher"})
        if rules := game.screen.defined_by and api.state()["systems"][game.key]["game"]:
            expected = expected.written_for(rulebook_of(Game.load(rules)))
        assert sheet == expected.dump()
    assert [args["patch"] for _, args in sent(api, "character.edit")] == [{"notes": "Gaucher"}] * len(GAMES.systems)


def test_a_refusal_finds_its_field_inside_a_list(party):
    table = party("aube")
    phone = table.first
    phone.press(f"Edit the sheet: {table.names[0]}")
    phone.unfold("Weapons")
    phone.press("Add: Weapons")
    phone.page.keyboard.type("Blaster")
    damage = phone.dialog.get_by_role("group", name="Weapons").get_by_label("Damage").last
    damage.fill("beaucoup")
    phone.press("Save", phone.dialog)
    expect(damage).to_have_attribute("aria-invalid", "true")
    expect(damage).to_be_focused()
    damage.fill("2d6")
    phone.submit("Save")
    assert table.api.state()["characters"][table.characters[0]]["sheet"]["weapons"] == [
        {"name": "Sabre laser", "damage": 8},
        {"name": "Blaster", "damage": "2d6"},
    ]


def test_a_gm_locks_the_sheets_overrules_shared_state_and_offers_a_character(party):
    table = party("omnivers")
    gm, newcomer = table.gm, table.seat(table.api.invite("Zoé"))
    table.api.create("omnivers", "Le Passeur")
    gm.press("Le Passeur")
    gm.press("More", gm.sheet)
    gm.press("Name, player and secrecy")
    gm.submit("Save", {"Up for a player to take": True})
    gm.go("Backstage")
    gm.press("Options and rulings")
    gm.submit("Save", {"Only a GM creates and edits sheets": True})
    gm.press("Game state: Omnivers")
    gm.dialog.locator(".stepper input").fill("7")
    gm.submit("Save")

    expect(newcomer.button("Create a character")).to_have_count(0)
    newcomer.press("Take this character")
    expect(newcomer.sheet.get_by_role("heading", level=2)).to_have_text("Le Passeur")
    expect(newcomer.stage.locator(".track .here")).to_have_text("7")
    expect(newcomer.button("Edit the sheet: Le Passeur")).to_have_count(0)


def test_a_spectator_is_offered_nothing_to_send(party):
    table = party("aventures")
    spectator = table.seat(table.api.invite("Zoé", "spectator"))
    expect(spectator.page.locator(".card")).to_have_count(2)
    expect(spectator.page.locator(".live, .pane .button, .log > header .button")).to_have_count(0)


def test_a_games_shared_state_offers_its_plain_values_and_sends_what_was_changed(party):
    table = party("arthurian")
    gm = table.gm
    gm.go("Backstage")
    gm.page.get_by_role("button", name="Game state").click()
    expect(gm.dialog.locator("label, legend")).to_have_text(["Title of the Quête", "Reason"])
    gm.submit("Save", {"Title of the Quête": "Le Graal"})
    assert sent(table.api, "shared.edit") == [("shared.edit", {"system": "arthurian", "patch": {"title": "Le Graal"}})]
