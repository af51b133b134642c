"""The browser has no defaults of its own, and raises no alarm over what the server adds."""

from playwright.sync_api import expect


def test_a_game_that_is_added_opens_on_the_servers_defaults_and_a_played_one_on_its_own(visit, sqlite_server):
    lenient = sqlite_server.campaign("arthurian", arthurian={"gm_grants_scores": False})
    for api, expected in ((sqlite_server.campaign("ardri"), True), (lenient, False)):
        gm = visit(api.link)
        gm.go("Backstage")
        gm.press("Options and rulings")
        gm.dialog.get_by_role("checkbox", name="Quêtes Arthuriennes").check()
        gm.submit("Save")
        options = api.state()["campaign"]["options"]["arthurian"]
        assert (options["gm_grants_scores"], options["edits_hold"]) == (expected, True)


def test_a_hidden_sheets_saved_roll_that_is_typed_out_stays_secret_with_no_alarm(visit, sqlite_server):
    api = sqlite_server.campaign("ardri")
    player, ogre = api.invite("Ana"), api.create("ardri", "Ogre", hidden=True)
    api.play("roll.save", {"character": ogre, "name": "Venom", "notation": "1d6+777"})
    gm = visit(api.link)
    gm.press("Roll dice")
    gm.field("Character").select_option(label="Ogre")
    gm.submit("Roll", {"Dice": "1d6+777", "Label": "Venom"})
    expect(gm.log.first).to_contain_text("Venom")
    expect(gm.page.locator("[data-alarm]")).to_have_count(0)
    assert (api.entries()[-1]["command"]["args"]["saved"], "Venom" in str(player.entries())) == (True, False)
