"""What a GM does around the rolls: founding, secrets, replay, files and members."""

from playwright.sync_api import expect

from tests.e2e.browser.seats import sent
from tests.serving import ADMIN_KEY, Member


def test_a_gm_founds_a_campaign_shows_its_invite_and_recovers_it_from_another_browser(visit, sqlite_server):
    gm = visit(f"{sqlite_server.url}/#admin={ADMIN_KEY}")
    gm.page.get_by_label("Campaign name").fill("Les Tourbières")
    assert gm.page.url == f"{sqlite_server.url}/"
    gm.press("Create the campaign")
    expect(gm.page.get_by_role("alert")).to_have_text("Choose at least one game.")
    gm.page.get_by_role("checkbox", name="Ardri").check()
    gm.page.get_by_text("Options and rulings").click()
    gm.page.get_by_role("group", name="Ardri").get_by_role("combobox").select_option(index=1)
    gm.page.get_by_label("Players may enter real dice").check()
    gm.press("Create the campaign")

    expect(gm.dialog.get_by_role("img", name="QR code of the link")).to_be_visible()
    expect(gm.dialog.locator(".notice")).to_contain_text("Choose how your players join.")
    token = gm.page.evaluate("JSON.parse(localStorage['greffier.seats'])[0].token")
    api = Member(sqlite_server, gm.page.url.rpartition("/")[2], None, token, None)
    expect(gm.field("Invite link")).to_have_value(api.get("invites")["invites"]["player"]["link"])
    options = api.state()["campaign"]["options"]
    assert (options["entered_dice"], options["language"], options["ardri"]["tie_break"]) == (True, "en", "sum")

    again = visit(sqlite_server.url)
    again.page.get_by_label("Admin key").fill("wrong")
    again.press("Continue")
    expect(again.page.get_by_role("alert")).to_contain_text("This needs the admin key")
    again.page.get_by_label("Admin key").fill(ADMIN_KEY)
    again.press("Continue")
    again.press("Recover the GM’s link", again.page.get_by_role("listitem").filter(has_text="Les Tourbières"))
    again.press("Enter as GM")
    expect(again.button("Invite")).to_be_visible()
    expect(gm.page.get_by_role("alert")).to_contain_text("not valid, or no longer")


def test_a_campaign_founded_in_the_browser_has_the_servers_defaults(visit, sqlite_server):
    gm = visit(f"{sqlite_server.url}/#admin={ADMIN_KEY}")
    gm.page.get_by_label("Campaign name").fill("Brocéliande")
    gm.page.get_by_role("checkbox", name="Quêtes Arthuriennes").check()
    gm.press("Create the campaign")
    expect(gm.dialog.get_by_role("img", name="QR code of the link")).to_be_visible()
    token = gm.page.evaluate("JSON.parse(localStorage['greffier.seats'])[0].token")
    api = Member(sqlite_server, gm.page.url.rpartition("/")[2], None, token, None)
    options = api.state()["campaign"]["options"]["arthurian"]
    assert (options["gm_grants_scores"], options["edits_hold"]) == (True, True)
    assert options == sqlite_server.campaign("arthurian").state()["campaign"]["options"]["arthurian"]


def test_a_gm_changes_and_resets_house_rules_and_the_creation_form_follows(visit, sqlite_server):
    api = sqlite_server.campaign("aventures", aventures={"focus_bonus": 10})
    gm = visit(api.link)
    gm.go("Backstage")
    gm.press("Options and rulings")
    critical = gm.dialog.get_by_role("textbox", name="Critical success up to", exact=True)
    expect(gm.field("What armour does")).to_be_visible()
    expect(critical).to_be_hidden()
    gm.dialog.get_by_text("House rules (1 changed)").click()
    expect(gm.field("Bonus of the focus posture")).to_have_accessible_description("Book: 5")
    gm.press("Reset: Bonus of the focus posture")
    critical.fill("97")
    gm.fill({"Lowest bonus of a skill": 20})
    gm.dialog.get_by_text("House rules (2 changed)").click()
    gm.press("Save", gm.dialog)
    expect(critical).to_be_focused()
    expect(gm.dialog.get_by_role("alert")).to_contain_text("must stay below “Critical failure from” (96)")
    critical.fill("")
    gm.submit("Save")
    assert api.entries()[-1]["effects"][1:] == [
        "back to the book: “Bonus of the focus posture” goes from 10 to 5",
        "house rule: “Lowest bonus of a skill” goes from 10 to 20",
    ]
    gm.go("Table")
    gm.press("Character")
    gm.press("Create a character", gm.dialog)
    gm.press("Make a hero step by step")
    gm.press("Next")
    expect(gm.dialog).to_contain_text("A skill gives at least +20.")


def test_a_hidden_sheet_and_a_blind_roll_stay_off_a_players_screen_until_revealed(party):
    table = party("aventures")
    gm, phone = table.gm, table.first
    gm.press("Character")
    gm.press("Create a character", gm.dialog)
    gm.submit("Create", {"Character’s name": "Goule", "Sheet hidden from players": True, "Mental": 37})
    gm.press("Mental", gm.card("Goule"))
    gm.submit("Roll", seen_by="Blind: the GM alone")
    seq = table.api.entries()[-1]["seq"]

    phone.go("Table")
    expect(phone.card("Goule")).to_have_text("GGouleNPC hidden sheet")
    phone.go("Log")
    expect(phone.entry(seq)).to_have_text("Something stirs behind the screen…")
    gm.act_on(seq, "Reveal")
    expect(phone.entry(seq).locator(".who")).to_have_text("Goule · Mental")
    expect(phone.entry(seq).locator(".verdict small")).to_have_count(0)


