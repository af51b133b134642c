"""A campaign that starts from a ready game."""

from playwright.sync_api import expect

from tests.e2e.browser.rules_editor import check, unfold
from tests.e2e.browser.seats import PHONE


def test_a_ready_game_is_applied_as_it_came_and_its_sheets_are_made_and_changed(visit, sqlite_server, axe):
    api = sqlite_server.campaign("custom")
    starters = sqlite_server.http.get("/api/v1/systems/custom/starters?lang=en").json()["starters"]
    horror = next(each for each in starters if each["key"] == "horror")
    hero, monster = horror["pregens"][0]["name"], horror["pregens"][-1]["name"]
    gm = visit(f"{api.link}&new=")
    gm.dialog.get_by_role("button", name=horror["game"]["title"]).click()
    unfold(gm, "Actions", "Shoot")
    expect(gm.dialog.locator(".ranges")).to_contain_text("The target loses 1 to 10")
    check(gm, axe)
    gm.press("Apply the rules")
    for count in (1, 2):
        gm.dialog.locator(".pregen", has_text=monster).click()
        expect(gm.dialog.locator(".pregen", has_text=monster)).to_contain_text(f"{count} in play")
    assert api.preview("custom.define", {"game": horror["game"]})["patch"] == {}

    player = visit(api.invite("Élodie").link, **PHONE)
    expect(player.page.locator(".pregen").first).to_contain_text(hero)
    expect(player.page.locator(".pregen", has_text=monster)).to_have_count(0)
    player.press("Create a character")
    player.fill({"Character’s name": "Ada", "Dexterity": 80, "Search: Skills": "braw", "Brawl: Value": 55})
    for item in ("Lamp", "Rope"):
        player.unfolded("New item: Belongings").fill(item)
        player.page.keyboard.press("Enter")
    check(player, axe)
    player.submit("Create")
    player.press("Edit the sheet: Ada")
    player.unfold("Belongings")
    player.press("Lamp", player.dialog)
    player.fill({"Name": "Lantern"})
    player.press("Rope", player.dialog)
    player.press("Remove: Rope")
    player.submit("Save")

    made = {each["name"]: each for each in api.state()["characters"].values()}
    assert {name: each.get("hidden") for name, each in made.items()} == {
        "Ada": None,
        monster: True,
        f"{monster} 2": True,
    }
    stats, lists = made["Ada"]["sheet"]["stats"], made["Ada"]["sheet"]["lists"]
    assert stats["Strength"] in range(15, 91, 5)
    assert [lists["Skills"][skill]["stats"]["Value"] for skill in ("Brawl", "Dodge")] == [55, 40]
    assert list(lists["Belongings"]) == ["Lantern"]