def test_a_replay_moves_sheets_and_log_together_and_the_dice_are_charted(party):
    table = party("ardri")
    gm = table.gm
    gm.press("Start a session")
    gm.submit("Confirm", {"Title": "Veillée"})
    edits = [
        table.api.play("character.edit", {"character": table.characters[0], "patch": {"force": n}}) for n in (7, 8)
    ]
    last = table.api.play("roll", {"notation": "3d4"}, dice=[1, 4, 4])["seq"]
    gm.go("Archives")
    expect(gm.page.locator(".chart").get_by_role("img")).to_have_accessible_name("1 × 1, 2 × 0, 3 × 0, 4 × 2")
    expect(gm.page.locator(".chart")).to_contain_text("Too few rolls to conclude anything.")

    gm.press("Replay", gm.page.get_by_role("listitem").filter(has_text="Veillée"))
    force = gm.button("Force", gm.card(table.names[0]))
    expect(force).to_have_text("Force 5")
    gm.page.get_by_role("slider").fill(str(edits[0]["seq"]))
    expect(force).to_have_text("Force 5 → 7")
    expect(gm.log.first).to_have_attribute("data-key", str(edits[0]["seq"]))
    expect(gm.button("All actions")).to_have_count(0)
    gm.press("Next entry")
    expect(force).to_have_text("Force 7 → 8")
    gm.page.get_by_label("Go to entry").fill(str(edits[0]["seq"]))
    gm.page.keyboard.press("Enter")
    expect(force).to_have_text("Force 5 → 7")
    gm.press("Previous entry")
    expect(force).to_have_text("Force 5")
    gm.press("Play")
    expect(gm.log.first).to_have_attribute("data-key", str(last))

    table.api.play("character.edit", {"character": table.characters[0], "patch": {"force": 9}})
    gm.press("Back to live")
    expect(force).to_have_text("Force 9")
    expect(gm.log.first).to_have_attribute("data-key", str(last + 1))


def test_a_roster_is_previewed_before_it_is_imported_and_the_campaign_is_exported(party, tmp_path):
    table = party("aube")
    gm, roster = table.gm, tmp_path / "roster.csv"
    gm.go("Backstage")
    gm.press("Import a file")
    roster.write_text("Nom;Habileté;Vigueur;Intelligence;Volonté;PV\nZoé;beaucoup;50;50;50;30\n", "utf-8")
    gm.field("File").set_input_files(roster)
    expect(gm.dialog.get_by_role("alert")).to_contain_text("beaucoup")
    with gm.page.expect_download() as template:
        gm.press("Template, csv")
    template.value.save_as(tmp_path / "template.csv")
    gm.field("File").set_input_files(tmp_path / "template.csv")
    expect(gm.dialog.get_by_role("term")).to_have_text([table.names[0]])
    assert sent(table.api, "character.import") == []
    gm.submit("Import")
    assert len(table.api.state()["characters"]) == 3

    with gm.page.expect_download() as export:
        gm.press("Export the campaign")
    assert export.value.path().read_bytes() == table.api.request("GET", "export").content


def test_a_player_changes_phone_with_a_new_link_and_loses_the_table_when_removed(party, visit):
    table = party("ardri")
    gm, old = table.gm, table.first
    gm.go("Backstage")
    gm.press("Manage Élodie")
    gm.press("New link", gm.dialog)
    gm.submit("New link")
    expect(old.page.get_by_role("alert")).to_contain_text("not valid, or no longer")
    new = visit(gm.dialog.get_by_role("textbox").input_value())
    expect(new.sheet.get_by_role("heading", level=2)).to_have_text(table.names[0])

    gm.press("Close")
    gm.press("Manage Élodie")
    gm.press("Remove", gm.dialog)
    gm.submit("Confirm")
    expect(new.page.get_by_role("alert")).to_contain_text("You have been removed")
    assert sent(table.api, "member.remove")[0][1] == {"member": table.members[0].id, "renew_invites": True}


def test_a_forum_duel_is_found_waiting_opened_by_its_link_and_copied(party):
    table = party("aube", permalinks=True)
    ysane, dhorr = table.characters
    duel = table.api.play("aube.start_duel", {"characters": [ysane, dhorr], "first": ysane})["result"]["duel"]
    table.api.play("aube.attack", {"duel": duel, "character": ysane, "weapon": "Sabre laser"}, dice=[41])
    seat = table.seat(table.members[1], timezone_id="Europe/Paris")
    seat.page.get_by_role("link", name="Home").click()
    expect(seat.page.locator(".listed .badge")).to_have_text("waiting for you (1)")

    seat.page.goto(f"{table.api.server.url}/c/{table.api.campaign}#duel={duel}")
    seat.press("Encaisser", seat.dialog)
    expect(seat.dialog.locator(".turn")).to_have_text("Dhorr Vaskaï to move (attack)")
    seat.press("Markdown", seat.dialog.get_by_role("group", name="Copy the whole duel"))
    expect(seat.page.locator(".toast")).to_have_text("Copied: Markdown")
    query = {"duel": duel, "format": "markdown", "lang": "fr", "tz": "Europe/Paris"}
    assert seat.clipboard() == table.members[1].request("GET", "log", params=query).text
